// What agents do about flags, guards, failures and moving goals.
#include <gmock/gmock.h>

#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

// A crate stands in a corridor from tick 30 to tick 600.
constexpr std::string_view kBlockedCorridor = R"(
  world {
    grid { rows: ["............", ".##########.", "............"] }
    bodies { name: "crate" box { x: 1 y: 1 z: 2 } position { x: 6.5 y: 0.5 z: 1 } absent: true }
  }
  agents { name: "a" start { x: 0.5 y: 0.5 } goal { x: 11.5 y: 0.5 } }
  events { tick: 30 spawn: "crate" }
  events { tick: 600 remove: "crate" }
)";

double XAfter(Tick ticks, std::vector<std::string> overrides) {
  overrides.push_back("max_ticks=" + std::to_string(ticks));
  return RunText(kBlockedCorridor, overrides).agents.at("a").position.x;
}

TEST(Guard, EachPolicyStopsShortOfTheObstacle) {
  const std::string blind = "navigation.strategy=none";
  EXPECT_NEAR(XAfter(500, {blind, "navigation.guard_policy=stop"}), 6 - 0.33 - 0.5, 0.04);
  EXPECT_NEAR(XAfter(500, {blind, "navigation.guard_policy=go_safe_part"}), 6 - 0.33 - 0.05, 0.01);
  for (const auto& [policy, distance] : {std::pair("stop", 10.9), std::pair("go_safe_part", 10.9),
                                         std::pair("stop_and_replan", 24.2)}) {
    const reports::RunResult run =
        RunText(kBlockedCorridor, {blind, std::string("navigation.guard_policy=") + policy});
    EXPECT_EQ(Get(run, "guard_stops"), 1) << policy;
    EXPECT_EQ(Get(run, "collisions"), 0) << policy;
    EXPECT_NEAR(Get(run, "distance"), distance, 0.1) << policy;
  }
}

TEST(Waiting, AnAgentGoesOnlyTheSafePartOrStops) {
  // Its first path comes at tick 20, and its second cannot before tick 50.
  const std::string slow = "navigation.min_latency_ticks=20";
  EXPECT_NEAR(XAfter(50, {slow, "navigation.stop_while_waiting=true"}), XAfter(30, {slow}), 1e-9);
  EXPECT_NEAR(XAfter(50, {slow}), XAfter(30, {slow}) + 20 / 30.0, 1e-9);
  const std::vector<std::string> slower = {"navigation.min_latency_ticks=280",
                                           "events[0].tick=290"};
  EXPECT_NEAR(XAfter(560, slower), 6 - 0.33 - 0.5, 1e-3);
}

// The guard sees no missing floor, so only the map can keep the agent from walking off.
TEST(Waiting, AnAgentNeverWalksIntoAHazardOnADoubtedPath) {
  constexpr std::string_view kBridgeGoes = R"(
    world {
      bodies { name: "near" box { x: 4 y: 3 z: 2 } position { z: 1 } }
      bodies { name: "bridge" box { x: 4 y: 3 z: 0.2 } position { x: 4 z: 1.9 } }
      bodies { name: "far" box { x: 8 y: 3 z: 2 } position { x: 10 z: 1 } }
      bodies { name: "crate" box { x: 1 y: 1 z: 1 } position { x: 11 z: 2.5 } absent: true }
    }
    agents { name: "a" start { z: 2 } goal { x: 13 z: 2 } }
    events { tick: 70 spawn: "crate" }
    events { tick: 80 remove: "bridge" }
    events { tick: 400 spawn: "bridge" }
    navigation { min_latency_ticks: 60 })";
  for (const std::string response : {"revalidate", "replan", "repair"}) {
    const reports::RunResult run = RunText(kBridgeGoes, {"navigation.response=" + response});
    EXPECT_TRUE(run.agents.at("a").arrived) << response;
    EXPECT_GT(Get(run, "unbudgeted_cells"), 0) << response;
  }
}

TEST(Waiting, DangerSkipsTheCooldownWithEveryResponse) {
  for (const std::string response : {"revalidate", "replan", "repair"}) {
    const reports::RunResult run = RunText(
        kBlockedCorridor, {"navigation.response=" + response, "navigation.no_guard=true",
                           "navigation.cooldown_ticks=500", "navigation.strategy=corridor"});
    EXPECT_EQ(Get(run, "collisions"), 0) << response;
    EXPECT_LT(Get(run, "waiting_ticks"), 3) << response;
  }
}

TEST(Latency, CountsRequestsThatWereNeverAnswered) {
  const reports::RunResult run =
      RunText(kBlockedCorridor, {"navigation.min_latency_ticks=500", "max_ticks=100"});
  EXPECT_EQ(Get(run, "unanswered_requests"), 1);
  EXPECT_EQ(Get(run, "mean_latency_ticks"), 100);
  EXPECT_EQ(Get(run, "max_latency_ticks"), 100);
}

