#ifndef FOOTHOLD_SIM_PHYSICS_BODY_DEFINITION_H_
#define FOOTHOLD_SIM_PHYSICS_BODY_DEFINITION_H_

#include <string>
#include <vector>

#include "runtime/core/vec.h"
#include "runtime/geometry/pose.h"
#include "runtime/geometry/shape.h"

namespace foothold::sim {

enum class Motion { kStatic, kKinematic, kDynamic };

struct BodyDefinition {
  std::string name;                // May be empty.
  std::vector<PosedShape> shapes;  // In the body's frame.
  Pose pose;
  Motion motion = Motion::kStatic;
  // A kinematic body keeps these, a dynamic one starts with them, and a static one has none.
  Vec3 velocity;
  double yaw_radians_per_second = 0;
  bool absent = false;  // Until it is spawned.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_BODY_DEFINITION_H_
