// The work that strategies are charged for, whatever they declare.
#include <gmock/gmock.h>

#include <format>

#include "reports/model/work_weights.h"
#include "tests/sim/engine/run_text.h"
#include "tests/sim/engine/scoring/sweeping_strategy.h"

namespace foothold::sim {
namespace {

constexpr std::string_view kBusyAisles = R"(
  max_ticks: 450 tick_rate_hz: 15 seed: 1
  world { grid { generate { width: 48 length: 32 warehouse {} } cell_size: 0.5 } }
  crowds { count: 16 on_arrival: NEW_GOAL }
  churn { obstacles_per_second: 3 mean_lifetime_seconds: 8 size_m: 1 keep_connected: true }
  navigation { ghost_agents: true })";

class WorkTest : public testing::Test {
 protected:
  static reports::RunResult Driven(const std::string& strategy,
                                   std::vector<std::string> overrides = {}) {
    overrides.push_back("navigation.strategy=" + strategy);
    return RunText(kBusyAisles, overrides);
  }

 private:
  const std::unique_ptr<ExternalStrategy> guest_ = RegisterSweeper();
};

TEST_F(WorkTest, IsTheSumOfTheCountsTimesTheirWeights) {
  const reports::RunResult run = Driven("adaptive");
  double nanoseconds = 0;
  for (const auto& [metric, weight] : reports::kWorkWeights)
    nanoseconds += Get(run, metric) * weight;
  EXPECT_DOUBLE_EQ(Get(run, "work"), nanoseconds / 1000);
  EXPECT_EQ(Get(run, "work_astar_expansions"), Get(run, "expansions"));
  EXPECT_EQ(Get(run, "work_searches"), Get(run, "searches"));
  EXPECT_GT(Get(run, "max_tick_work"), Get(run, "work") / 450);
  EXPECT_LT(Get(run, "max_tick_work"), Get(run, "work") / 2);
}

TEST_F(WorkTest, AStrategyThatSweepsAndDeclaresNothingPaysWhatAlwaysDoes) {
  const reports::RunResult silent = Driven("sweeps");
  const reports::RunResult always = Driven("always");
  EXPECT_NEAR(Get(silent, "work") / Get(always, "work"), 1, 0.05);
  EXPECT_NEAR(Get(silent, "checks") / Get(always, "revalidated_cells"), 1, 0.01);
  EXPECT_GT(Get(silent, "work"), 1.5 * Get(Driven("corridor"), "work"));
}

TEST_F(WorkTest, WhatIsDeclaredCountsOnlyBeyondWhatTheEngineCounted) {
  const reports::RunResult silent = Driven("sweeps");
  EXPECT_EQ(Driven("sweeps:declares=1").metrics, silent.metrics);
  EXPECT_EQ(Get(Driven("sweeps:declares=3"), "work_checks"), 2 * Get(silent, "checks"));
}

TEST_F(WorkTest, SearchingOnEveryTickIsWasteful) {
  const reports::RunResult wasteful = Driven("sweeps:searches=1");
  EXPECT_GT(Get(wasteful, "work"), 2 * Get(Driven("corridor"), "work"));
  EXPECT_GT(Get(wasteful, "needless_searches"), Get(wasteful, "searches") / 4);
  EXPECT_EQ(Get(Driven("corridor", {"churn.obstacles_per_second=0"}), "needless_searches"), 0);
}

TEST_F(WorkTest, AStrategysOwnSweepsDrawOnTheBudgetOfRechecks) {
  EXPECT_EQ(Get(Driven("sweeps"), "guard_stops"), 0);
  const std::vector<std::string> tight = {"navigation.checks_per_tick=100"};
  EXPECT_GT(Get(Driven("sweeps", tight), "guard_stops"), 5) << "its flags come too late";
  ExpectSavingChangesNothing(
      ScenarioOf(kBusyAisles, {tight[0], "navigation.strategy=sweeps:searches=1", "max_ticks=60"}),
      20);
}

TEST_F(WorkTest, ShadowsAddNone) {
  EXPECT_EQ(Driven("cell", {"navigation.shadow=['sweeps', 'adaptive']"}).metrics,
            Driven("cell").metrics);
}

TEST_F(WorkTest, ARestoredRunHasTheSame) {
  for (const nav::PlannerInfo& planner : nav::Planners()) {
    // Boxes in the doors strand agents, and the budget leaves searches in flight.
    const scenarios::Scenario scenario = ScenarioOf(
        R"(max_ticks: 150 tick_rate_hz: 10 warmup_ticks: 30
           world { grid { generate { width: 40 length: 20 rooms { extra_doors: 0 } } } }
           crowds { count: 8 on_arrival: NEW_GOAL }
           churn { obstacles_per_second: 2 mean_lifetime_seconds: 2 placement: CHOKEPOINTS }
           navigation { expansions_per_tick: 150 })",
        {std::format("navigation.planner={}", planner.name)});
    EXPECT_GT(Get(Finish(*Start(scenario)), "work_region_cells"), 0);
    ExpectSavingChangesNothing(scenario, 13);
  }
}

}  // namespace
}  // namespace foothold::sim
