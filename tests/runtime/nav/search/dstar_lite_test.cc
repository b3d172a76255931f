#include <gtest/gtest.h>

#include <memory>

#include "runtime/nav/search/astar.h"
#include "runtime/nav/search/built_in.h"
#include "tests/runtime/nav/search/proving_ground.h"

namespace foothold::nav {
namespace {

// A long wall lies between the start and the goal.
class DStarLiteTest : public testing::Test {
 protected:
  static constexpr Location kStart = {{5, 30}};
  static constexpr Location kGoal = {{70, 30}};

  DStarLiteTest() {
    ground.Fill({{40, 0}, {40, 55}}, Column::Wall(2));
    ground.editor().Commit();
  }

  // Returns the expansions, and checks the cost.
  int64_t Plan(Location start = kStart, Location goal = kGoal, AgentId agent = 0) {
    ground.editor().Commit();
    const Query query = ground.Ask(start, goal, agent);
    const Answer answer = AnswerOf(*search, query);
    EXPECT_NEAR(CostByMoves(query, answer.route), CheapestCost(query), 1e-7);
    return answer.expansions;
  }

  ProvingGround ground{{160, 60}, {}};
  const std::unique_ptr<Planner> planner = MakeDStarLitePlanner({.pool_size = 2});
  const std::unique_ptr<Search> search = planner->NewSearch();
  const PlannerCounts& counts = planner->counts();
};

TEST_F(DStarLiteTest, RepairsASmallChangeWithATenthOfAStarsExpansions) {
  Plan();
  ground.Fill({{12, 36}, {12, 38}}, Column::Wall(2));
  const int64_t repair = Plan({{6, 31}});
  AStar astar;
  EXPECT_GT(repair, 0);
  EXPECT_LT(10 * repair, AnswerOf(astar, ground.Ask({{6, 31}}, kGoal)).expansions);
  EXPECT_EQ(counts.reuses, 1);
}

TEST_F(DStarLiteTest, ADistantChangeCostsNothing) {
  Plan();
  ground.Fill({{150, 10}, {155, 50}}, Column::Wall(2));
  EXPECT_EQ(Plan(), 0);
}

TEST_F(DStarLiteTest, EvictsTheSearchThatWasUsedLongestAgo) {
  Plan(kStart, kGoal, 0);
  Plan(kStart, kGoal, 1);
  EXPECT_EQ(Plan(kStart, kGoal, 0), 0);
  EXPECT_EQ(counts.evictions, 0);
  Plan(kStart, {{70, 31}}, 0);
  EXPECT_EQ(counts.evictions, 1);
  EXPECT_EQ(Plan(kStart, kGoal, 0), 0);
  EXPECT_GT(Plan(kStart, kGoal, 1), 0);
  EXPECT_EQ(counts.evictions, 2);
  EXPECT_EQ(counts.reuses, 2);
}

TEST_F(DStarLiteTest, KeepsTheWorkOfACancelledSearch) {
  const int64_t whole = Plan(kStart, kGoal, 1);
  const Query query = ground.Ask(kStart, kGoal);
  search->Begin(query);
  ASSERT_EQ(search->Advance(300), 300);
  search->End();
  EXPECT_EQ(Plan(), whole - 300);
}

TEST_F(DStarLiteTest, TwoSearchesOfOneAgentEachAnswerForTheirOwnSnapshot) {
  Plan();
  const Query shut = ground.Ask({{5, 2}}, kGoal);
  const std::unique_ptr<Search> slow = planner->NewSearch();
  slow->Begin(shut);
  slow->Advance(5);
  ground.Fill({{40, 20}, {40, 21}}, Column::Plain());
  Plan();
  EXPECT_EQ(CostByMoves(shut, Conclude(*slow).route), CheapestCost(shut));
  Plan();  // From the older snapshot's search, which ended last.
  EXPECT_EQ(counts.reuses, 2);
  EXPECT_EQ(counts.evictions, 0);
}

TEST_F(DStarLiteTest, FindsARoadThatIsCheaperThanAnyGroundBefore) {
  Plan();
  CellRect{{0, 59}, {159, 59}}.ForEach([&](Cell cell) { ground.editor().SetCost(cell, 0.1); });
  Plan();
  EXPECT_EQ(counts.reuses, 0);
}

TEST_F(DStarLiteTest, FallsBackWhereItsSumsWouldNotBeExact) {
  CellRect{{50, 0}, {59, 59}}.ForEach([&](Cell cell) { ground.editor().SetCost(cell, 1e6); });
  Plan();
  EXPECT_EQ(counts.fallbacks, 1);
}

}  // namespace
}  // namespace foothold::nav
