#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "runtime/nav/search/astar.h"
#include "runtime/nav/search/built_in.h"
#include "runtime/nav/search/chunk_mesh.h"
#include "runtime/nav/smoothing/smoother.h"
#include "tests/runtime/nav/search/proving_ground.h"

namespace foothold::nav {
namespace {

class NavMeshTest : public testing::Test {
 protected:
  std::vector<Vec3> Corners(ProvingGround& ground, Location start, Location goal) {
    ground.editor().Commit();
    std::vector<Vec3> corners;
    for (const Waypoint& waypoint : Solve(*search, ground.Ask(start, goal)))
      corners.push_back(waypoint.position);
    return corners;
  }

  // A planner serves one map.
  void Renew() {
    planner = MakeNavMeshPlanner({});
    search = planner->NewSearch();
  }

  std::unique_ptr<Planner> planner = MakeNavMeshPlanner({});
  std::unique_ptr<Search> search = planner->NewSearch();
};

void ExpectWalkable(const Query& query, const Route& route) {
  const NavMap& map = *query.map;
  Sweeper sweeper;
  EXPECT_EQ(route.front().position, map.StandingPoint(0, query.start));
  EXPECT_EQ(route.back().position, map.StandingPoint(0, query.goal));
  for (size_t i = 1; i < route.size(); ++i) {
    const Sweep sweep = sweeper.Probe(map, 0, LegTo(route, i));
    ASSERT_TRUE(sweep.clear() && !sweep.starts_overlapping) << "leg " << i;
    EXPECT_EQ(route[i].position, map.StandingPoint(0, map.Locate(0, route[i].position).value()));
  }
}

double SmoothedCost(const NavMap& map, Route route) {
  Sweeper sweeper;
  EXPECT_TRUE(Smoother().Smooth(map, 0, route));
  return RouteCost(map, 0, route, sweeper).value();
}

TEST_F(NavMeshTest, FindsAClearRouteWheneverAStarDoesAndAtAboutItsCost) {
  AStar astar;
  double ours = 0;
  double theirs = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    ProvingGround ground(seed, {.costs = seed % 2 == 1, .floors = seed % 4 >= 2});
    Renew();
    for (int round = 0; round < 10; ++round) {
      ground.Change();
      const std::optional<Query> query = ground.AskAtRandom();
      if (!query) continue;
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round);
      const Route route = Solve(*search, *query);
      const Route expected = Solve(astar, *query);
      ASSERT_EQ(route.empty(), expected.empty());
      if (route.empty()) continue;
      ASSERT_NO_FATAL_FAILURE(ExpectWalkable(*query, route));
      const double cost = SmoothedCost(ground.map(), route);
      const double reference = SmoothedCost(ground.map(), expected);
      EXPECT_LE(cost, 1.3 * reference);
      ours += cost;
      theirs += reference;
    }
  }
  EXPECT_LT(ours, 1.02 * theirs);
}

TEST_F(NavMeshTest, AnswersTheSameWhateverItHasCached) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    ProvingGround ground(seed, {.costs = true, .floors = true});
    Renew();
    const std::unique_ptr<Search> other = planner->NewSearch();
    for (int round = 0; round < 6; ++round) {
      const std::optional<Query> older = ground.AskAtRandom();
      ground.Change();
      const std::optional<Query> newer = ground.AskAtRandom();
      if (!older || !newer) continue;
      other->Begin(*older);
      ASSERT_EQ(AnswerOf(*search, *newer), AnswerOf(*MakeNavMeshPlanner({})->NewSearch(), *newer));
      ASSERT_EQ(Conclude(*other), AnswerOf(*MakeNavMeshPlanner({})->NewSearch(), *older));
    }
  }
}

TEST_F(NavMeshTest, CrossesOpenChunksInOneStraightLine) {
  ProvingGround ground({100, 80}, {});
  EXPECT_EQ(Corners(ground, {{2, 3}}, {{97, 50}}),
            (std::vector<Vec3>{{2.5, 3.5, 0}, {97.5, 50.5, 0}}));
}

TEST_F(NavMeshTest, RoundsAWallAtTheDistanceThatTheProfileNeeds) {
  ProvingGround ground({30, 20}, {.body = {.radius = 1.3}});
  ground.Fill({{15, 0}, {15, 10}}, Column::Wall(2));
  EXPECT_EQ(Corners(ground, {{3, 3}}, {{27, 3}}),
            (std::vector<Vec3>{{3.5, 3.5, 0}, {13.5, 12.5, 0}, {17.5, 12.5, 0}, {27.5, 3.5, 0}}));
}

TEST_F(NavMeshTest, GoesRoundCostlyGround) {
  ProvingGround ground({10, 3}, {});
  CellRect{{2, 1}, {7, 1}}.ForEach([&](Cell cell) { ground.editor().SetCost(cell, 3); });
  ground.editor().Commit();
  Sweeper sweeper;
  // Straight on costs 21.
  EXPECT_LT(
      RouteCost(ground.map(), 0, Solve(*search, ground.Ask({{0, 1}}, {{9, 1}})), sweeper).value(),
      10.5);
}

