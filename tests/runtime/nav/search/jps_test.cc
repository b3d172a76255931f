#include <gtest/gtest.h>

#include <memory>
#include <optional>

#include "runtime/nav/map/search_tables.h"
#include "runtime/nav/search/astar.h"
#include "runtime/nav/search/built_in.h"
#include "tests/runtime/nav/search/proving_ground.h"

namespace foothold::nav {
namespace {

class JpsTest : public testing::Test {
 protected:
  // Also checks the cost.
  bool FallsBack(ProvingGround& ground, Cell start, Cell goal) {
    ground.editor().Commit();
    const Query query = ground.Ask({start}, {goal});
    const int64_t before = planner->counts().fallbacks;
    EXPECT_DOUBLE_EQ(CostByMoves(query, Solve(*search, query)), CheapestCost(query));
    return planner->counts().fallbacks > before;
  }

  const std::unique_ptr<Planner> planner = MakeJpsPlanner({});
  const std::unique_ptr<Search> search = planner->NewSearch();
};

TEST_F(JpsTest, MatchesAStarAmongWallsWithFarFewerExpansionsAndNoFallback) {
  AStar astar;
  int64_t ours = 0;
  int64_t theirs = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    ProvingGround ground(seed, {});
    for (int round = 0; round < 20; ++round) {
      ground.Change();
      const std::optional<Query> query = ground.AskAtRandom();
      if (!query) continue;
      const Answer answer = AnswerOf(*search, *query);
      const Answer expected = AnswerOf(astar, *query);
      ASSERT_EQ(CostByMoves(*query, answer.route), CostByMoves(*query, expected.route)) << seed;
      ours += answer.expansions;
      theirs += expected.expansions;
    }
  }
  EXPECT_EQ(planner->counts().fallbacks, 0);
  EXPECT_LT(5 * ours, theirs);
}

TEST_F(JpsTest, MatchesDijkstraWhereJumpsCrossManyChunks) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    ProvingGround ground({150, 110}, {});
    RandomStream random(seed, "clutter");
    const auto any_cell = [&] { return Cell{random.Between(0, 149), random.Between(0, 109)}; };
    for (int walls = 0; walls < 4 << seed; ++walls) {
      const Cell corner = any_cell();
      const Cell size = random.Chance(0.5) ? Cell{random.Between(0, 30), 0} : Cell{1, 9};
      ground.Fill(ground.map().grid().Clip({corner, corner + size}), Column::Wall(2));
    }
    for (int round = 0; round < 10; ++round) {
      const Cell start = any_cell();
      const Cell goal = any_cell();
      if (ground.map().column(start) == Column::Plain() &&
          ground.map().column(goal) == Column::Plain())
        EXPECT_FALSE(FallsBack(ground, start, goal));
    }
  }
}

void ExpectRunsMatchTheNode(const NavMap& map, Cell cell) {
  const Runs& runs = Plane(map, 0, 0).runs(map.ChunkIndex(cell));
  const Node node = map.node(0, {cell});
  const bool uniform = node.even && map.cost(cell) == 1;
  for (int straight = 0; straight < kDirections; straight += 2) {
    const auto bit = [&](uint32_t word) {
      return (word >> Runs::Position(cell, straight) & 1) != 0;
    };
    const Runs::Line line = runs.straight[straight / 2][Runs::LineOf(cell, straight)];
    const bool unforced = uniform && !node.OpensBeside(straight);
    ASSERT_EQ(bit(line.through), unforced && node.CanMove(straight));
    ASSERT_EQ(bit(line.dead_ends), unforced && !node.CanMove(straight));
    ASSERT_EQ(bit(runs.diagonal[straight / 2][Runs::LineOf(cell, straight + 1)]),
              uniform && node.CanMove(straight + 1));
  }
}

TEST(Runs, FollowEveryChangeOfTheMap) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    ProvingGround ground(seed, {.costs = true, .floors = seed % 2 == 1});
    for (int round = 0; round < 10; ++round) ground.Change();
    ground.map().grid().all().ForEach(
        [&](Cell cell) { ExpectRunsMatchTheNode(ground.map(), cell); });
  }
}

TEST_F(JpsTest, FallsBackOnlyWhileACostCouldMatter) {
  ProvingGround ground({70, 20}, {});
  ground.editor().SetCost({40, 5}, 3);
  EXPECT_TRUE(FallsBack(ground, {1, 5}, {68, 5}));
  EXPECT_FALSE(FallsBack(ground, {1, 15}, {68, 15}));
  ground.editor().SetCost({40, 5}, 1);
  EXPECT_FALSE(FallsBack(ground, {1, 5}, {68, 5}));
  ground.editor().SetCost({40, 5}, 0.5);
  EXPECT_TRUE(FallsBack(ground, {1, 15}, {68, 15}));
}

TEST_F(JpsTest, FallsBackForAStepButNotForABoxTooHighToStepOnto) {
  ProvingGround ground({20, 20}, {.max_drop = 2, .slope_cost = 1});
  ground.Fill({{8, 3}, {10, 16}}, Column::Wall(0.5));
  EXPECT_FALSE(FallsBack(ground, {1, 9}, {18, 9}));
  ground.Fill({{8, 3}, {10, 16}}, Column::Wall(0.2));
  EXPECT_TRUE(FallsBack(ground, {1, 9}, {18, 9}));
}

TEST_F(JpsTest, JumpsOnARaisedFloorUnlessItCouldDropFromIt) {
  for (const double max_drop : {0.0, 2.0}) {
    ProvingGround ground({20, 20}, {.max_drop = max_drop});
    ground.Fill({{2, 2}, {17, 17}}, Column::Wall(1));
    EXPECT_EQ(FallsBack(ground, {3, 4}, {16, 9}), max_drop > 0);
  }
}

}  // namespace
}  // namespace foothold::nav
