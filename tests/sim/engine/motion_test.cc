// Agents among bodies that move: the guard, the way round, and lifts.
#include <gmock/gmock.h>

#include <format>

#include "runtime/core/random.h"
#include "sim/engine/strategies.h"
#include "tests/sim/engine/run_text.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

std::string MovingCase(std::string_view name) {
  return Contents(std::format("tests/acceptance/moving/{}.txtpb", name));
}

void ExpectUnharmed(const reports::RunResult& run) {
  EXPECT_EQ(Get(run, "arrived"), Get(run, "agents"));
  EXPECT_EQ(Get(run, "collisions"), 0);
  EXPECT_EQ(Get(run, "struck"), 0);
}

TEST(Motion, NoStrategyOrResponseRacesAlongATrolley) {
  for (const std::string& strategy : PracticalStrategies()) {
    for (const std::string response : {"revalidate", "replan", "repair", "wait"}) {
      SCOPED_TRACE(std::format("{} {}", strategy, response));
      const reports::RunResult run =
          RunText(MovingCase("crossing_trolley"),
                  {"navigation.strategy=" + strategy, "navigation.response=" + response});
      ExpectUnharmed(run);
      EXPECT_LE(Get(run, "distance"), 15);
    }
  }
}

TEST(Motion, AnAgentIsNeverStruckByOneBodyThatCrossesOpenFloor) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    RandomStream random(seed, "crossing");
    const double angle = (random.Chance(0.5) ? 1 : -1) * Radians(random.Uniform(30, 150));
    const Vec2 velocity = Vec2{Cos(angle), Sin(angle)} * random.Uniform(0.5, 5);
    // It comes to the agent's line at about the time that the agent does.
    const Vec2 start = Vec2{10, 8} - velocity * random.Uniform(3.5, 5.5);
    const Vec2 size = {random.Uniform(0.3, 3), random.Uniform(0.3, 1.5)};
    const std::string text = std::format(
        R"(tick_rate_hz: 30 max_ticks: 900
           world {{ grid {{ open {{ columns: 40 rows: 32 }} cell_size: 0.5 }}
             bodies {{ name: "cart" box {{ x: {} y: {} z: 1.5 }} position {{ x: {} y: {} z: 0.75 }} yaw_degrees: {}
                       motion: KINEMATIC velocity {{ x: {} y: {} }} }} }}
           agents {{ name: "a" start {{ x: 1 y: 8 }} goal {{ x: 19 y: 8 }} }}
           navigation {{ strategy: "{}" }})",
        size.x, size.y, start.x, start.y, angle * 180 / kPi, velocity.x, velocity.y,
        seed % 2 == 0 ? "corridor" : "none");
    SCOPED_TRACE(text);
    ExpectUnharmed(RunText(text));
  }
}

