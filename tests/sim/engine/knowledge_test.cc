// How the oracle scores a run with a believed map, and the rule for accepting a path.
#include <gmock/gmock.h>

#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

// The door shuts at tick 60, when the agent is 2 m along, and 4.2 m from touching it.
constexpr std::string_view kLoopWithADoor = R"(
  world {
    grid { rows: ["#############", "#...........#", "#.#########.#", "#.#########.#", "#...........#", "#############"] }
    bodies { name: "door" box { x: 0.9 y: 0.9 z: 2 } position { x: 8.5 y: 1.5 z: 1 } absent: true }
  }
  agents { name: "a" start { x: 1.5 y: 1.5 } goal { x: 11.5 y: 1.5 } }
  events { tick: 60 spawn: "door" })";

TEST(BelievedMap, AnEpisodesDelayHasTwoParts) {
  const reports::RunResult run =
      RunText(kLoopWithADoor, {"knowledge.delay_seconds=0.5", "navigation.strategy=none",
                               "navigation.shadow=[\"periodic:seconds=2\", \"always\"]"});
  // The timer runs out at ticks 0 and 120, and the map hears of the door at tick 90.
  EXPECT_EQ(Get(run, "periodic:seconds=2", "mean_ticks_until_known"), 30);
  EXPECT_EQ(Get(run, "periodic:seconds=2", "mean_ticks_from_known"), 30);
  EXPECT_EQ(Get(run, "periodic:seconds=2", "mean_delay_ticks"), 60);
  // A flag detects nothing before the hazard is known.
  EXPECT_EQ(Get(run, "always", "mean_delay_ticks"), 30);
  EXPECT_EQ(Get(run, "always", "detected_at_once"), 0);
  EXPECT_EQ(Get(run, "missed"), 1);
  EXPECT_EQ(Get(run, "sensor_misses"), 0);
}

TEST(BelievedMap, AMissOfWhatWasNeverKnownIsTheSensors) {
  const reports::RunResult run = RunText(kLoopWithADoor, {"knowledge.delay_seconds=60"});
  EXPECT_EQ(Get(run, "sensor_misses"), 1);
  EXPECT_EQ(Get(run, "missed"), 0);
  EXPECT_EQ(Get(run, "arrived"), 1);
  EXPECT_EQ(Get(run, "collisions"), 0);
}

TEST(BelievedMap, AMissAfterALostNoticeIsTheStrategys) {
  const reports::RunResult run =
      RunText(kLoopWithADoor, {"knowledge.loss=1", "navigation.shadow=[\"periodic\"]"});
  EXPECT_EQ(Get(run, "missed"), 1);
  EXPECT_EQ(Get(run, "periodic", "detected"), 1);
}

TEST(BelievedMap, AFlagOnAPathThatIsInvalidOnlyAsBelievedIsNoFalseAlarm) {
  const reports::RunResult run =
      RunText(kLoopWithADoor, {"events[0].tick=9999", "max_ticks=600", "navigation.response=wait",
                               "knowledge.sensing={range: 5 false_obstacles_per_second: 20}"});
  EXPECT_GT(Get(run, "revalidations"), 0);
  EXPECT_EQ(Get(run, "false_alarms"), 0);
  EXPECT_EQ(Get(run, "invalidations"), 0);
}

TEST(BelievedMap, ToSeeAHazardAndWaitIsNoMiss) {
  const reports::RunResult run =
      RunText(std::string(kLoopWithADoor) + R"(events { tick: 400 remove: "door" })",
              {"navigation.response=wait"});
  EXPECT_EQ(Get(run, "detected"), 1);
  EXPECT_EQ(Get(run, "missed") + Get(run, "guard_stops") + Get(run, "replans"), 0);
  EXPECT_NEAR(Get(run, "distance"), 9.9, 0.05);
}

