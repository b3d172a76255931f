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

// Halfway between the line's two ends on its triangle.
Vec2 MiddleOf(const SlopeLine& line, std::array<Vec3, 3> corners, Vec2 uphill) {
  const auto aside = [&](const Vec3& corner) { return Cross(uphill, corner.xy()); };
  std::ranges::sort(corners, {}, aside);
  const auto& [first, second, last] = corners;
  const double share = (line.strip + 0.5) / line.strips;
  const double bend = (aside(second) - aside(first)) / (aside(last) - aside(first));
  const Vec3 other_end = share < bend ? Lerp(first, second, share / bend)
                                      : Lerp(second, last, (share - bend) / (1 - bend));
  return (Lerp(first, last, share) + other_end).xy() / 2;
}

}  // namespace

SlopeLine SlopeLineAt(uint32_t triangle, const std::array<Vec2, 3>& corners, Vec2 uphill,
                      Vec2 place) {
  constexpr double kWidestStrip = 0.125;  // In metres.
  constexpr double kMostStrips = 1e9;
  const auto [least, most] = std::minmax(
      {Cross(uphill, corners[0]), Cross(uphill, corners[1]), Cross(uphill, corners[2])});
  if (most - least <= kWidestStrip) return {triangle};
  const auto strips =
      static_cast<uint32_t>(std::min((most - least) / kWidestStrip, kMostStrips)) + 1;
  const double strip = (Cross(uphill, place) - least) / (most - least) * strips;
  return {triangle, static_cast<uint32_t>(std::clamp(strip, 0.0, strips - 1.0)), strips};
}

SlopeEnds MeasureShortSlope(const Solid& solid, const SlopeLine& line) {
  const std::array<Vec3, 3> corners = WorldCorners(solid, line.triangle);
  const Vec3& corner = corners[0];
  const Vec3 normal = Cross(corners[1] - corner, corners[2] - corner);
  const Vec2 gradient = -normal.xy() / normal.z;
  const Vec2 uphill = Normalized(gradient);
  const Vec2 place = MiddleOf(line, corners, uphill);
  const Vec3 point = WithZ(place, corner.z + Dot(gradient, place - corner.xy()));
  const double foot = ExitFrom(corners, place, -uphill).z;
  const double crest = EndOfSlope(solid, line.triangle, point, uphill, 1, foot);
  if (!(crest < kInfinity)) return {};
  const double peak = std::max(crest, HighestBeside(solid, point, uphill));
  return {EndOfSlope(solid, line.triangle, point, uphill, -1, peak), peak};
}

}  // namespace foothold
