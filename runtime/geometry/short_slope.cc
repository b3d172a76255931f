#include "runtime/geometry/short_slope.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include "foothold/geometry/triangle_mesh.h"
#include "runtime/geometry/mesh_queries.h"

namespace foothold {
namespace {

constexpr double kTangentOf30Degrees = 0.57735;
// In metres: the highest slope that is measured, and how far past an edge the next face is sought.
constexpr double kHighestShortSlope = 1;
constexpr double kPastEdge = 1e-3;
constexpr int kMostFaces = 12;

std::array<Vec3, 3> WorldCorners(const Solid& solid, uint32_t triangle) {
  std::array<Vec3, 3> corners = solid.mesh->CornersOf(triangle);
  for (Vec3& corner : corners) corner = solid.PointToWorld(corner);
  return corners;
}

// Where a line from `place` along `way` leaves the triangle, seen from above.
Vec3 ExitFrom(const std::array<Vec3, 3>& corners, Vec2 place, Vec2 way) {
  const Vec3 normal = Cross(corners[1] - corners[0], corners[2] - corners[0]);
  double distance = kInfinity;
  for (int i = 0; i < 3; ++i) {
    const Vec2 edge = (corners[(i + 1) % 3] - corners[i]).xy() * std::copysign(1.0, normal.z);
    if (const double pace = -Cross(edge, way); pace > 0)
      distance = std::min(distance, Cross(edge, place - corners[i].xy()) / pace);
  }
  const Vec2 exit = place + way * distance;
  return WithZ(exit, corners[0].z - Dot(normal.xy(), exit - corners[0].xy()) / normal.z);
}

// The height at which the slope ends, upward for a `sign` of 1 and downward for -1. It is infinite
// if the slope goes on, or ends at a wall or in the air.
double EndOfSlope(const Solid& solid, uint32_t triangle, Vec2 place, Vec2 uphill, double sign) {
  constexpr double kAgainstTheSlope = 0.02;
  const Vec2 way = uphill * sign;
  double first = 0;
  for (int face = 0; face < kMostFaces; ++face) {
    const Vec3 exit = ExitFrom(WorldCorners(solid, triangle), place, way);
    if (face == 0) first = exit.z;
    if (!(std::abs(exit.z - first) < kHighestShortSlope)) break;
    place = exit.xy() + way * kPastEdge;
    const Vec3 origin = WithZ(place, exit.z + (sign > 0 ? kHighestShortSlope : kAgainstTheSlope));
    const Vec3 down = {0, 0, -kHighestShortSlope - kAgainstTheSlope};
    const std::optional<Hit> next = RaycastAgainstMesh(solid, origin, down, {{}, down});
    if (!next) break;
    const bool steep = Length(next->normal.xy()) > kTangentOf30Degrees * next->normal.z;
    if (!steep || Dot(next->normal.xy(), uphill) > 0)
      return sign * std::max(sign * exit.z, sign * next->point.z);
    triangle = static_cast<uint32_t>(next->triangle);
  }
  return sign * kInfinity;
}

}  // namespace

void MeasureShortSlope(const Solid& solid, uint32_t triangle, Vec2 place, SolidSpan& span) {
  if (Length(span.top_gradient) <= kTangentOf30Degrees) return;
  const Vec2 uphill = Normalized(span.top_gradient);
  const std::array<Vec3, 3> corners = WorldCorners(solid, triangle);
  // A long slope may still be a short one's worth above another shape, but is not worth the rays.
  if (ExitFrom(corners, place, uphill).z - ExitFrom(corners, place, -uphill).z > kHighestShortSlope)
    return;
  span.peak = std::max(span.top, EndOfSlope(solid, triangle, place, uphill, 1));
  if (span.peak < kInfinity) span.base = EndOfSlope(solid, triangle, place, uphill, -1);
}

}  // namespace foothold