TEST(BelievedMap, AChaserPlansWithoutAnUnknownScreenBesideItsQuarry) {
  constexpr std::string_view kText = R"(
    max_ticks: 400 knowledge { delay_seconds: 100 }
    world { grid { open { columns: 96 rows: 24 } cell_size: 0.25 }
      bodies { name: "plinth" box { x: 0.8 y: 0.8 z: 0.7 } position { x: 20 y: 3 z: 0.35 } }
      bodies { name: "screen" box { x: 0.1 y: 4 z: 2 } position { x: 19.44 y: 3 z: 1 } absent: true } }
    agents { name: "chaser" start { x: 1 y: 3 } chase: "quarry" }
    agents { name: "quarry" start { x: 20 y: 3 z: 0.7 } script {} }
    events { spawn: "screen" })";
  EXPECT_EQ(RunText(kText).agents.at("chaser").position,
            RunText(kText, {"events[0].tick=999"}).agents.at("chaser").position);
  // It finds the screen by touch, and goes round.
  EXPECT_EQ(Get(RunText(kText, {"max_ticks=2000"}), "arrived"), 1);
}

constexpr std::string_view kChurningRooms = R"(
  seed: 4 max_ticks: 400 tick_rate_hz: 30
  world { grid { generate { width: 24 length: 24 rooms { room_size: 6 door_width: 2 } } } }
  crowds { count: 6 on_arrival: NEW_GOAL }
  churn { obstacles_per_second: 8 mean_lifetime_seconds: 2 mix { block: 3 open: 1 raise_cost: 1 } }
  navigation { shadow: ["adaptive", "lookahead"] })";

TEST(BelievedMap, KnowledgeWithoutLimitsChangesNoMetric) {
  EXPECT_EQ(RunText(kChurningRooms).metrics,
            RunText(std::string(kChurningRooms) + " knowledge {}").metrics);
}

TEST(BelievedMap, SavingChangesNothing) {
  ExpectSavingChangesNothing(ScenarioOf(std::string(kChurningRooms) + R"(
    knowledge { delay_seconds: 0.4 update_hz: 5 chunks_per_tick: 1 loss: 0.2
                sensing { range: 4 field_of_view_degrees: 200 false_obstacles_per_second: 1 forget_seconds: 2 } })"),
                             17);
}

// The door opens at tick 30, and the agent plans again every second.
reports::RunResult RunWithAShortCut(const std::vector<std::string>& overrides) {
  std::vector<std::string> all = {"world.bodies[0].absent=false",
                                  "events[0]={tick: 30 remove: \"door\"}",
                                  "navigation.strategy=periodic", "navigation.response=replan"};
  all.insert(all.end(), overrides.begin(), overrides.end());
  return RunText(kLoopWithADoor, all);
}

TEST(AcceptingPaths, AShortCutIsTakenOnlyIfItGainsEnough) {
  const auto switches = [](const std::string& setting) {
    return Get(RunWithAShortCut({"navigation." + setting}), "route_switches");
  };
  // At tick 60, 12.9 m are left of the old path, and the new one has 11.6: a tenth less.
  EXPECT_EQ(switches("least_gain=0.05"), 1);
  EXPECT_EQ(switches("least_gain=0.2"), 0);
  EXPECT_EQ(switches("accept_path=NEVER"), 0);
}

TEST(AcceptingPaths, ANewPathOnTheSameSideIsNoSwitch) {
  const reports::RunResult run = RunWithAShortCut({"navigation.accept_path=ALWAYS"});
  EXPECT_GT(Get(run, "replans"), 3);
  EXPECT_EQ(Get(run, "needless_searches"), 0);
  EXPECT_EQ(Get(run, "route_switches"), 1);
}

TEST(AcceptingPaths, LeavingABlockedPathIsNoSwitch) {
  EXPECT_EQ(Get(RunText(kLoopWithADoor), "route_switches"), 0);
}

}  // namespace
}  // namespace foothold::sim
