#include "runtime/geometry/facet.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "foothold/core/vec.h"
#include "runtime/geometry/first_touch.h"

namespace foothold {
namespace {

// Directions are parallel if the sine between them is less than this.
constexpr double kParallel = 1e-12;

// In metres. A mover leaves an overlap of half this alone, and a body that has sunk so far into one
// triangle must not be stopped by the edge of the next.
constexpr double kFlush = 2e-7;

}  // namespace

// Nothing if an edge is nearer than the face.
std::optional<Separation> Facet::GapFromFace(const Segment& axis) const {
  // The part of the axis that lies over the face.
  double low = -axis.half_length;
  double high = axis.half_length;
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 inward = Inward(edge);
    const double inside = Dot(axis.middle - corners_[edge], inward);
    const double pace = Dot(axis.direction, inward);
    if (pace > 0) low = std::max(low, -inside / pace);
    if (pace < 0) high = std::min(high, -inside / pace);
    if (low > high || (pace == 0 && inside < 0)) return std::nullopt;
  }
  const double height = HeightOf(axis.middle);
  const Vec3 normal = height < 0 ? -normal_ : normal_;
  const double rise = Dot(axis.direction, normal);
  const auto height_at = [&](double offset) { return std::abs(height) + rise * offset; };
  double nearest = std::copysign(axis.half_length, -rise);
  if (std::abs(rise) < kParallel) {
    nearest = std::clamp(0.0, low, high);
  } else if (const bool pierced = height_at(low) * height_at(high) <= 0;
             !pierced && (nearest < low || nearest > high || height_at(nearest) < 0)) {
    return std::nullopt;
  }
  const double over = std::clamp(nearest, low, high);
  return Separation{height_at(nearest), normal, axis.At(over) - normal * height_at(over)};
}

Separation Facet::GapFromEdges(const Segment& axis) const {
  const auto on_axis = [&](double offset) {
    return axis.At(std::clamp(offset, -axis.half_length, axis.half_length));
  };
  double least = kInfinity;
  Separation gap;
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3& from = corners_[edge];
    const Vec3 along = corners_[(edge + 1) % 3] - from;
    // Starts where the two lines are nearest, and clamps to each segment in turn.
    const Vec3 across = Cross(axis.direction, along);
    const bool parallel = LengthSquared(across) < kParallel * kParallel * LengthSquared(along);
    const double crossing =
        parallel ? 0 : Dot(Cross(from - axis.middle, along), across) / LengthSquared(across);
    const double share = Dot(on_axis(crossing) - from, along) / LengthSquared(along);
    const Vec3 point = from + along * std::clamp(share, 0.0, 1.0);
    const Vec3 between = on_axis(Dot(point - axis.middle, axis.direction)) - point;
    if (LengthSquared(between) >= least) continue;
    least = LengthSquared(between);
    gap = {0, between, point};
  }
  gap.distance = std::sqrt(least);
  gap.normal = gap.distance > 1e-12 ? gap.normal / gap.distance
                                    : normal_ * std::copysign(1.0, HeightOf(axis.middle));
  return gap;
}

Separation Facet::GapTo(const Segment& axis, double radius) const {
  const std::optional<Separation> from_face = GapFromFace(axis);
  Separation gap = from_face ? *from_face : GapFromEdges(axis);
  gap.distance -= radius;
  return gap;
}

std::optional<Hit> Facet::Sweep(const Segment& axis, double radius, const Vec3& motion) const {
  // Most triangles near a body are its floor, whose plane it stays out of.
  const double height = HeightOf(axis.middle);
  const double clear =
      std::abs(height) - radius - axis.half_length * std::abs(Dot(axis.direction, normal_));
  const double closing = -Dot(motion, normal_) * std::copysign(1.0, height);
  if (clear > -kFlush && std::min(clear, 0.0) - (clear - closing) < kTouchDepth / 2)
    return std::nullopt;
  return FirstTouch(motion, [&](double fraction) {
    return GapTo({axis.middle + motion * fraction, axis.direction, axis.half_length}, radius);
  });
}

std::optional<Hit> Facet::Raycast(const Vec3& origin, const Vec3& motion, const Vec3& up) const {
  const double pace = Dot(motion, normal_);
  if (pace * pace <= kParallel * kParallel * LengthSquared(motion)) return std::nullopt;
  const Vec3 normal = pace > 0 ? -normal_ : normal_;
  double fraction = -HeightOf(origin) / pace;
  if (std::abs(HeightOf(origin)) <= kFlush) {
    const double upward = Dot(normal, up);
    if (std::abs(upward) < kParallel ? pace > 0 : upward < 0) return std::nullopt;
    fraction = std::max(fraction, 0.0);
  }
  if (fraction < 0 || fraction > 1) return std::nullopt;
  const Vec3 point = origin + motion * fraction;
  // Neighbours overlap by a touch, so that rounding opens no gap between them.
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 inward = Inward(edge);
    const double inside = Dot(point - corners_[edge], inward);
    if (inside < 0 && inside * inside > kTouchDepth * kTouchDepth * LengthSquared(inward))
      return std::nullopt;
  }
  return Hit{fraction, point, normal};
}

}  // namespace foothold
