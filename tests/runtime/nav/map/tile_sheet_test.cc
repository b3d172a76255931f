#include "runtime/nav/map/tile_sheet.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "foothold/nav/surveyor.h"
#include "tests/runtime/nav/map/random_world.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

TEST(TileSheet, GivesTheAnswersOfSweeps) {
  constexpr double kReach = 0.9;
  Sweeper sweeper;
  int fits = 0;
  int blocked = 0;
  int moves = 0;
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "tiles");
    const RandomWorld world({}, random, /*as_mesh=*/seed % 2 == 0);
    const int cells = random.Between(20, 36);
    TestMap made({cells, cells, RandomWorld::kSide / cells}, Profile{});
    Surveyor(world.all, made.editor).SurveyAll();
    made.editor.Begin();
    const NavMap& map = made.map;
    const std::vector<Location> places = StandableLocations(map);
    TileSheet sheet(map);
    sheet.Spread(0, map.grid().all(), kReach, places[random.Below(places.size())]);
    map.grid().all().ForEach([&](Cell cell) {
      for (Location at = {cell}; map.surface(at) != nullptr; ++at.layer) {
        if (!sheet.Visit(at)) continue;
        const double radius = random.Uniform(0.05, kReach);
        const Sweep sweep = sweeper.Stand(map, 0, map.Centre(at), radius);
        const std::optional<bool> answer = sheet.Fits(radius);
        if (!answer) continue;
        ++(*answer ? fits : blocked);
        ASSERT_EQ(*answer, sweep.clear());
        if (!*answer) continue;
        ASSERT_EQ(sheet.IsLevel(radius), sweep.level);
        const int direction = random.Between(0, kDirections - 1);
        const std::optional<int> layer = sheet.LayerAfter(direction);
        if (!layer) continue;
        ++moves;
        const Vec3 end = map.Centre({cell + kSteps[direction], *layer});
        ASSERT_TRUE(sweeper.Probe(map, 0, {map.Centre(at), end}).clear());
      }
    });
  }
  EXPECT_GT(std::min({fits, blocked, moves}), 2000);
}

}  // namespace
}  // namespace foothold::nav