TEST_F(NavMeshTest, ClimbsStairsToTheBridgeOverItsOwnHead) {
  ProvingGround ground({12, 2}, {});
  ground.Fill({{0, 0}, {3, 1}}, Column().Add({.ceiling_mm = 2000}).Add({.floor_mm = 2100}));
  for (int x = 4; x < 11; ++x) ground.Fill({{x, 1}, {x, 1}}, Column::Wall(0.3 * (11 - x)));
  const std::vector<Vec3> corners = Corners(ground, {{0, 0}, 0}, {{0, 0}, 1});
  ASSERT_FALSE(corners.empty());
  EXPECT_TRUE(std::ranges::is_sorted(corners, {}, &Vec3::z));
  EXPECT_NE(std::ranges::find(corners, Vec3{10.5, 1.5, 0.3}), corners.end());
  EXPECT_EQ(corners.back(), (Vec3{0.5, 0.5, 2.1}));
}

TEST_F(NavMeshTest, LosesNoWayThroughChunksFullOfNooks) {
  AStar astar;
  int found = 0;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    ProvingGround ground({130, 100}, {});
    Renew();
    RandomStream random(seed, "ragged");
    const auto any_cell = [&] { return Cell{random.Between(0, 129), random.Between(0, 99)}; };
    for (int rocks = 0; rocks < 90; ++rocks) {
      const Cell middle = any_cell();
      const int radius = random.Between(1, 9);
      ground.map().grid().Clip(CellRect{middle, middle}.Grown(radius)).ForEach([&](Cell cell) {
        if (Span(cell, middle) < radius) ground.editor().SetColumn(cell, Column());
      });
    }
    ground.editor().Commit();
    for (int round = 0; round < 60; ++round) {
      const Query query = ground.Ask({any_cell()}, {any_cell()});
      if (!ground.map().surface(query.start) || !ground.map().surface(query.goal)) continue;
      const Route route = Solve(*search, query);
      const Route expected = Solve(astar, query);
      ASSERT_EQ(route.empty(), expected.empty()) << seed << ", " << round;
      if (route.empty()) continue;
      ++found;
      ASSERT_NO_FATAL_FAILURE(ExpectWalkable(query, route));
      EXPECT_LE(SmoothedCost(ground.map(), route), 1.3 * SmoothedCost(ground.map(), expected));
    }
  }
  EXPECT_GT(found, 100);
}

int AreaOf(const CellRect& cells) {
  return (cells.max.x - cells.min.x + 1) * (cells.max.y - cells.min.y + 1);
}

// The area of the largest rectangle within `cells`, by trying each.
int LargestAreaWithin(const std::set<Cell>& cells) {
  int largest = 0;
  for (const Cell low : cells) {
    for (const Cell high : cells) {
      bool whole = high.x >= low.x && AreaOf({low, high}) > largest;
      if (whole)
        CellRect{low, high}.ForEach([&](Cell cell) { whole = whole && cells.contains(cell); });
      if (whole) largest = AreaOf({low, high});
    }
  }
  return largest;
}

TEST(ChunkMeshTest, CoversTheFloorOnceWithTheLargestRectangleFirst) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    ProvingGround ground({11, 9}, {});
    RandomStream random(seed, "tiles");
    std::set<Cell> left;
    ground.map().grid().all().ForEach([&](Cell cell) {
      if (random.Chance(0.15)) return ground.editor().SetColumn(cell, Column());
      left.insert(cell);
    });
    ground.editor().Commit();
    Sweeper sweeper;
    const ChunkMesh mesh(ground.map(), 0, 0, sweeper);
    for (const ChunkMesh::Region& region : mesh.regions()) {
      ASSERT_EQ(AreaOf(region.cells), LargestAreaWithin(left)) << seed;
      region.cells.ForEach([&](Cell cell) { EXPECT_EQ(left.erase(cell), 1); });
    }
    EXPECT_TRUE(left.empty());
  }
}

TEST(ChunkMeshTest, IsOutdatedOnlyByAChangeInOrBesideItsChunk) {
  ProvingGround ground({160, 32}, {});
  Sweeper sweeper;
  const ChunkMesh mesh(ground.map(), 0, 0, sweeper);
  ground.Fill({{80, 5}, {80, 9}}, Column::Wall(2));
  ground.editor().Commit();
  EXPECT_TRUE(mesh.IsCurrent(ground.map()));
  ground.editor().SetCost({32, 5}, 2);
  ground.editor().Commit();
  EXPECT_FALSE(mesh.IsCurrent(ground.map()));
}

}  // namespace
}  // namespace foothold::nav
