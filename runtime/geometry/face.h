#ifndef FOOTHOLD_RUNTIME_GEOMETRY_FACE_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_FACE_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "foothold/core/vec.h"
#include "foothold/geometry/triangle_mesh.h"
#include "runtime/geometry/solid.h"

namespace foothold {

// One triangle of a posed mesh, as it is seen from above.
struct Face {
  // In metres: the thickness behind a wall, and how near to an area a face may count in it.
  static constexpr double kWallThickness = 3e-4;
  static constexpr double kReach = 2 * kWallThickness;

  Face(const Solid& solid, uint32_t index)
      : triangle(index), corners(solid.mesh->CornersOf(index)) {
    // A face is vertical if its unit normal rises less than this.
    constexpr double kWallRise = 0.01;
    for (Vec3& corner : corners) corner = solid.DirectionToWorld(corner);
    auto& [a, b, c] = corners;
    bounds = {Min(a, Min(b, c)), Max(a, Max(b, c))};
    const Vec3 normal = Cross(b - a, c - a);
    wall = normal.z * normal.z < kWallRise * kWallRise * LengthSquared(normal);
    if (wall) {
      front = Normalized(normal).xy() * kWallThickness;
      return;
    }
    if (normal.z < 0) std::swap(b, c);
    gradient = Vec2{} - normal.xy() / normal.z;
    slope = Length(gradient);
  }

  // False if it is farther than kReach from the rectangle with that middle and those half sides.
  bool IsNear(Vec2 middle, Vec2 half) const {
    half += Vec2{kReach, kReach};
    if (bounds.min.x > middle.x + half.x || bounds.max.x < middle.x - half.x ||
        bounds.min.y > middle.y + half.y || bounds.max.y < middle.y - half.y)
      return false;
    const auto is_separated_by = [&](const Vec3& from, const Vec3& to, const Vec3& third) {
      const Vec2 edge = (to - from).xy();
      const double near = Cross(from.xy() - middle, edge);
      const double far = Cross(third.xy() - middle, edge);
      const double reach = std::abs(edge.y) * half.x + std::abs(edge.x) * half.y;
      return std::min(near, far) > reach || std::max(near, far) < -reach;
    };
    const auto& [a, b, c] = corners;
    return !is_separated_by(a, b, c) && !is_separated_by(b, c, a) && !is_separated_by(c, a, b);
  }

  uint32_t triangle;
  bool wall;
  // Places are from the solid's centre, along the world's axes.
  std::array<Vec3, 3> corners;  // Anticlockwise, unless it is a wall.
  Aabb bounds;
  Vec2 gradient;  // Zero for a wall, whose top counts as level.
  double slope = 0;
  Vec2 front;  // A wall's normal, as long as the wall is thick.
};

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_FACE_H_
