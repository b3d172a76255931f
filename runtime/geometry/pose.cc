#include "foothold/geometry/pose.h"

#include <cmath>

#include "foothold/core/math.h"
#include "foothold/core/vec.h"

namespace foothold {

Quat Quat::FromAxisAngle(const Vec3& axis, double radians) {
  const Vec3 part = axis * Sin(radians / 2);
  return {Cos(radians / 2), part.x, part.y, part.z};
}

Quat Quat::FromYawPitchRoll(double yaw, double pitch, double roll) {
  return FromYaw(yaw) * FromAxisAngle({0, 1, 0}, pitch) * FromAxisAngle({1, 0, 0}, roll);
}

bool IsRigid(const Pose& pose) {
  const Quat& q = pose.rotation;
  return std::isfinite(LengthSquared(pose.position)) && std::abs((q * Inverse(q)).w - 1) < 1e-6;
}

double CarriedHeading(double heading, const Pose& from, const Pose& to) {
  if (from.rotation == to.rotation) return heading;
  const Vec3 facing = Rotate(to.rotation * Inverse(from.rotation), {Cos(heading), Sin(heading), 0});
  return Atan2(facing.y, facing.x);
}

}  // namespace foothold
