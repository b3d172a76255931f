// Hinges and loops.
#include <gmock/gmock.h>

#include <cmath>

#include "sim/engine/world/lifts.h"
#include "tests/sim/engine/world/bodies.h"

namespace foothold::sim {
namespace {

constexpr std::string_view kHingedDoor = R"(
  max_ticks: 20000 tick_rate_hz: 10
  world {
    grid { open { columns: 8 rows: 8 } }
    bodies {
      name: "door" box { x: 2 y: 0.1 z: 2 } position { x: 4 y: 3 z: 1 }
      hinge { position { x: 3 y: 3 } to_degrees: 90 degrees_per_second: 45 start_seconds: 1 }
    }
  }
  agents { name: "a" start { x: 7.5 y: 7.5 } script {} })";

constexpr std::string_view kLoopingLift = R"(
  max_ticks: 1600 tick_rate_hz: 30
  world {
    grid { open { columns: 48 rows: 24 } cell_size: 0.25 }
    bodies { name: "upper" box { x: 5 y: 6 z: 3 } position { x: 9.5 y: 3 z: 1.5 } }
    bodies {
      name: "lift" kind: "platform" box { x: 2 y: 2 z: 0.1 }
      loop {
        speed: 1.45
        stops { position { x: 6 y: 3 z: 2.95 } rest_seconds: 4 }
        stops { position { x: 6 y: 3 z: 1.5 } }
        stops { position { x: 6 y: 3 z: 0.05 } rest_seconds: 4 }
      }
    }
  }
  agents { name: "a" start { x: 1 y: 3 } goal { x: 10 y: 3 z: 3 } })";

// Whether the door's far end lies at that angle.
bool DoorIsAt(const Simulation& run, double degrees) {
  const Vec2 way = {std::cos(Radians(degrees)), std::sin(Radians(degrees))};
  return TopOf(run, Vec2{3, 3} + way * 1.95).point.z > 1 &&
         TopOf(run, Vec2{3, 3} + way * 2.05).point.z < 1;
}

TEST(Hinge, TurnsTheBodyAboutItToItsAngle) {
  const scenarios::Scenario scenario = ScenarioOf(kHingedDoor);
  const auto run = Start(scenario);
  RunUntil(*run, 10);
  EXPECT_TRUE(DoorIsAt(*run, 0));
  RunUntil(*run, 20);
  EXPECT_TRUE(DoorIsAt(*run, 45));
  const BodyState turning = *StateOfBody(*run, "door");
  EXPECT_EQ(turning.pose.position, (Vec3{3, 3, 0}));
  EXPECT_EQ(turning.linear_velocity, Vec3{});
  EXPECT_NEAR(turning.angular_velocity.z, Radians(45), 1e-9);
  RunUntil(*run, 100);
  EXPECT_TRUE(DoorIsAt(*run, 90));
  EXPECT_FALSE(StateOfBody(*run, "door")->IsMoving());
  EXPECT_EQ(run->world().collision().KindOf(run->world().physics().handle(0)), "door");
}

TEST(Hinge, SwingsForEverWithNoErrorBuildingUp) {
  // A round is 2 s out, 3 s of rest, 2 s back and 1 s of rest.
  std::vector<std::string> overrides = {"world.bodies[0].hinge.swings=true",
                                        "world.bodies[0].hinge.rest_seconds=3",
                                        "world.bodies[0].hinge.return_rest_seconds=1"};
  const scenarios::Scenario scenario = ScenarioOf(kHingedDoor, overrides);
  const auto run = Start(scenario);
  for (const auto& [tick, degrees] :
       {std::pair{45, 90}, {70, 45}, {85, 0}, {8020, 45}, {8085, 0}}) {
    RunUntil(*run, tick);
    EXPECT_TRUE(DoorIsAt(*run, degrees)) << tick;
  }
  EXPECT_EQ(StateOfBody(*run, "door")->pose.rotation, Quat{});
  EXPECT_THAT(ListLifts(scenario.spec, run->world().physics()), testing::IsEmpty());
  overrides.emplace_back("max_ticks=200");
  ExpectSavingChangesNothing(ScenarioOf(kHingedDoor, overrides), 7);
}

TEST(Hinge, MayLieLevel) {
  const scenarios::Scenario scenario = ScenarioOf(
      kHingedDoor, {"world.bodies[0].hinge.axis={x: -5}", "world.bodies[0].hinge.start_seconds=0"});
  const auto run = Start(scenario);
  RunUntil(*run, 30);
  EXPECT_NEAR(TopOf(*run, {4, 4.9}).point.z, 0.05, 1e-6);
}

TEST(Loop, GoesFromStopToStopAndRests) {
  const scenarios::Scenario scenario = ScenarioOf(kLoopingLift, {"agents[0].script={}"});
  const auto run = Start(scenario);
  for (const auto& [seconds, z, rise] : {std::tuple{2, 2.95, 0.0},
                                         {5, 1.5, -1.45},
                                         {8, 0.05, 0.0},
                                         {11, 1.5, 1.45},
                                         {14, 2.95, 0.0},
                                         {53, 1.5, -1.45}}) {
    RunUntil(*run, Tick{30} * seconds);
    EXPECT_NEAR(PlaceOfBody(*run, "lift").z, z, 1e-9) << seconds;
    EXPECT_NEAR(StateOfBody(*run, "lift")->linear_velocity.z, rise, 1e-9) << seconds;
  }
  EXPECT_EQ(run->world().collision().KindOf(run->world().physics().handle(1)), "platform");
}

TEST(Loop, WithRestsIsALiftThatAnAgentRides) {
  const scenarios::Scenario scenario = ScenarioOf(kLoopingLift);
  const auto run = Start(scenario);
  const std::vector<links::Lift> lifts = ListLifts(scenario.spec, run->world().physics());
  ASSERT_EQ(lifts.size(), 1);
  EXPECT_THAT(lifts[0].rests, testing::ElementsAre(Vec3{6, 3, 2.95}, Vec3{6, 3, 0.05}));
  const reports::RunResult result = Finish(*run);
  EXPECT_EQ(Get(result, "arrived"), 1);
  EXPECT_EQ(Get(result, "collisions"), 0);
  ExpectSavingChangesNothing(scenario, 37);
}

}  // namespace
}  // namespace foothold::sim
