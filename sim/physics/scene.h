// The bodies of a PhysicsWorld, shared between it and Dynamics.
#ifndef FOOTHOLD_SIM_PHYSICS_SCENE_H_
#define FOOTHOLD_SIM_PHYSICS_SCENE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/tick.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "foothold/geometry/shape_world.h"
#include "sim/physics/body_definition.h"

namespace foothold::sim {

// A rigid piece of a body, and one body of the collision world. Only a body with joints has
// several parts. Every part starts at its body's pose, so its shapes are a slice of the body's.
struct Part {
  size_t first_shape = 0;
  size_t shape_count = 0;
  bool simulated = false;  // MuJoCo decides its pose.
  int model_body = -1;     // Its body in MuJoCo's model, if it has one...
  Pose offset;             // ...and its frame in that body's.
};

// A straight-line move from PhysicsWorld::MoveTo().
struct LinearMove {
  void Persist(Archive& archive) {
    archive.Field("from", from).Field("to", to).Field("start", start).Field("end", end);
  }

  Vec3 from;
  Vec3 to;
  Tick start = 0;
  Tick end = 0;
};

struct Body {
  bool present() const { return !handles.empty(); }
  std::span<const PosedShape> ShapesOf(const Part& part) const {
    return std::span(definition.shapes).subspan(part.first_shape, part.shape_count);
  }
  void Persist(Archive& archive) {
    archive.Field("handles", handles).Field("spawned", spawned).Field("course", course);
    archive.Field("target", target);
    archive.Require(!target || IsRigid(*target), "a body's target is not a pose");
  }

  BodyDefinition definition;
  std::vector<Part> parts;  // The root first.
  std::vector<int>
      geoms;  // For each shape, its geom in MuJoCo's model. Empty if the model lacks the body.

  std::vector<BodyHandle> handles;  // For each part, while it is present.
  Tick spawned = 0;
  std::optional<LinearMove> course;
  std::optional<Pose> target;  // Of a guided body: where the next step takes it.
};

// What a body of the collision world stands for.
struct Owner {
  static constexpr uint32_t kGround = UINT32_MAX;
  static constexpr uint32_t kObstacle = UINT32_MAX - 1;

  void Persist(Archive& archive) {
    archive.Field("body", body).Field("part", part).Field("min", box.min).Field("max", box.max);
  }

  uint32_t body = kGround;  // Or an index of the scene's bodies.
  uint32_t part = 0;
  Aabb box;  // An obstacle's.
};

inline bool IsMoving(const BodyState& state) {
  return state.linear_velocity != Vec3{} || state.angular_velocity != Vec3{};
}

struct Scene {
  // Null for the ground and obstacles.
  const Body* BodyBehind(BodyHandle handle) const {
    const uint32_t index = owners[handle.slot].body;
    return index < bodies.size() ? &bodies[index] : nullptr;
  }

  bool has_ground = true;  // At z = 0, and not as one of the bodies.
  std::vector<Body> bodies;
  ShapeWorld world;
  std::vector<Owner> owners;  // By the slot of a handle.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_SCENE_H_
