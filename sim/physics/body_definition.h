#ifndef FOOTHOLD_SIM_PHYSICS_BODY_DEFINITION_H_
#define FOOTHOLD_SIM_PHYSICS_BODY_DEFINITION_H_

#include <optional>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "sim/physics/timetable.h"

namespace foothold::sim {

enum class Motion { kStatic, kKinematic, kDynamic };

// Motion that follows from the time since the body was spawned.
struct Schedule {
  Timetable timetable;
  double start_seconds = 0;  // When the timetable begins.
  // Without it, the timetable gives the body's position. With it, the timetable's `x` gives the
  // radians by which the body has turned about this unit axis, which passes through its position.
  std::optional<Vec3> hinge_axis;
};

struct BodyDefinition {
  std::string name;                // May be empty.
  std::vector<PosedShape> shapes;  // In the body's frame.
  Pose pose;
  Motion motion = Motion::kStatic;
  // A kinematic body keeps these velocities, and a dynamic body starts with them. A static body
  // must have none.
  Vec3 velocity;
  double yaw_radians_per_second = 0;
  bool absent = false;  // Until it is spawned.
  // Without a `body_id`, the id is a hash of the name. Shape ids count up from the body's id.
  ShapeTraits traits;
  std::string kind;                  // For strategies. If empty, the name.
  std::optional<Schedule> schedule;  // For a kinematic body without a velocity.
  // Its owner says where it appears and where it steps, so `pose` means nothing.
  bool guided = false;
};

inline BodyState StartingState(const BodyDefinition& body) {
  return {body.pose, body.velocity, {0, 0, body.yaw_radians_per_second}};
}

// Fails unless its numbers are finite, its sizes positive and its velocity allowed by its motion.
Status Validate(const BodyDefinition& body);

// An error that names the body.
Error BodyError(const BodyDefinition& body, std::string cause);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_BODY_DEFINITION_H_
