#include <gmock/gmock.h>

#include "tests/sim/engine/run_text.h"
#include "tests/support/heap/allocations.h"

namespace foothold::sim {
namespace {

void StepFor(Simulation& simulation, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) simulation.Step();
}

// Side by side round the end of a wall and over a step, while a crate rests and a lift moves.
constexpr std::string_view kSteadyWalk = R"(
  world {
    grid { open { columns: 120 rows: 40 } }
    bodies { name: "wall" box { x: 1 y: 12 z: 3 } position { x: 20 y: 6 z: 1.5 } }
    bodies { name: "step" box { x: 6 y: 40 z: 0.2 } position { x: 30 y: 20 z: 0.1 } }
    bodies { name: "crate" box { x: 1 y: 1 z: 1 } position { x: 5 y: -8 z: 0.5 } motion: DYNAMIC }
    bodies {
      name: "lift" box { x: 1 y: 1 z: 1 } position { x: 5 y: -20 z: 0.5 }
      motion: KINEMATIC velocity { z: 0.1 }
    }
  }
  agents { name: "a" start { x: 2 y: 8 } goal { x: 118 y: 4 } }
  agents { name: "b" start { x: 2 y: 20 } goal { x: 118 y: 20 } }
  agents { name: "c" start { x: 2 y: 21 } goal { x: 118 y: 21 } }
  agents { name: "at_rest" start { x: 2 y: 38 } }
  navigation { shadow: [ "world", "chunk", "cell", "lookahead" ] })";

TEST(Heap, ASteadyTickAllocatesNothing) {
  for (const char* ghosts : {"navigation.ghost_agents=true", "navigation.ghost_agents=false"}) {
    const scenarios::Scenario scenario = ScenarioOf(kSteadyWalk, {ghosts});
    const std::unique_ptr<Simulation> simulation = Start(scenario);
    StepFor(*simulation, 60);
    EXPECT_EQ(AllocationsOf([&] { StepFor(*simulation, 1000); }), 0) << ghosts;
    EXPECT_GT(simulation->navigator().roster()[0].body.feet.x, 35) << "past the step";
  }
}

TEST(Heap, ATickThatChangesTheMapAndBreaksNoPathAllocatesNothing) {
  const scenarios::Scenario scenario = ScenarioOf(kSteadyWalk, {R"(world.bodies[4]={
    name: "turnstile" box { x: 5 y: 0.5 z: 2 } position { x: 80 y: 30 z: 1 }
    motion: KINEMATIC yaw_degrees_per_second: 180 })"});
  const std::unique_ptr<Simulation> simulation = Start(scenario);
  StepFor(*simulation, 240);
  const uint64_t version = simulation->world().map().version();
  EXPECT_EQ(AllocationsOf([&] { StepFor(*simulation, 480); }), 0);
  EXPECT_GT(simulation->world().map().version(), version + 50);
}

TEST(Heap, MemoryIsFlatOverTime) {
  const scenarios::Scenario scenario = ScenarioOf(R"(
    max_ticks: 20000 tick_rate_hz: 10
    world { grid { generate { width: 24 length: 24 rooms { door_width: 3 } } } }
    crowds { count: 4 on_arrival: NEW_GOAL }
    churn { obstacles_per_second: 4 mean_lifetime_seconds: 2 }
    navigation { shadow: [ "cell", "lookahead" ] })");
  const std::unique_ptr<Simulation> simulation = Start(scenario);
  StepFor(*simulation, 4000);
  const int64_t warm = HeapBytesInUse();
  StepFor(*simulation, 16'000);
  // Lists still meet new peaks. One byte for each tick, or 8 for each obstacle, would be more.
  EXPECT_LT(HeapBytesInUse() - warm, 16'000);
}

}  // namespace
}  // namespace foothold::sim
