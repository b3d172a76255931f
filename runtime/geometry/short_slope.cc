#include "runtime/geometry/short_slope.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include "foothold/geometry/triangle_mesh.h"
#include "runtime/geometry/clipping.h"
#include "runtime/geometry/mesh_queries.h"

namespace foothold {
namespace {

constexpr double kTangentOf40Degrees = 0.839;
// In metres: the highest slope that is measured, and how far past an edge the next face is sought.
constexpr double kHighestShortSlope = 0.6;
constexpr double kPastEdge = 1e-3;
constexpr int kMostFaces = 12;

bool IsSteep(const Vec3& normal) { return Length(normal.xy()) > kTangentOf40Degrees * normal.z; }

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

// The height at which the slope through `point` ends, upward for a `sign` of 1 and downward for -1.
// It is infinite if the slope goes on too far from the height `other_end`, or ends at a wall or in
// the air.
double EndOfSlope(const Solid& solid, uint32_t triangle, Vec3 point, Vec2 uphill, double sign,
                  double other_end) {
  constexpr double kAgainstTheSlope = 0.02;
  const Vec2 way = uphill * sign;
  for (int face = 0; face < kMostFaces; ++face) {
    const Vec3 exit = ExitFrom(WorldCorners(solid, triangle), point.xy(), way);
    if (sign > 0 && !(exit.z - other_end < kHighestShortSlope)) break;
    // A slope may run on under the floor at its foot.
    const double from = sign > 0 ? exit.z + kHighestShortSlope : point.z + kAgainstTheSlope;
    const double to = sign > 0 ? exit.z - kAgainstTheSlope : other_end - kHighestShortSlope;
    const Vec3 down = {0, 0, to - from};
    if (!(down.z < 0)) break;
    const std::optional<Hit> next =
        RaycastAgainstMesh(solid, WithZ(exit.xy() + way * kPastEdge, from), down, {{}, down});
    if (!next) break;
    point = next->point;
    if (!IsSteep(next->normal)) return sign > 0 ? std::max(exit.z, point.z) : point.z;
    if (Dot(next->normal.xy(), uphill) > 0) return sign * std::max(sign * exit.z, sign * point.z);
    triangle = static_cast<uint32_t>(next->triangle);
  }
  return sign * kInfinity;
}

// A slope that is short at one place, as at the corner of a leaning slab, may rise higher beside
// it, and a body is wide enough to meet that. The next riser of a stair is no part of it.
double HighestBeside(const Solid& solid, const Vec3& point, Vec2 uphill) {
  constexpr Vec3 kReach = {0.4, 0.4, kHighestShortSlope};
  constexpr double kOffPlane = 0.08;
  const Aabb near = {point - kReach, point + kReach};
  double highest = point.z;
  ForTrianglesNear(solid, near, [&](uint32_t triangle) {
    const auto [a, b, c] = WorldCorners(solid, triangle);
    Vec3 normal = Normalized(Cross(b - a, c - a));
    if (normal.z < 0) normal = -normal;
    if (!IsSteep(normal) || Dot(normal.xy(), uphill) > -Length(normal.xy()) / 2 ||
        std::abs(Dot(point - a, normal)) > kOffPlane)
      return;
    ClippedTriangle part = {{a, b, c}, 3};
    ClipTo({near.min.xy(), near.max.xy()}, part);
    if (part.size == 0) return;
    const auto [low, high] = std::ranges::minmax(part.points(), {}, &Vec3::z);
    if (low.z < near.max.z) highest = std::max(highest, high.z);
  });
  return highest;
}

}  // namespace

void MeasureShortSlope(const Solid& solid, uint32_t triangle, Vec2 place, SolidSpan& span) {
  if (Length(span.top_gradient) <= kTangentOf40Degrees) return;
  const Vec2 uphill = Normalized(span.top_gradient);
  const std::array<Vec3, 3> corners = WorldCorners(solid, triangle);
  const Vec3& corner = corners[0];
  const Vec3 point = WithZ(place, corner.z + Dot(span.top_gradient, place - corner.xy()));
  const double foot = ExitFrom(corners, place, -uphill).z;
  span.peak = std::max(span.top, EndOfSlope(solid, triangle, point, uphill, 1, foot));
  if (span.peak == kInfinity) return;
  span.peak = std::max(span.peak, HighestBeside(solid, point, uphill));
  span.base = EndOfSlope(solid, triangle, point, uphill, -1, span.peak);
}

}  // namespace foothold
