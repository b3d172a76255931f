// Looking at a run's bodies.
#ifndef FOOTHOLD_TESTS_SIM_ENGINE_WORLD_BODIES_H_
#define FOOTHOLD_TESTS_SIM_ENGINE_WORLD_BODIES_H_

#include <gtest/gtest.h>

#include <optional>
#include <string_view>

#include "tests/sim/engine/run_text.h"

namespace foothold::sim {

// Nothing while the body is absent.
inline std::optional<BodyState> StateOfBody(const Simulation& run, std::string_view name) {
  const PhysicsWorld& physics = run.world().physics();
  return physics.collision().StateOf(physics.handle(physics.FindBody(name).value()));
}

inline Vec3 PlaceOfBody(const Simulation& run, std::string_view name) {
  return StateOfBody(run, name).value().pose.position;
}

inline void RunUntil(Simulation& run, Tick ticks) {
  while (run.ticks() < ticks) run.Step();
}

// What a ray from above meets first.
inline Hit TopOf(const Simulation& run, Vec2 place) {
  return run.world().collision().Raycast(WithZ(place, 50), {0, 0, -60}, {}).value();
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_TESTS_SIM_ENGINE_WORLD_BODIES_H_
