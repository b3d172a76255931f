// A character's capsule against one solid. The capsule is its vertical axis, thickened.
#include <algorithm>
#include <cmath>
#include <optional>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "runtime/geometry/first_touch.h"
#include "runtime/geometry/segment_distance.h"
#include "runtime/geometry/solid.h"

namespace foothold {
namespace {

// An upright box or cylinder is a flat figure with a height. This adds the height to the answer for
// the figure. Against a parallel segment, it is as tall as the two together.
[[gnu::always_inline]] inline Separation Extruded(double flat_distance, Vec2 flat_normal,
                                                  Vec2 flat_point, double half_height,
                                                  const Segment& axis) {
  const Vec3& middle = axis.middle;
  const double above = std::abs(middle.z) - half_height - axis.half_length;
  const double up = std::copysign(1.0, middle.z);
  const Vec3 on_side = WithZ(flat_point, std::clamp(middle.z, -half_height, half_height));
  if (flat_distance > 0 && above > 0) {
    const double distance = Length(Vec2{flat_distance, above});
    return {distance, WithZ(flat_normal * flat_distance, above * up) / distance, on_side};
  }
  if (flat_distance > above) return {flat_distance, WithZ(flat_normal, 0), on_side};
  return {above, {0, 0, up}, WithZ(middle.xy(), half_height * up)};
}

[[gnu::always_inline]] inline Separation FromUprightBox(const Vec3& half, const Segment& axis) {
  const Vec2 p = axis.middle.xy();
  const Vec2 beyond = {std::abs(p.x) - half.x, std::abs(p.y) - half.y};
  const Vec2 corner = {std::copysign(half.x, p.x), std::copysign(half.y, p.y)};
  if (beyond.x > 0 && beyond.y > 0) {
    const double distance = Length(beyond);
    return Extruded(distance, (p - corner) / distance, corner, half.z, axis);
  }
  return beyond.x > beyond.y
             ? Extruded(beyond.x, {std::copysign(1.0, p.x), 0}, {corner.x, p.y}, half.z, axis)
             : Extruded(beyond.y, {0, std::copysign(1.0, p.y)}, {p.x, corner.y}, half.z, axis);
}

Separation FromUprightCylinder(const Vec3& half, const Segment& axis) {
  const double radial = Length(axis.middle.xy());
  const Vec2 outward = radial > 0 ? axis.middle.xy() / radial : Vec2{1, 0};
  return Extruded(radial - half.x, outward, outward * half.x, half.z, axis);
}

Separation FromCapsule(const Vec3& half, const Segment& axis) {
  const auto on_axis = [&](double offset) {
    return axis.At(std::clamp(offset, -axis.half_length, axis.half_length));
  };
  const auto core_near = [&](const Vec3& p) {
    return Vec3{0, 0, std::clamp(p.z, -half.z, half.z)};
  };
  // Starts where the two lines are nearest, and clamps to each segment in turn.
  const Vec2 lean = axis.direction.xy();
  const double crossing = lean == Vec2{} ? 0 : -Dot(axis.middle.xy(), lean) / Dot(lean, lean);
  const Vec3 core = core_near(on_axis(crossing));
  const Vec3 between = on_axis(Dot(core - axis.middle, axis.direction)) - core;

  const double distance = Length(between);
  const Vec2 across = lean == Vec2{} ? Vec2{1, 0} : Normalized(Vec2{-lean.y, lean.x});
  const Vec3 normal = distance > 1e-12 ? between / distance : WithZ(across, 0);
  return {distance - half.x, normal, core + normal * half.x};
}

Separation FromAxis(const Solid& solid, const Segment& axis) {
  if (solid.kind == Solid::Kind::kCapsule) return FromCapsule(solid.half, axis);
  if (solid.kind == Solid::Kind::kCylinder && solid.upright) {
    return FromUprightCylinder(solid.half, axis);
  }
  const std::optional<Separation> gap = GapBetween(solid, axis);
  return gap ? *gap : ShortestExit(solid, axis);
}

// Inlined, so that a sweep's steps keep their numbers in registers.
[[gnu::always_inline]] inline Separation SeparationOf(const Solid& solid, const Capsule& capsule) {
  if (solid.kind == Solid::Kind::kGround) {
    return {capsule.feet.z - solid.centre.z, {0, 0, 1}, WithZ(capsule.feet.xy(), solid.centre.z)};
  }
  const Segment axis = {solid.PointToLocal(capsule.feet + Vec3{0, 0, capsule.height / 2}),
                        {solid.x_axis.z, solid.y_axis.z, solid.z_axis.z},
                        std::max(0.0, capsule.height / 2 - capsule.radius)};
  const Separation local = solid.kind == Solid::Kind::kBox && solid.upright
                               ? FromUprightBox(solid.half, axis)
                               : FromAxis(solid, axis);
  return {local.distance - capsule.radius, solid.DirectionToWorld(local.normal),
          solid.PointToWorld(local.point)};
}

}  // namespace

Separation Separate(const Solid& solid, const Capsule& capsule) {
  return SeparationOf(solid, capsule);
}

std::optional<Hit> SweepAgainst(const Solid& solid, const Capsule& capsule, const Vec3& motion) {
  return FirstTouch(motion, [&](double fraction) {
    return SeparationOf(solid, {capsule.feet + motion * fraction, capsule.radius, capsule.height});
  });
}

}  // namespace foothold
