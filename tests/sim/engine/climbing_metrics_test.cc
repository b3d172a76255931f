#include <gmock/gmock.h>

#include "reports/format/json.h"
#include "sim/engine/agents/climbers.h"
#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

using testing::ElementsAre;
using testing::Pair;

scenarios::Scenario ShippedClimb(const std::string& name) {
  return *scenarios::LoadScenario("scenarios/library/" + name + ".txtpb");
}

// One vault is cancelled, one is completed, and the next finds nothing ahead. The other agent's
// mantle runs into a lid. The first agent then gets a new runtime.
constexpr std::string_view kMixedFortunes = R"(
  max_ticks: 130
  world {
    bodies { name: "fence" box { x: 0.1 y: 4 z: 0.9 } position { x: 0.6 z: 0.45 } }
    bodies { name: "block" box { x: 3 y: 4 z: 1.5 } position { x: 2 y: 10 z: 0.75 } }
    bodies { name: "lid" box { x: 4 y: 4 z: 0.2 } position { y: 10 z: 2.6 } absent: true }
  }
  profiles { name: "p" climbing {} }
  profiles { name: "q" climbing {} }
  agents { name: "a" profile: "p" start {} script {
    steps { begin: "vault" } steps { cancel: PLAYER_REQUEST } steps { begin: "vault" }
    steps { tick: 90 begin: "vault" } } }
  agents { name: "b" profile: "p" start { y: 10 } script { steps { begin: "mantle" } } }
  events { tick: 1 spawn: "lid" }
  events { tick: 100 set_profile { agent: "a" profile: "q" } })";

TEST(ClimbingMetrics, EachActionIsCountedByHowItEnded) {
  const reports::RunResult run = RunText(kMixedFortunes);
  EXPECT_EQ(Get(run, "actions_begun"), 3);
  EXPECT_EQ(Get(run, "actions_completed"), 1);
  EXPECT_EQ(Get(run, "actions_cancelled"), 1);
  EXPECT_EQ(Get(run, "actions_failed"), 1);
  EXPECT_EQ(Get(run, "refusals"), 1);
  EXPECT_EQ(Get(run, "probes"), 4);
  EXPECT_GT(Get(run, "max_warp_residual"), 0.1);
  EXPECT_THAT(run.breakdown.at("actions_begun"), ElementsAre(Pair("mantle", 1), Pair("vault", 2)));
  EXPECT_THAT(run.breakdown.at("actions_cancelled"), ElementsAre(Pair("climbing.cancelled", 1)));
  EXPECT_THAT(run.breakdown.at("actions_failed"),
              ElementsAre(Pair(run.agents.at("b").terminal_code, 1)));
  EXPECT_THAT(run.breakdown.at("refusals"), ElementsAre(Pair(run.agents.at("a").refusals[0], 1)));
  ExpectSavingChangesNothing(ScenarioOf(kMixedFortunes), 17);
}

TEST(ClimbingMetrics, AHangThatLeadsOnIsCompletedOnce) {
  // Its seven actions include a hang that leads into a climb-up, and one that ends in a drop.
  const reports::RunResult run = Finish(*Start(ShippedClimb("parkour_course")));
  EXPECT_EQ(Get(run, "actions_begun"), 7);
  EXPECT_EQ(Get(run, "actions_completed"), 7);
  EXPECT_EQ(Get(run, "warp_used"), 0);
}

TEST(ClimbingMetrics, WarpAndQueriesAreWhatInspectionsShow) {
  const scenarios::Scenario scenario = ShippedClimb("animated_vault");
  const reports::RunResult run = Finish(*Start(scenario));
  const reports::Json late = reports::Json::parse(run.agents.at("warped").inspections.at("late"));
  const reports::Json after = reports::Json::parse(run.agents.at("window").inspections.at("after"));
  // The inspection comes three ticks before the mantle ends.
  const double seen =
      late["warp_used"]["horizontal"].get<double>() + late["warp_used"]["vertical"].get<double>();
  EXPECT_GT(seen, 0.1);
  EXPECT_NEAR(Get(run, "warp_used"), seen + 0.025, 0.026);
  EXPECT_EQ(2 * Get(run, "queries_per_probe"),
            late["counters"]["probe_queries"].get<double>() +
                after["counters"]["probe_queries"].get<double>());
  ExpectSavingChangesNothing(scenario, 31);
}

// A link is checked again before it is begun, so no small scenario has the driver refused.
TEST(ClimbingMetrics, ARefusalOnALinkIsSavedAndLeavesTheHashAlone) {
  const scenarios::Scenario scenario = ScenarioOf(kMixedFortunes);
  const std::unique_ptr<Simulation> refused = Start(scenario);
  links::ClimberHost& host = refused->climbers();
  host.OnAnswer(0, {climbing::Category::kConflict, "conflict"});
  const std::string state = SaveState(*refused);
  const std::unique_ptr<Simulation> restored = Start(scenario);
  ASSERT_TRUE(Archive(state).Field("run", *restored).Finish().ok());
  const reports::RunResult run = Finish(*restored);
  EXPECT_EQ(run.breakdown.at("refusals").at("conflict"), 1);
  EXPECT_EQ(run.state_hash, RunText(kMixedFortunes).state_hash);
}

TEST(ClimbingMetrics, TheyAreAbsentWhereNobodyClimbs) {
  EXPECT_EQ(RunText("max_ticks: 1").metrics.Get("actions_begun"), std::nullopt);
}

}  // namespace
}  // namespace foothold::sim