TEST(Motion, AnAgentStepsOutOfTheWayOfABodyThatComesHeadOn) {
  ExpectUnharmed(RunText(R"(
    world { grid { open { columns: 80 rows: 32 } cell_size: 0.25 }
      bodies { name: "cart" box { x: 1 y: 1.2 z: 1.5 } position { x: 17 y: 4 z: 0.75 } motion: KINEMATIC velocity { x: -3 } } }
    agents { name: "a" start { x: 1 y: 4 } goal { x: 19 y: 4 } })"));
}

TEST(Motion, AnAgentThatHasToStandStepsOutOfTheWay) {
  // A crate fills its goal until tick 300, and it has no path until then.
  ExpectUnharmed(RunText(R"(
    world { grid { open { columns: 48 rows: 32 } cell_size: 0.25 }
      bodies { name: "crate" box { x: 2 y: 2 z: 2 } position { x: 10 y: 4 z: 1 } }
      bodies { name: "cart" box { x: 1.5 y: 1 z: 1.5 } position { x: 3 y: 10 z: 0.75 } motion: KINEMATIC velocity { y: -2 } } }
    agents { name: "a" start { x: 3 y: 4 } goal { x: 10 y: 4 } }
    events { tick: 300 remove: "crate" })"));
}

TEST(Motion, AnAgentPassesCloseBesideABodyThatTurnsInItsPlace) {
  const reports::RunResult run = RunText(R"(
    world { grid { open { columns: 40 rows: 16 } cell_size: 0.25 }
      bodies { name: "drum" cylinder { radius: 1 height: 2 } position { x: 5 y: 1 z: 1 } motion: KINEMATIC yaw_degrees_per_second: 90 } }
    agents { name: "a" start { x: 1 y: 2.34 } goal { x: 9 y: 2.34 } })");
  ExpectUnharmed(run);
  EXPECT_LE(run.ticks, 245);
}

TEST(Motion, ABodyThatNobodyHasSeenIsNotAllowedFor) {
  // It comes out of a side passage too fast for a sensor of 1 m.
  constexpr std::string_view kText = R"(
    world { grid { open { columns: 48 rows: 80 } cell_size: 0.25 }
      bodies { name: "cart" box { x: 2 y: 1 z: 1.5 } position { x: 7 y: 19 z: 0.75 } motion: KINEMATIC velocity { y: -5 } } }
    agents { name: "a" start { x: 1 y: 3 } goal { x: 11 y: 3 } })";
  ExpectUnharmed(RunText(kText));
  EXPECT_GE(Get(RunText(kText, {"knowledge.sensing.range=1"}), "struck"), 1);
}

TEST(Motion, SavingChangesNothingInAWaitOrOnALift) {
  ExpectSavingChangesNothing(ScenarioOf(MovingCase("crossing_trolley")), 7);
  ExpectSavingChangesNothing(ScenarioOf(MovingCase("lift_boarding"), {"max_ticks=450"}), 23);
}

TEST(Lifts, AnAgentWaitsForALiftThatIsAway) {
  // It gets to the landing after the lift has left, and boards when that is back at tick 720.
  const scenarios::Scenario scenario =
      ScenarioOf(MovingCase("lift_boarding"), {"events[0].tick=30"});
  const std::unique_ptr<Simulation> simulation = Start(scenario);
  const nav::Agent& agent = simulation->navigator().roster()[0];
  while (!agent.on_link()) simulation->Step();
  EXPECT_NEAR(simulation->ticks(), 721, 1);
  const reports::RunResult run = Finish(*simulation);
  ExpectUnharmed(run);
  EXPECT_EQ(Get(run, "links_failed"), 0);
  EXPECT_EQ(Get(run, "invalidations"), 0);
}

TEST(Lifts, NobodyIsHurtWheneverTheLiftLeaves) {
  for (int leaves = 90; leaves < 170; leaves += 4) {
    SCOPED_TRACE(leaves);
    const std::string tick = std::format("events[0].tick={}", leaves);
    ExpectUnharmed(RunText(MovingCase("lift_boarding"), {tick, "max_ticks=1300"}));
    // From the top, an agent that stepped out as the lift left would fall down the shaft.
    ExpectUnharmed(RunText(MovingCase("lift_boarding"),
                           {"agents[0].start={x: 11.5 y: 3 z: 3}", "agents[0].goal={x: 1 y: 3}",
                            "events[0].tick=0", "events[0].move.duration_ticks=30",
                            std::format("events[1].tick={}", leaves + 20), "max_ticks=1700"}));
  }
}

TEST(Lifts, SolidAgentsTakeTurnsInBothDirections) {
  const reports::RunResult run = RunText(MovingCase("lift_boarding") + R"(
    agents { name: "b" start { x: 1 y: 4 } goal { x: 10 y: 4.5 z: 3 } }
    agents { name: "c" start { x: 11 y: 2 z: 3 } goal { x: 1 y: 1 } }
    agents { name: "d" start { x: 11 y: 1 z: 3 } goal { x: 1 y: 5 } })");
  ExpectUnharmed(run);
}

TEST(Lifts, AFerryCrossesAGap) {
  const reports::RunResult run = RunText(R"(
    world { ground: NONE
      bodies { name: "west" box { x: 4 y: 4 z: 1 } position { x: 2 y: 2 z: -0.5 } }
      bodies { name: "east" box { x: 4 y: 4 z: 1 } position { x: 14 y: 2 z: -0.5 } }
      bodies { name: "ferry" box { x: 2 y: 2 z: 0.2 } position { x: 10.95 y: 2 z: -0.1 } motion: KINEMATIC } }
    agents { name: "a" start { x: 1 y: 2 } goal { x: 15 y: 2 } }
    events { tick: 100 move { body: "ferry" to { x: 5.05 y: 2 z: -0.1 } duration_ticks: 100 } }
    events { tick: 400 move { body: "ferry" to { x: 10.95 y: 2 z: -0.1 } duration_ticks: 100 } })");
  ExpectUnharmed(run);
  EXPECT_EQ(Get(run, "links_crossed"), 1);
}

TEST(Lifts, AnAgentTakesTheRampIfTheLiftNeverComes) {
  const reports::RunResult run = RunText(R"(
    max_ticks: 6000
    world { grid { open { columns: 48 rows: 100 } cell_size: 0.25 }
      bodies { name: "upper" box { x: 5 y: 14 z: 3 } position { x: 9.5 y: 7 z: 1.5 } }
      bodies { name: "ramp" box { x: 3 y: 6.708 z: 0.2 } position { x: 9.5 y: 16.955 z: 1.411 } roll_degrees: -26.565 }
      bodies { name: "lift" box { x: 2 y: 2 z: 0.1 } position { x: 6 y: 3 z: 0.05 } motion: KINEMATIC } }
    agents { name: "a" start { x: 1 y: 3 } goal { x: 10 y: 3 z: 3 } }
    events { tick: 0 move { body: "lift" to { x: 6 y: 3 z: 2.95 } duration_ticks: 30 } })");
  ExpectUnharmed(run);
  EXPECT_GT(Get(run, "link_waiting_ticks"), 0);
  EXPECT_EQ(Get(run, "links_crossed"), 0);
}

}  // namespace
}  // namespace foothold::sim
