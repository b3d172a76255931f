#include "runtime/nav/scheduling/scheduler.h"

#include <gmock/gmock.h>

#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

using testing::ElementsAre;
using testing::Pair;

// Every search crosses a strip of 1,000 cells, and so takes 1,000 expansions.
class SchedulerTest : public testing::Test, public Scheduler::Client {
 protected:
  SchedulerTest() { made_.editor.Begin(); }

  Scheduler& Make(const Budget& budget) {
    scheduler_.emplace(made_.map, budget, *planner_);
    for (int agent = 0; agent < 8; ++agent) scheduler_->AddAgent();
    return *scheduler_;
  }
  void RunUntil(Tick end) {
    constexpr std::array<AgentId, 8> kAgents = {0, 1, 2, 3, 4, 5, 6, 7};
    for (; now_ < end; ++now_) scheduler_->Run(now_, kAgents, *this);
  }

  void Prepare(Job& job) override {
    job.query.goal = {{999, 0}};
    job.cap = cap_;
    starts_.emplace_back(job.query.agent, now_);
  }
  DeliveryResult Deliver(const Job& /*job*/, JobOutcome outcome, const Route& /*found*/) override {
    ends_.emplace_back(outcome, now_);
    return outcome == JobOutcome::kFound ? DeliveryResult::kUsed : DeliveryResult::kRefused;
  }

  TestMap made_{{1000, 1}, {}};
  std::unique_ptr<Planner> planner_ = *MakePlanner("astar");
  std::optional<Scheduler> scheduler_;
  Tick now_ = 0;
  int64_t cap_ = 0;
  std::vector<std::pair<AgentId, Tick>> starts_;
  std::vector<std::pair<JobOutcome, Tick>> ends_;
};

TEST_F(SchedulerTest, WorkBecomesLatency) {
  Scheduler& scheduler = Make({.workers = 2, .expansions_per_tick = 200});
  for (const AgentId agent : {0, 1, 2}) scheduler.Ask(agent, 0, false);
  RunUntil(30);
  EXPECT_THAT(ends_, ElementsAre(Pair(JobOutcome::kFound, 9), Pair(JobOutcome::kFound, 9),
                                 Pair(JobOutcome::kFound, 14)));
  EXPECT_EQ(scheduler.counts().max_tick_expansions, 200);
  EXPECT_EQ(scheduler.counts().total_latency_ticks, 32);
  EXPECT_EQ(scheduler.counts().max_queue_depth, 1);
}

TEST_F(SchedulerTest, RequestsCoalesceAndOnlyDangerSkipsTheCooldown) {
  Scheduler& scheduler = Make({.cooldown_ticks = 10});
  for (Tick tick = 0; tick < 14; ++tick) {
    scheduler.Ask(0, tick, /*danger=*/tick == 12);
    RunUntil(tick + 1);
  }
  RunUntil(50);
  EXPECT_THAT(starts_, ElementsAre(Pair(0, 0), Pair(0, 10), Pair(0, 12), Pair(0, 22)));
}

TEST_F(SchedulerTest, DangerGoesFirstButStarvesNobody) {
  Scheduler& scheduler = Make({.workers = 1, .expansions_per_tick = 1000});
  scheduler.Ask(0, 0, false);
  for (Tick tick = 0; tick < 700; ++tick) {
    scheduler.Ask(1, tick, true);
    RunUntil(tick + 1);
  }
  EXPECT_THAT(starts_.front(), Pair(1, 0));
  EXPECT_THAT(starts_, testing::Contains(Pair(0, 600)));
}

TEST_F(SchedulerTest, ABurstIsStaggeredAndAFullQueueLosesNobody) {
  Scheduler& scheduler = Make({.starts_per_tick = 2, .queue_length = 3});
  for (const AgentId agent : {0, 1, 2, 3, 4}) scheduler.Ask(agent, 0, false);
  RunUntil(5);
  EXPECT_THAT(starts_, ElementsAre(Pair(0, 0), Pair(1, 0), Pair(2, 1), Pair(3, 1), Pair(4, 2)));
  EXPECT_EQ(scheduler.counts().overflow_ticks, 2);
}

TEST_F(SchedulerTest, ACancelledSearchHoldsItsPermitAndSnapshotAndIsCharged) {
  Scheduler& scheduler = Make({.workers = 1, .expansions_per_tick = 100});
  scheduler.Ask(0, 0, false);
  RunUntil(1);
  scheduler.Cancel(0);
  scheduler.Ask(1, 1, true);
  RunUntil(3);
  EXPECT_EQ(scheduler.permits(), 1);
  EXPECT_EQ(scheduler.snapshots(), 1);
  EXPECT_EQ(starts_.size(), 1);
  RunUntil(30);
  EXPECT_THAT(ends_, ElementsAre(Pair(JobOutcome::kCancelled, 3), Pair(JobOutcome::kFound, 13)));
  EXPECT_EQ(scheduler.counts().expansions, 100 + 256 + 1000);
  EXPECT_EQ(scheduler.counts().discarded, 1);
  EXPECT_EQ(scheduler.permits() + scheduler.snapshots(), 0);
}

TEST_F(SchedulerTest, ASearchReadsItsSnapshotAndEachVersionHeldIsCounted) {
  Scheduler& scheduler = Make({.expansions_per_tick = 100});
  scheduler.Ask(0, 0, false);
  scheduler.Ask(1, 0, false);
  RunUntil(1);
  made_.editor.SetColumn({900, 0}, Column::Wall(3));
  made_.editor.Commit();
  scheduler.Ask(2, 1, false);
  RunUntil(50);
  EXPECT_THAT(ends_, testing::UnorderedElementsAre(Pair(JobOutcome::kFound, testing::_),
                                                   Pair(JobOutcome::kFound, testing::_),
                                                   Pair(JobOutcome::kNoPath, testing::_)));
  EXPECT_EQ(scheduler.counts().max_snapshots, 2);
  EXPECT_EQ(scheduler.counts().no_path_expansions, 900);
}

TEST_F(SchedulerTest, ASearchPastItsCapIsOutOfBudget) {
  cap_ = 999;
  Make({}).Ask(0, 0, false);
  RunUntil(1);
  EXPECT_THAT(ends_, ElementsAre(Pair(JobOutcome::kOutOfBudget, 0)));
}

}  // namespace
}  // namespace foothold::nav
