#include "runtime/nav/smoothing/smoother.h"

#include <gmock/gmock.h>

#include "foothold/nav/planner.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

TEST(Smoother, KeepsADetourThatIsCheaperThanTheStraightLine) {
  // Straight: 6 m, with 4 m at cost 3, which costs 14. Round: 10 m at cost 1.
  const TestMap made({"........", "..3333..", "..3333..", "........"});
  const Route straight = {{{1, 1.5}}, {{7, 1.5}}};
  Route detour = {{{1, 1.5}}, {{1, 3.5}}, {{7, 3.5}}, {{7, 1.5}}};
  Sweeper sweeper;
  EXPECT_DOUBLE_EQ(*RouteCost(made.map, 0, straight, sweeper), 14);
  EXPECT_DOUBLE_EQ(*RouteCost(made.map, 0, detour, sweeper), 10);
  ASSERT_TRUE(Smoother().Smooth(made.map, 0, detour));
  // Its corners are drawn in to (1, 3) and (5.5, 3.5). Sampling that line finely gives this.
  EXPECT_NEAR(*RouteCost(made.map, 0, detour, sweeper), 8.9444, 1e-4);
}

TEST(Smoother, TakesANearerShortcutWhenTheFarthestIsBlocked) {
  const TestMap made({".....", ".....", "####.", "....."});
  Route route = {{{0.5, 1.5}}, {{2.5, 0.5}}, {{4.5, 1.5}}, {{4.5, 2.5}}, {{4.5, 3.5}}};
  ASSERT_TRUE(Smoother().Smooth(made.map, 0, route));
  EXPECT_EQ(route.size(), 3);
  EXPECT_EQ(route[1].position, (Vec3{4.5, 1.5}));
}

TEST(Smoother, TurnsAtTheCornerAndNotAsFarAsItCanSee) {
  const TestMap made({"............", "###.........", "###........."});
  Route route = {{{0.5, 0.5}}, {{9.5, 0.5}}, {{11.5, 2.5}}};
  ASSERT_TRUE(Smoother().Smooth(made.map, 0, route));
  // The disc of 0.33 m passes the wall's corner (3, 1) by 0.39 m from x = 2.5, and 0.29 m from 2.
  ASSERT_EQ(route.size(), 3);
  EXPECT_NEAR(route[1].position.x, 2.5, 1e-9);
  EXPECT_EQ(route[1].position.y, 0.5);
}

TEST(Smoother, RemembersABlockedShortcutUntilTheMapChanges) {
  TestMap made({"...", "##.", "..."});
  const Route corner = {{{0.5, 0.5}}, {{2.5, 0.5}}, {{2.5, 2.5}}};
  Smoother smoother;
  const auto smoothed_size = [&] {
    Route route = corner;
    EXPECT_TRUE(smoother.Smooth(made.map, 0, route));
    return route.size();
  };
  EXPECT_EQ(smoothed_size(), 3);
  EXPECT_EQ(smoother.sweeps(), 2) << "the diagonal, and the corner drawn in";
  EXPECT_EQ(smoothed_size(), 3);
  EXPECT_EQ(smoother.sweeps(), 2);
  for (const int x : {0, 1}) made.editor.SetColumn({x, 1}, Column::Plain());
  made.editor.Commit();
  EXPECT_EQ(smoothed_size(), 2);
}

// Samples the line finely, and knows nothing of footprints or sweeps.
void ExpectClearOfWalls(const NavMap& map, const Leg& leg) {
  const double radius = map.profile(0).footprint();
  for (int sample = 0; sample <= 100; ++sample) {
    const Vec2 point = Lerp(leg.from.xy(), leg.to.xy(), sample / 100.0);
    const Cell middle = map.grid().CellAt(point);
    CellRect{middle, middle}.Grown(2).ForEach([&](Cell cell) {
      if (map.grid().Contains(cell) && map.column(cell) != Column::Wall(3)) return;
      const Rect wall = map.grid().Area({cell, cell});
      const Vec2 nearest = {std::clamp(point.x, wall.min.x, wall.max.x),
                            std::clamp(point.y, wall.min.y, wall.max.y)};
      ASSERT_GT(Distance(point, nearest), radius - 1e-5);
    });
  }
}

TEST(Smoother, NeverRaisesTheCostOrTouchesAWall) {
  Sweeper sweeper;
  int shortened = 0;
  for (uint64_t seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "smoothing");
    const std::unique_ptr<TestMap> made = RandomMap(static_cast<Terrain>(seed % 3), random);
    const std::vector<Location> places = StandableLocations(made->map);
    const Query query = {made->Snapshot(), 0, places.at(random.Below(places.size())),
                         places.at(random.Below(places.size()))};
    const std::unique_ptr<Planner> planner =
        *MakePlanner(Planners()[seed / 3 % Planners().size()].name);
    const Route found = Solve(*planner->NewSearch(), query);
    if (found.empty() || found.front().position.z == 3) continue;
    Route route = found;
    ASSERT_TRUE(Smoother().Smooth(made->map, 0, route));
    EXPECT_LE(RouteCost(made->map, 0, route, sweeper).value(),
              RouteCost(made->map, 0, found, sweeper).value() + 1e-9);
    EXPECT_EQ(route.front().position, found.front().position);
    EXPECT_EQ(route.back().position, found.back().position);
    for (size_t i = 1; i < route.size(); ++i) ExpectClearOfWalls(made->map, LegTo(route, i));
    shortened += route.size() < found.size() ? 1 : 0;
  }
  EXPECT_GT(shortened, 100);
}

TEST(Smoother, CountsTheCostOfTurning) {
  // Going round the costly cell saves 0.28 in terrain, and turns by 0.93 radians.
  const Route bent = {{{0.5, 1.5}}, {{2.5, 0.5}}, {{4.5, 1.5}}};
  for (const auto& [turn_cost, waypoints] : {std::pair(0.0, 3), std::pair(1.0, 2)}) {
    TestMap made({".....", ".....", "....."}, {.turn_cost = turn_cost});
    made.editor.SetCost({2, 1}, 1.75);
    made.editor.Commit();
    Route route = bent;
    ASSERT_TRUE(Smoother().Smooth(made.map, 0, route));
    EXPECT_EQ(route.size(), waypoints);
  }
}

}  // namespace
}  // namespace foothold::nav
