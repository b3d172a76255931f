#include <gmock/gmock.h>

#include "reports/format/run_output.h"
#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

// Slow searches, slow rechecks, every kind of churn, a falling crate and everything that watches.
constexpr std::string_view kBusy = R"(
  seed: 3 max_ticks: 420 warmup_ticks: 30
  world {
    grid { generate { width: 28 length: 28 rooms { room_size: 6 door_width: 2 } } }
    bodies { name: "crate" box { x: 0.6 y: 0.6 z: 0.6 } position { x: 3 y: 3 z: 4 } motion: DYNAMIC absent: true }
  }
  profiles { name: "wide" radius: 0.45 turn_cost: 0.2 }
  crowds { count: 6 on_arrival: NEW_GOAL }
  crowds { count: 4 profile: "wide" }
  events { tick: 50 spawn: "crate" }
  events { tick: 90 set_cost { min { x: 8 y: 8 } max { x: 16 y: 16 } cost: 2 } }
  churn { obstacles_per_second: 12 mean_lifetime_seconds: 1.5 mix { block: 3 open: 1 raise_cost: 1 } keep_connected: true }
  navigation {
    strategy: "lookahead" shadow: ["corridor", "adaptive", "cell", "chunk", "periodic", "lookahead:metres=2", "oracle"]
    ghost_agents: true workers: 3 expansions_per_tick: 60 min_latency_ticks: 4 checks_per_tick: 25
    regret_every_ticks: 100 client {}
  })";

TEST(Persistence, SavingAndRestoringChangesNothing) {
  for (const char* response : {"revalidate", "replan", "repair"}) {
    SCOPED_TRACE(response);
    ExpectSavingChangesNothing(ScenarioOf(kBusy, {std::string("navigation.response=") + response}),
                               13);
  }
}

TEST(Persistence, SavingChangesNothingWithAnyPlanner) {
  for (const std::string planner : {"jps", "dstar_lite", "navmesh"}) {
    SCOPED_TRACE(planner);
    const scenarios::Scenario scenario =
        ScenarioOf(kBusy, {"navigation.planner=" + planner, "navigation.planner_pool_size=3",
                           "navigation.response=replan", "navigation.expansions_per_tick=150"});
    ExpectSavingChangesNothing(scenario, 13);
    const reports::MetricValues metrics = Finish(*Start(scenario)).metrics;
    EXPECT_EQ(metrics.Get("planner_fallbacks") > 0, planner != "navmesh");
    EXPECT_EQ(metrics.Get("planner_reuses") > 0, planner == "dstar_lite");
    EXPECT_EQ(metrics.Get("planner_evictions") > 0, planner == "dstar_lite");
  }
}

TEST(Persistence, TruncatedStateIsRefused) {
  const scenarios::Scenario scenario = ScenarioOf(kBusy, {"max_ticks=100"});
  const std::unique_ptr<Simulation> simulation = Start(scenario);
  Finish(*simulation);
  Archive saved;
  simulation->Persist(saved);
  const std::string_view bytes = saved.bytes();
  for (size_t size = 0; size < bytes.size(); size += bytes.size() / 40) {
    const Status status = Archive(bytes.substr(0, size)).Field("run", *Start(scenario)).Finish();
    ASSERT_FALSE(status.ok());
    EXPECT_EQ(status.error().code, "state.damaged");
  }
}

TEST(Determinism, OnlyWhatActsAffectsTheHash) {
  const scenarios::Scenario scenario = ScenarioOf(kBusy);
  const reports::RunResult watched = Finish(*Start(scenario));
  EXPECT_EQ(reports::RunJson(Finish(*Start(scenario))), reports::RunJson(watched));

  const auto hash_of = [&](const RunOptions& options) {
    const std::unique_ptr<Simulation> simulation = *Simulation::Create(scenario, options);
    while (!simulation->finished()) simulation->Step();
    return simulation->hash();
  };
  EXPECT_EQ(hash_of({3, "lookahead"}), watched.state_hash);
  EXPECT_EQ(hash_of({3, "lookahead", {}, /*scored=*/false}), watched.state_hash);
  EXPECT_NE(hash_of({4, "lookahead"}), watched.state_hash);
  EXPECT_NE(hash_of({3, "none"}), watched.state_hash);
}

}  // namespace
}  // namespace foothold::sim
