#include "sim/physics/body_definition.h"

#include <cmath>
#include <string>
#include <utility>
#include <variant>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"

namespace foothold::sim {
namespace {

bool IsSize(double metres) { return metres > 0 && std::isfinite(metres); }

bool IsSolid(const GroundShape& /*ground*/) { return false; }
bool IsSolid(const BoxShape& box) {
  return IsSize(box.half_extents.x) && IsSize(box.half_extents.y) && IsSize(box.half_extents.z);
}
bool IsSolid(const SphereShape& sphere) { return IsSize(sphere.radius); }
bool IsSolid(const CapsuleShape& capsule) {
  return IsSize(capsule.radius) && (capsule.half_length == 0 || IsSize(capsule.half_length));
}
bool IsSolid(const CylinderShape& cylinder) {
  return IsSize(cylinder.radius) && IsSize(cylinder.half_height);
}
bool IsSolid(const HullShape& shape) { return shape.hull != nullptr; }
bool IsSolid(const MeshShape& shape) { return shape.mesh != nullptr; }

}  // namespace

Error BodyError(const BodyDefinition& body, std::string cause) {
  return {"physics.invalid_body", body.name.empty() ? "unnamed body" : "body \"" + body.name + "\"",
          std::move(cause)};
}

Status Validate(const BodyDefinition& body) {
  if (!IsRigid(body.pose))
    return BodyError(body, "its pose needs a finite position and a unit rotation");
  if (!std::isfinite(Length(body.velocity) + body.yaw_radians_per_second)) {
    return BodyError(body, "its velocity is not finite");
  }
  if (body.motion == Motion::kStatic &&
      (body.velocity != Vec3{} || body.yaw_radians_per_second != 0)) {
    return BodyError(body, "a static body has no velocity; make it kinematic");
  }
  if ((body.schedule || body.guided) &&
      (body.motion != Motion::kKinematic || body.velocity != Vec3{} ||
       body.yaw_radians_per_second != 0)) {
    return BodyError(body, "a body with a schedule or a guide is kinematic, and has no velocity");
  }
  if (body.motion == Motion::kDynamic && body.shapes.empty()) {
    return BodyError(body, "a dynamic body needs a shape");
  }
  for (const PosedShape& posed : body.shapes) {
    if (body.motion == Motion::kDynamic && std::holds_alternative<MeshShape>(posed.shape))
      return BodyError(body, "a mesh has no mass, so it cannot be dynamic");
    if (!IsRigid(posed.pose) ||
        !std::visit([](const auto& shape) { return IsSolid(shape); }, posed.shape)) {
      return BodyError(body, "each shape needs a finite pose and a finite, positive size");
    }
  }
  return {};
}

}  // namespace foothold::sim