TEST(Goals, OneTooNearAWallIsReachedWithinTheToleranceOrReported) {
  constexpr std::string_view kRoom = R"(
    max_ticks: 300
    world { grid { rows: ["######", "......", "......"] } }
    agents { name: "a" start { x: 0.5 y: 2.5 } goal { x: 4.5 y: 1.25 } })";
  EXPECT_EQ(Get(RunText(kRoom), "arrived"), 1);
  EXPECT_EQ(Get(RunText(kRoom, {"agents[0].goal.y=1.2"}), "stranded"), 1);
}

TEST(Bodies, BeingShovedIsMeasured) {
  const reports::RunResult run = RunText(R"(
    max_ticks: 180
    world { bodies { name: "cart" box { x: 1 y: 4 z: 2 } position { x: -1.83 z: 1 } motion: KINEMATIC velocity { x: 1 } } }
    agents { name: "a" start {} })");
  EXPECT_NEAR(Get(run, "pushed_distance"), 3 - 1, 0.01);
  EXPECT_EQ(Get(run, "collisions"), 0);
}

TEST(LateResults, OneForAnOlderProfileIsDiscarded) {
  const reports::RunResult run = RunText(R"(
    world { grid { rows: [".........", "....#....", "....#....", ".........", "....#....", "........."] } }
    profiles { name: "wide" radius: 0.6 }
    agents { name: "a" start { x: 1.5 y: 3.5 } goal { x: 7.5 y: 3.5 } }
    events { tick: 5 set_profile { agent: "a" profile: "wide" } }
    navigation { min_latency_ticks: 30 } max_ticks: 200)");
  EXPECT_EQ(Get(run, "results_discarded"), 1);
  EXPECT_EQ(Get(run, "distance"), 0) << "the wide body has no way through";
}

TEST(LateResults, SteadyChangeElsewhereStarvesNobody) {
  const reports::RunResult run = RunText(R"(
    world {
      grid { open { columns: 40 rows: 12 } }
      bodies { name: "fan" box { x: 6 y: 0.2 z: 2 } position { x: 20 y: 8 z: 1 } motion: KINEMATIC yaw_degrees_per_second: 900 }
    }
    agents { name: "a" start { x: 1.5 y: 1.5 } goal { x: 38.5 y: 1.5 } }
    navigation { strategy: "world" min_latency_ticks: 45 })");
  EXPECT_GT(Get(run, "map_changes"), 0.9 * run.ticks);
  EXPECT_EQ(Get(run, "searches"), 1);
  EXPECT_EQ(Get(run, "arrived"), 1);
}

constexpr std::string_view kSealedGoal = R"(
  max_ticks: 1500 tick_rate_hz: 30
  world {
    grid { rows: ["................#...", "................#...", "....................", "................#...", "................#..."] }
    bodies { name: "door" box { x: 1 y: 1 z: 2 } position { x: 16.5 y: 2.5 z: 1 } }
  }
  agents { name: "a" start { x: 0.5 y: 0.5 } goal { x: 18.5 y: 0.5 } }
  events { tick: 900 remove: "door" }
  churn { obstacles_per_second: 3 mean_lifetime_seconds: 0.5 keep_connected: true }
)";

TEST(NoPath, IsNotSoughtAgainUntilThereIsAWay) {
  const reports::RunResult sealed = RunText(kSealedGoal, {"max_ticks=900"});
  EXPECT_GT(Get(sealed, "map_changes"), 100);
  EXPECT_EQ(Get(sealed, "searches"), 1);
  EXPECT_NEAR(Get(sealed, "no_path_expansions"), 80, 1);
  EXPECT_EQ(Get(RunText(kSealedGoal), "arrived"), 1);
}

TEST(NoPath, OutOfBudgetIsNeverTakenForIt) {
  const reports::RunResult run =
      RunText(kBlockedCorridor,
              {"events[0].tick=0", "navigation.expansions_per_search=3", "events[1].tick=3000"});
  EXPECT_EQ(Get(run, "searches"), 4) << "with caps of 3, 6, 12 and 24";
  EXPECT_EQ(Get(run, "no_path_expansions"), 0);
  EXPECT_EQ(Get(run, "arrived"), 1);
}

