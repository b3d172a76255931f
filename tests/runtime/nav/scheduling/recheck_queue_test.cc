#include "runtime/nav/scheduling/recheck_queue.h"

#include <gmock/gmock.h>

#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

// Two agents have a blocked path of 100 cells, and the budget is 30 cells a tick.
class RecheckQueueTest : public testing::Test {
 protected:
  using enum RecheckQueue::Request;
  using Events = std::vector<std::pair<AgentId, Tick>>;

  RecheckQueueTest() {
    Sweeper sweeper;
    journeys_.assign(2, {Path::Make(made_.map, 0, {{{0.5, 0.5}}, {{99.5, 0.5}}}, {}, 0, sweeper)});
    made_.editor.SetColumn({50, 0}, Column::Wall(3));
    made_.editor.Commit();
    queue_.AddAgent();
    queue_.AddAgent();
  }

  void Run(Tick ticks) {
    for (const Tick end = now_ + ticks; now_ < end; ++now_) {
      queue_.Run(journeys_, 30);
      for (const auto& broken : queue_.broken()) verdicts_.emplace_back(broken.agent, now_);
      for (const auto& flag : queue_.released()) searches_.emplace_back(flag.agent, now_);
    }
  }

  TestMap made_{{std::string(100, '.')}};
  std::vector<Journey> journeys_;
  OperationCounts account_;
  RecheckQueue queue_{made_.map, account_};
  Tick now_ = 0;
  Events verdicts_;
  Events searches_;
};

TEST_F(RecheckQueueTest, RechecksWaitForTheirBudget) {
  for (const AgentId agent : {0, 0, 1, 1}) queue_.Add(agent, kRecheck);
  while (now_ < 10) {
    Run(1);
    EXPECT_EQ(queue_.cells(), std::min<Tick>(200, 30 * now_));
  }
  EXPECT_EQ(verdicts_, (Events{{0, 3}, {1, 6}}));
  EXPECT_EQ(account_[Operation::kSweptCell], 200);
}

TEST_F(RecheckQueueTest, AStrategyThatSweepsAPathItselfWaitsAsLongAsARecheck) {
  queue_.SetStrategyCells(100);
  queue_.Add(0, kReplan);
  queue_.SetStrategyCells(200);
  queue_.Add(1, kImprovement);
  Run(10);
  EXPECT_EQ(searches_, (Events{{0, 3}, {1, 6}}));
  EXPECT_EQ(queue_.overdraft(), 0);
}

TEST_F(RecheckQueueTest, ASearchDoesNotWaitForRechecks) {
  queue_.Add(0, kRecheck);
  queue_.Add(1, kImprovement);
  Run(1);
  EXPECT_EQ(searches_, (Events{{1, 0}}));
}

TEST_F(RecheckQueueTest, AStrategyThatOverdrawsOnEveryTickDoesNotStarveItsRechecks) {
  while (now_ < 10) {
    queue_.SetStrategyCells(60 * (now_ + 1));
    if (now_ == 0) queue_.Add(0, kRecheck);
    Run(1);
  }
  EXPECT_EQ(verdicts_, (Events{{0, 5}})) << "60 cells of the strategy's, and then its own 100";
  EXPECT_EQ(queue_.overdraft(), 600 - 200);
}

TEST_F(RecheckQueueTest, AFlagEndsWithItsPath) {
  queue_.SetStrategyCells(100);
  for (const auto request : {kRecheck, kReplan, kImprovement}) queue_.Add(0, request);
  Run(1);
  queue_.OnDropped(0);
  Run(9);
  EXPECT_THAT(verdicts_, testing::IsEmpty());
  EXPECT_THAT(searches_, testing::IsEmpty());
}

}  // namespace
}  // namespace foothold::nav
