// Slow, obvious geometry, which shares nothing with the routines that it checks.
#ifndef FOOTHOLD_SIM_AUDIT_PLAIN_DISTANCE_H_
#define FOOTHOLD_SIM_AUDIT_PLAIN_DISTANCE_H_

#include <algorithm>
#include <cmath>
#include <variant>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/convex_hull.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"

namespace foothold::reference {

// The least value of a convex function, by ternary search.
template <typename Function>
double Least(double low, double high, const Function& function, int rounds = 60) {
  for (int round = 0; round < rounds; ++round) {
    const double third = (high - low) / 3;
    if (function(low + third) < function(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return function((low + high) / 2);
}

inline double ToSegment(const Vec3& p, const Vec3& a, const Vec3& b) {
  if (a == b) return Distance(p, a);
  return Distance(p, Lerp(a, b, std::clamp(Dot(p - a, b - a) / LengthSquared(b - a), 0.0, 1.0)));
}

inline double ToTriangle(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = Normalized(Cross(b - a, c - a));
  const bool over = Dot(Cross(b - a, p - a), normal) >= 0 &&
                    Dot(Cross(c - b, p - b), normal) >= 0 && Dot(Cross(a - c, p - c), normal) >= 0;
  return over ? std::abs(Dot(p - a, normal))
              : std::min({ToSegment(p, a, b), ToSegment(p, b, c), ToSegment(p, c, a)});
}

// Signed distances from a point, in the shape's frame.
inline double ToShape(const Vec3& p, const GroundShape& /*ground*/) { return p.z; }
inline double ToShape(const Vec3& p, const SphereShape& sphere) {
  return Length(p) - sphere.radius;
}
inline double ToShape(const Vec3& p, const CapsuleShape& capsule) {
  return ToSegment(p, {0, 0, -capsule.half_length}, {0, 0, capsule.half_length}) - capsule.radius;
}
inline double ToShape(const Vec3& p, const BoxShape& box) {
  const Vec3 out = Max(p, -p) - box.half_extents;
  return Length(Max(out, {})) + std::min(0.0, std::max({out.x, out.y, out.z}));
}
inline double ToShape(const Vec3& p, const CylinderShape& cylinder) {
  return ToShape({Length(p.xy()), 0, p.z}, BoxShape{{cylinder.radius, 1e9, cylinder.half_height}});
}
// A hull of three vertices stands for one triangle of a mesh. It is a hair thick, so that a line
// through it has a point inside.
inline bool IsTriangle(const HullShape& shape) { return shape.hull->vertices.size() == 3; }
inline double ToShape(const Vec3& p, const HullShape& shape) {
  if (const auto& corners = shape.hull->vertices; IsTriangle(shape))
    return ToTriangle(p, corners[0], corners[1], corners[2]) - 1e-8;
  double highest = -kInfinity;
  double nearest = kInfinity;
  for (const ConvexHull::Face& face : shape.hull->faces) {
    const Vec3& a = shape.hull->vertices[face.corners[0]];
    const Vec3& b = shape.hull->vertices[face.corners[1]];
    const Vec3& c = shape.hull->vertices[face.corners[2]];
    const double height = Dot(p - a, Normalized(Cross(b - a, c - a)));
    highest = std::max(highest, height);
    if (height > 0) nearest = std::min(nearest, ToTriangle(p, a, b, c));
  }
  return highest <= 0 ? highest : nearest;
}
inline double ToShape(const Vec3& p, const MeshShape& shape) {
  const auto vertices = shape.mesh->vertices();
  double nearest = kInfinity;
  for (const auto& [a, b, c] : shape.mesh->triangles())
    nearest = std::min(nearest, ToTriangle(p, vertices[a], vertices[b], vertices[c]));
  return nearest;
}

inline double PointDistance(const PosedShape& posed, const Vec3& point) {
  return std::visit([&](const auto& shape) { return ToShape(ToLocal(posed.pose, point), shape); },
                    posed.shape);
}

}  // namespace foothold::reference

#endif  // FOOTHOLD_SIM_AUDIT_PLAIN_DISTANCE_H_
