#ifndef FOOTHOLD_TESTS_SIM_PHYSICS_WORLDS_H_
#define FOOTHOLD_TESTS_SIM_PHYSICS_WORLDS_H_

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "foothold/core/hash.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "sim/physics/physics_world.h"

namespace foothold::sim {

inline BodyDefinition Block(std::string name, const Vec3& half, const Vec3& position,
                            Motion motion = Motion::kStatic, const Vec3& velocity = {}) {
  return {std::move(name), {{BoxShape{half}}}, {position}, motion, velocity};
}

// Half a metre on each side.
inline BodyDefinition Crate(const Vec3& position, const Vec3& velocity = {}) {
  return Block("", {0.25, 0.25, 0.25}, position, Motion::kDynamic, velocity);
}

inline void Advance(PhysicsWorld& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    const Status status = world.Step();
    ASSERT_TRUE(status.ok()) << status.error().ToString();
  }
}

inline BodyState StateOf(const PhysicsWorld& world, size_t index) {
  return world.collision().StateOf(world.handle(index)).value();
}

inline Vec3 PositionOf(const PhysicsWorld& world, size_t index) {
  return StateOf(world, index).pose.position;
}

// The highest surface at a place.
inline Hit TopAt(const PhysicsWorld& world, Vec2 place) {
  return world.collision().Raycast(WithZ(place, 10), {0, 0, -20}, {}).value();
}

inline uint64_t HashOf(const PhysicsWorld& world) {
  Hasher hasher;
  world.Hash(hasher);
  return hasher.value();
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_TESTS_SIM_PHYSICS_WORLDS_H_
