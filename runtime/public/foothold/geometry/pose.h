// Orientations and rigid placements.
#ifndef FOOTHOLD_GEOMETRY_POSE_H_
#define FOOTHOLD_GEOMETRY_POSE_H_

#include "foothold/core/archive.h"
#include "foothold/core/vec.h"

namespace foothold {

// A rotation, as a unit quaternion. Angles follow the right-hand rule.
struct Quat {
  double w = 1;
  double x = 0;
  double y = 0;
  double z = 0;

  // Requires a unit `axis`.
  static Quat FromAxisAngle(const Vec3& axis, double radians);
  static Quat FromYaw(double radians) { return FromAxisAngle({0, 0, 1}, radians); }
  // Rolls about X, then pitches about Y, then yaws about Z. In radians.
  static Quat FromYawPitchRoll(double yaw, double pitch, double roll);

  bool operator==(const Quat&) const = default;
  void Persist(Archive& archive) {
    archive.Field("w", w).Field("x", x).Field("y", y).Field("z", z);
  }
};

// Applies `b` first, and then `a`.
constexpr Quat operator*(const Quat& a, const Quat& b) {
  return {
      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}
constexpr Quat Inverse(const Quat& q) { return {q.w, -q.x, -q.y, -q.z}; }
constexpr Vec3 Rotate(const Quat& q, const Vec3& v) {
  const Vec3 axis = {q.x, q.y, q.z};
  const Vec3 twice = Cross(axis, v) * 2;
  return v + twice * q.w + Cross(axis, twice);
}

// Transforms from a local frame to its parent's: rotates, and then translates.
struct Pose {
  Vec3 position;
  Quat rotation;

  bool operator==(const Pose&) const = default;
  void Persist(Archive& archive) {
    archive.Field("position", position).Field("rotation", rotation);
  }
};

// True if the position is finite and the quaternion has unit length.
bool IsRigid(const Pose& pose);

constexpr Vec3 ToWorld(const Pose& pose, const Vec3& local) {
  return pose.position + Rotate(pose.rotation, local);
}
constexpr Vec3 ToLocal(const Pose& pose, const Vec3& world) {
  return Rotate(Inverse(pose.rotation), world - pose.position);
}
// The pose of `child`, which is given in the frame of `parent`.
constexpr Pose operator*(const Pose& parent, const Pose& child) {
  return {ToWorld(parent, child.position), parent.rotation * child.rotation};
}
constexpr Pose Inverse(const Pose& pose) { return {ToLocal(pose, {}), Inverse(pose.rotation)}; }

// The new heading, in radians, of a character whose platform has moved between two poses.
double CarriedHeading(double heading, const Pose& from, const Pose& to);

}  // namespace foothold

#endif  // FOOTHOLD_GEOMETRY_POSE_H_