TEST(Repair, SearchesOnlyRoundTheBrokenStretch) {
  constexpr std::string_view kLongWay = R"(
    world {
      grid { open { columns: 60 rows: 30 } }
      bodies { name: "wall" box { x: 1 y: 26 z: 2 } position { x: 50.5 y: 13 z: 1 } }
      bodies { name: "crate" box { x: 2 y: 2 z: 2 } position { x: 20 y: 11 z: 1 } absent: true }
    }
    agents { name: "a" start { x: 1.5 y: 1.5 } goal { x: 58.5 y: 1.5 } }
    events { tick: 60 spawn: "crate" })";
  const double first = Get(RunText(kLongWay, {"max_ticks=59"}), "expansions");
  const reports::RunResult whole = RunText(kLongWay);
  const reports::RunResult repaired = RunText(kLongWay, {"navigation.response=repair"});
  EXPECT_EQ(Get(repaired, "replans"), 1);
  EXPECT_EQ(Get(repaired, "guard_stops"), 0);
  EXPECT_LT(10 * (Get(repaired, "expansions") - first), Get(whole, "expansions") - first);
  EXPECT_NEAR(Get(repaired, "distance"), Get(whole, "distance"), 1.5);
}

TEST(Repair, FallsBackToAWholeSearch) {
  const reports::RunResult run = RunText(kBlockedCorridor, {"navigation.response=repair"});
  EXPECT_EQ(Get(run, "arrived"), 1);
  EXPECT_EQ(Get(run, "guard_stops"), 0);
}

TEST(Merging, NeighboursShareOneSearch) {
  constexpr std::string_view kSquad = R"(
    world { grid { rows: ["..........", "..........", "....##....", "....##....", "....##...."] } }
    agents { name: "a" start { x: 0.5 y: 4.5 } goal { x: 9.5 y: 4.5 } }
    agents { name: "b" start { x: 1.5 y: 4.5 } goal { x: 8.5 y: 3.5 } }
    agents { name: "c" start { x: 0.5 y: 3.5 } goal { x: 8.5 y: 4.5 } }
    agents { name: "far" start { x: 0.5 y: 4.5 } goal { x: 6.5 y: 2.5 } }
    navigation { workers: 1 merge_radius: 2 ghost_agents: true })";
  const reports::RunResult run = RunText(kSquad);
  EXPECT_EQ(Get(run, "searches"), 2);
  EXPECT_EQ(Get(run, "requests_merged"), 2);
  EXPECT_EQ(Get(run, "arrived"), 4);
}

TEST(Chase, AFasterChaserCatchesItsQuarryHoweverSlowItsSearches) {
  constexpr std::string_view kMaze = R"(
    tick_rate_hz: 30 max_ticks: 6000
    world { grid { generate { width: 41 length: 41 maze {} } } }
    profiles { name: "fast" speed: 3 }
    profiles { name: "slow" speed: 1.5 }
    agents { name: "hound" profile: "fast" start { x: 1.5 y: 1.5 } chase: "hare" }
    agents { name: "hare" profile: "slow" start { x: 9.5 y: 9.5 } goal { x: 39.5 y: 39.5 } }
    navigation { ghost_agents: true })";
  for (const char* latency : {"0", "20", "90"}) {
    for (const char* seed : {"1", "2", "3"}) {
      const reports::RunResult run = RunText(
          kMaze,
          {std::string("navigation.min_latency_ticks=") + latency, std::string("seed=") + seed});
      EXPECT_TRUE(run.agents.at("hound").arrived) << latency << ", " << seed;
      EXPECT_LT(Get(run, "searches"), run.ticks / 15);
    }
  }
}

TEST(Chase, ItCatchesAQuarryThatNeverStops) {
  const reports::RunResult run = RunText(R"(
    max_ticks: 1500
    world { grid { open { columns: 60 rows: 9 } } bodies { name: "wall" box { x: 1 y: 6 z: 2 } position { x: 4.5 y: 3 z: 1 } } }
    agents { name: "hound" start { x: 0.5 y: 0.5 } chase: "hare" }
    agents { name: "hare" start { x: 8 y: 2 } script { steps { walk { x: 1 } } } }
    navigation { min_latency_ticks: 120 })");
  EXPECT_TRUE(run.agents.at("hound").arrived);
  EXPECT_GT(Get(run, "mean_chase_error"), 0.3);
  EXPECT_EQ(Get(run, "collisions"), 0);
}

TEST(Client, IsCorrectedOnlyForWhatItCouldNotKnowAndChangesNothing) {
  const std::string client = "navigation.client={latency_ticks: 12 update_every_ticks: 1}";
  // It learns of the first path 12 ticks late, and by then the agent has had 13 ticks on it.
  const reports::RunResult calm = RunText(kBlockedCorridor, {client, "events[0].tick=599"});
  EXPECT_NEAR(Get(calm, "max_correction"), 13 / 30.0 - 0.055, 0.002);
  EXPECT_LT(Get(calm, "mean_correction"), Get(calm, "max_correction") / 300)
      << "every later update agrees exactly";

  const reports::RunResult turned = RunText(kBlockedCorridor, {client});
  EXPECT_GT(Get(turned, "max_correction"), 0.7);
  EXPECT_EQ(turned.state_hash, RunText(kBlockedCorridor).state_hash);
}

}  // namespace
}  // namespace foothold::sim
