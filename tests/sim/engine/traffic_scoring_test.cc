// Stepping round another agent must not distort a strategy's scores or outcome.
#include <gmock/gmock.h>

#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

// The walker is beside the bystander at tick 130.
constexpr std::string_view kBystander = R"(
  world {
    grid { open { columns: 20 rows: 7 } }
    bodies { name: "post" box { x: 0.4 y: 0.4 z: 2 } position { x: 8.5 y: 3.5 z: 1 } absent: true }
  }
  agents { name: "a" start { x: 2.5 y: 3.5 } goal { x: 19.5 y: 3.5 } }
  agents { name: "bystander" start { x: 7.5 y: 3.5 } script {} }
  navigation { strategy: "none" } max_ticks: 1500
)";

TEST(TrafficScoring, AHazardThatEndsADetourIsAMiss) {
  const reports::RunResult run =
      RunText(std::string(kBystander) + "events { tick: 130 spawn: 'post' }");
  EXPECT_EQ(Get(run, "missed"), 1);
  EXPECT_EQ(Get(run, "guard_stops"), 1);
  EXPECT_EQ(Get(run, "arrived"), 1);
}

TEST(TrafficScoring, AHazardThatADetourSkipsHasLapsed) {
  const reports::RunResult run =
      RunText(std::string(kBystander) +
              "events { tick: 130 set_cost { min { x: 7 y: 3 } max { x: 8 y: 4 } cost: 9 } }");
  EXPECT_NEAR(Get(run, "cost"), Get(run, "distance"), 1e-9);
  EXPECT_EQ(Get(run, "missed"), 0);
  EXPECT_EQ(Get(run, "lapsed"), 1);
}

TEST(TrafficScoring, AnUnnoticedHazardBehindABystanderIsNoDeadlock) {
  EXPECT_EQ(Get(RunText(std::string(kBystander) + "events { tick: 20 spawn: 'post' }"), "arrived"),
            1);
}

TEST(TrafficScoring, ReplanningDoesNotUndoTheWayRoundAnAgent) {
  constexpr std::string_view kRing = R"(
    world { grid { rows: ["....................", ".##################.", "...................."] } }
    agents { name: "a" start { x: 2.5 y: 0.5 } goal { x: 19.5 y: 0.5 } }
    agents { name: "bystander" start { x: 8.5 y: 0.5 } script {} }
    navigation { response: REPLAN } max_ticks: 2000)";
  for (const std::string strategy : {"corridor", "periodic", "always"}) {
    const reports::RunResult run = RunText(kRing, {"navigation.strategy=" + strategy});
    EXPECT_EQ(Get(run, "arrived"), 1) << strategy;
    EXPECT_EQ(Get(run, "wait_timeouts"), 1) << strategy;
  }
}

}  // namespace
}  // namespace foothold::sim
