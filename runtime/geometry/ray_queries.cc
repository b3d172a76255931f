// A ray against one solid: the interval of the line that lies inside it, in the solid's frame.
#include <algorithm>
#include <cmath>
#include <optional>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/convex_hull.h"
#include "runtime/geometry/solid.h"

namespace foothold {
namespace {

// From where a ray enters a solid to where it leaves, as fractions of its motion.
struct RayInterval {
  bool empty() const { return enter > exit; }

  double enter = -kInfinity;
  double exit = kInfinity;
  Vec3 normal;  // Of the surface at `enter`.
};

constexpr RayInterval kNowhere = {kInfinity, -kInfinity};

RayInterval Intersect(const RayInterval& a, const RayInterval& b) {
  const RayInterval& later = b.enter > a.enter ? b : a;
  return {later.enter, std::min(a.exit, b.exit), later.normal};
}

// For two parts of one convex solid.
RayInterval Join(const RayInterval& a, const RayInterval& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  const RayInterval& earlier = b.enter < a.enter ? b : a;
  return {earlier.enter, std::max(a.exit, b.exit), earlier.normal};
}

RayInterval BehindPlane(const Vec3& normal, double offset, const Vec3& origin, const Vec3& motion) {
  const double height = Dot(normal, origin) - offset;
  const double closing = -Dot(normal, motion);
  if (closing > 0) return {height / closing, kInfinity, normal};
  if (closing < 0) return {-kInfinity, height / closing};
  return height > 0 ? kNowhere : RayInterval{};
}

RayInterval InSlab(double Vec3::* axis, const Vec3& half, const Vec3& origin, const Vec3& motion) {
  if (motion.*axis == 0) return std::abs(origin.*axis) > half.*axis ? kNowhere : RayInterval{};
  const double far_side = std::copysign(half.*axis, motion.*axis);
  RayInterval interval = {(-far_side - origin.*axis) / motion.*axis,
                          (far_side - origin.*axis) / motion.*axis};
  interval.normal.*axis = std::copysign(1.0, -far_side);
  return interval;
}

RayInterval InBall(double radius, const Vec3& origin, const Vec3& motion) {
  const double speed_squared = LengthSquared(motion);
  if (speed_squared == 0) return Length(origin) > radius ? kNowhere : RayInterval{};
  const double nearest = -Dot(origin, motion) / speed_squared;
  const double spare = radius * radius - LengthSquared(origin + motion * nearest);
  if (spare < 0) return kNowhere;
  const double half = std::sqrt(spare / speed_squared);
  return {nearest - half, nearest + half, Normalized(origin + motion * (nearest - half))};
}

RayInterval InCylinder(const Vec3& half, const Vec3& origin, const Vec3& motion) {
  return Intersect(InSlab(&Vec3::z, half, origin, motion),
                   InBall(half.x, WithZ(origin.xy(), 0), WithZ(motion.xy(), 0)));
}

RayInterval InBounded(const Solid& solid, const Vec3& origin, const Vec3& motion) {
  const Vec3& half = solid.half;
  if (solid.kind == Solid::Kind::kCylinder) return InCylinder(half, origin, motion);
  if (solid.kind == Solid::Kind::kCapsule) {
    const Vec3 cap = {0, 0, half.z};
    return Join(Join(InBall(half.x, origin - cap, motion), InBall(half.x, origin + cap, motion)),
                InCylinder(half, origin, motion));
  }
  RayInterval inside;
  for (const ConvexHull::Face& face : solid.hull->faces) {
    inside = Intersect(inside, BehindPlane(face.normal, face.offset, origin, motion));
    if (inside.empty()) break;
  }
  return inside;
}

// Three slabs, without their branches. A ray along a side divides 0 by 0, which narrows nothing.
std::optional<Hit> RaycastBox(const Solid& solid, const Vec3& origin, const Vec3& motion) {
  const Vec3 from = solid.PointToLocal(origin);
  const Vec3 way = solid.DirectionToLocal(motion);
  double enter = -kInfinity;
  double exit = kInfinity;
  const auto cross = [&](double Vec3::* axis) {
    const double far_side = std::copysign(solid.half.*axis, way.*axis);
    const double in = (-far_side - from.*axis) / way.*axis;
    enter = std::max(enter, in);
    exit = std::min(exit, (far_side - from.*axis) / way.*axis);
    return in;
  };
  const double z = cross(&Vec3::z);
  const double x = cross(&Vec3::x);
  cross(&Vec3::y);
  if (enter > std::min(exit, 1.0) || exit <= 0 || motion == Vec3{}) return std::nullopt;
  if (enter < 0) return Hit{0, origin, -Normalized(motion)};

  const auto by_z = static_cast<int>(z == enter);
  const int by_x = static_cast<int>(x == enter) & ~by_z;
  const auto against = [](double part, int used) {
    return std::copysign(static_cast<double>(used), -part) + 0.0;
  };
  const Vec3 normal = {against(way.x, by_x), against(way.y, 1 - by_x - by_z), against(way.z, by_z)};
  return Hit{enter, origin + motion * enter, solid.DirectionToWorld(normal)};
}

}  // namespace

std::optional<Hit> RaycastAgainst(const Solid& solid, const Vec3& origin, const Vec3& motion) {
  if (solid.kind == Solid::Kind::kBox) return RaycastBox(solid, origin, motion);
  const bool ground = solid.kind == Solid::Kind::kGround;
  const RayInterval inside =
      ground ? BehindPlane({0, 0, 1}, solid.centre.z, origin, motion)
             : InBounded(solid, solid.PointToLocal(origin), solid.DirectionToLocal(motion));
  if (inside.empty() || inside.enter > 1 || inside.exit <= 0 || motion == Vec3{})
    return std::nullopt;
  if (inside.enter < 0) return Hit{0, origin, -Normalized(motion)};
  return Hit{inside.enter, origin + motion * inside.enter,
             ground ? inside.normal : solid.DirectionToWorld(inside.normal)};
}

}  // namespace foothold
