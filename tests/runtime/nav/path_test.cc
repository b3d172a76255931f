// What paths and the smoother remember to save time must change no answer.
#include "foothold/nav/path.h"

#include <gtest/gtest.h>

#include <cmath>

#include "foothold/nav/planner.h"
#include "runtime/nav/smoothing/smoother.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

// May be empty.
Route AnyRouteOn(const TestMap& made, RandomStream& random) {
  const std::vector<Location> places = StandableLocations(made.map);
  if (places.empty()) return {};
  const Query query = {made.Snapshot(), 0, places[random.Below(places.size())],
                       places[random.Below(places.size())]};
  return Solve(*(*MakePlanner("astar"))->NewSearch(), query);
}

TEST(Path, FindsPlacesInAnyOrderAsAWalkFromItsStartWould) {
  int paths = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    RandomStream random(seed, "places");
    const auto made = RandomMap(seed % 2 == 0 ? Terrain::kWalls : Terrain::kFloors, random);
    Sweeper sweeper;
    const auto path = Path::Make(made->map, 0, AnyRouteOn(*made, random), {}, 0, sweeper);
    if (!path) continue;
    ++paths;
    for (int i = 0; i < 50; ++i) {
      const size_t index = random.Below(path->segments().size());
      const Path::Segment& segment = path->segments()[index];
      const double share = i % 5 == 0 ? 0 : random.Uniform(0.01, 0.99);
      const double along = segment.begin + share * (segment.end - segment.begin);
      ASSERT_EQ(path->SegmentAt(along), index) << seed;
      const Vec3 point = path->PointAt(along);
      ASSERT_LT(Distance(point.xy(), Lerp(segment.leg.from, segment.leg.to, share).xy()), 1e-9);
      ASSERT_EQ(point.z, share > 0 ? Metres(path->GroundAt(along).floor_mm) : segment.leg.from.z);
    }
  }
  EXPECT_GT(paths, 30);
}

TEST(Smoother, GivesWhatANewOneWouldWhateverItHasSeen) {
  int64_t spared = 0;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    RandomStream random(seed, "memory");
    const auto made = RandomMap(Terrain::kCosts, random);
    Smoother used;
    Route route;
    for (int round = 0; round < 12; ++round) {
      if (round % 4 == 0) route = AnyRouteOn(*made, random);
      if (round % 2 == 1) {
        EditAtRandom(made->editor, Terrain::kCosts, random);
        made->editor.Commit();
      }
      Smoother fresh;
      Route ours = route;
      Route theirs = route;
      const int64_t sweeps_before = used.sweeps();
      ASSERT_EQ(used.Smooth(made->map, 0, ours), fresh.Smooth(made->map, 0, theirs));
      ASSERT_TRUE(std::ranges::equal(ours, theirs, {}, &Waypoint::position, &Waypoint::position));
      spared += fresh.sweeps() - (used.sweeps() - sweeps_before);
    }
  }
  EXPECT_GT(spared, 0);
}

TEST(Floor, IsTheLibrarysWithinItsRange) {
  RandomStream random(1, "floor");
  for (int i = 0; i < 10'000; ++i) {
    const double whole = random.Between(-1000, 1000) * (i % 2 == 0 ? 1.0 : 999'999.0);
    for (const double value : {whole, std::nextafter(whole, -kInfinity),
                               std::nextafter(whole, kInfinity), whole + random.Uniform(0, 1)}) {
      ASSERT_EQ(Floor(value), std::floor(value)) << value;
    }
  }
}

}  // namespace
}  // namespace foothold::nav
