#include "runtime/geometry/segment_distance.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "foothold/core/math.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/convex_hull.h"
#include "runtime/geometry/golden_section.h"
#include "runtime/geometry/solid.h"

namespace foothold {
namespace {

// Across a smaller gap, the direction between the nearest points is mostly rounding.
constexpr double kLeastGap = 1e-8;

Vec3 NearestPoint(const Solid& solid, const Vec3& point) {
  const Vec3 in_box = Max(-solid.half, Min(point, solid.half));
  if (solid.kind == Solid::Kind::kBox) return in_box;
  const double radial = Length(point.xy());
  return WithZ(radial > solid.half.x ? point.xy() * (solid.half.x / radial) : point.xy(), in_box.z);
}

// Where the segment is nearest to a box or cylinder. The squared distance is convex along it, so
// this brackets the zero of its slope.
double NearestOffset(const Solid& solid, const Segment& segment) {
  const auto slope = [&](double offset) {
    const Vec3 point = segment.At(offset);
    return Dot(point - NearestPoint(solid, point), segment.direction);
  };
  double low = -segment.half_length;
  double high = segment.half_length;
  double at_low = slope(low);
  if (at_low >= 0) return low;
  double at_high = slope(high);
  if (at_high <= 0) return high;

  const auto narrow = [&](double offset) {
    if (!(offset > low && offset < high)) return;
    const double here = slope(offset);
    (here < 0 ? low : high) = offset;
    (here < 0 ? at_low : at_high) = here;
  };
  if (solid.kind == Solid::Kind::kBox) {
    // The slope is linear between the places where the segment crosses the planes of the faces.
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      if (segment.direction.*axis == 0) continue;
      narrow((solid.half.*axis - segment.middle.*axis) / segment.direction.*axis);
      narrow((-(solid.half.*axis) - segment.middle.*axis) / segment.direction.*axis);
    }
  } else {
    constexpr int kHalvings = 36;
    for (int round = 0; round < kHalvings; ++round) narrow((low + high) / 2);
  }
  return low + (high - low) * (at_low / (at_low - at_high));
}

// A point of the hull, and the vector to it from a point of the segment.
struct GapVector {
  Vec3 on_hull;
  Vec3 span;
};

// The corners of a point, edge or triangle of gap vectors, and the shortest gap vector in it.
struct Simplex {
  std::array<GapVector, 3> corners;
  size_t size = 0;
  GapVector shortest;
};

GapVector Blend(const GapVector& origin, const GapVector& a, double share_a, const GapVector& b,
                double share_b) {
  const auto blend = [&](auto part) {
    return origin.*part + (a.*part - origin.*part) * share_a + (b.*part - origin.*part) * share_b;
  };
  return {blend(&GapVector::on_hull), blend(&GapVector::span)};
}

// The best of the simplices that join `added` to corners of `old`.
Simplex Extended(const Simplex& old, const GapVector& added) {
  Simplex best = {{added}, 1, added};
  const auto offer = [&best](const Simplex& other) {
    if (LengthSquared(other.shortest.span) < LengthSquared(best.shortest.span)) best = other;
  };
  for (size_t i = 0; i < old.size; ++i) {
    const GapVector& a = old.corners[i];
    const Vec3 u = a.span - added.span;
    if (const double along = -Dot(added.span, u); along > 0 && along < Dot(u, u)) {
      offer({{added, a}, 2, Blend(added, a, along / Dot(u, u), a, 0)});
    }
    for (size_t j = 0; j < i; ++j) {
      const GapVector& b = old.corners[j];
      const Vec3 v = b.span - added.span;
      const Vec3 normal = Cross(u, v);
      const double area = LengthSquared(normal);
      const double share_a = Dot(Cross(v, added.span), normal);
      const double share_b = Dot(Cross(added.span, u), normal);
      if (share_a > 0 && share_b > 0 && share_a + share_b < area) {
        offer({{added, a, b}, 3, Blend(added, a, share_a / area, b, share_b / area)});
      }
    }
  }
  return best;
}

// The Gilbert-Johnson-Keerthi search.
std::optional<Separation> GapToHull(const Solid& solid, const Segment& segment) {
  const auto farthest = [&](const Vec3& direction) {
    const Vec3 on_hull = solid.Support(direction);
    const double end = std::copysign(segment.half_length, -Dot(direction, segment.direction));
    return GapVector{on_hull, on_hull - segment.At(end)};
  };
  Simplex simplex = Extended({}, farthest(segment.middle));
  for (;;) {
    const double length = Length(simplex.shortest.span);
    if (length < kLeastGap) return std::nullopt;
    const Vec3 normal = -simplex.shortest.span / length;
    const GapVector added = farthest(normal);
    const double proven_gap = -Dot(added.span, normal);
    const Simplex next = Extended(simplex, added);
    if (length - proven_gap < 1e-13 || Length(next.shortest.span) >= length) {
      // A search that stalls with no gap proven has the segment inside the hull.
      if (proven_gap <= 0) return std::nullopt;
      return Separation{length, normal, simplex.shortest.on_hull};
    }
    simplex = next;
  }
}

// A unit vector at right angles to `v`, which must not be zero.
Vec3 Perpendicular(const Vec3& v) {
  return Normalized(Cross(v, std::abs(v.x) < std::abs(v.z) ? Vec3{1, 0, 0} : Vec3{0, 0, 1}));
}

// Finds the best of the directions in which a segment might leave a solid.
class ExitSearch {
 public:
  ExitSearch(const Solid& solid, const Segment& segment) : solid_(solid), segment_(segment) {}

  double DepthAlong(const Vec3& normal) const {
    return Dot(solid_.Support(normal) - Trailing(normal), normal);
  }

  void TryBothWays(const Vec3& direction) {
    if (LengthSquared(direction) < 1e-24) return;
    const Vec3 unit = Normalized(direction);
    for (const Vec3& normal : {unit, -unit}) {
      const double depth = DepthAlong(normal);
      if (-depth > best_.distance) best_ = {-depth, normal, Trailing(normal) + normal * depth};
    }
  }

  // The directions square to the segment, in which it could slip past a cylinder's rim.
  void TrySideways() {
    constexpr int kSamples = 64;
    constexpr double kStep = 2 * kPi / kSamples;
    const Vec3 u = Perpendicular(segment_.direction);
    const Vec3 v = Cross(segment_.direction, u);
    const auto toward = [&](double angle) { return u * Cos(angle) + v * Sin(angle); };
    const auto depth = [&](double angle) { return DepthAlong(toward(angle)); };
    for (int sample = 0; sample < kSamples; ++sample) {
      const double angle = sample * kStep;
      if (depth(angle) <= std::min(depth(angle - kStep), depth(angle + kStep))) {
        TryBothWays(toward(ArgMin(angle - kStep, angle + kStep, depth)));
      }
    }
  }

  const Separation& best() const { return best_; }

 private:
  // The end of the segment that is last to leave.
  Vec3 Trailing(const Vec3& normal) const {
    return segment_.At(std::copysign(segment_.half_length, -Dot(normal, segment_.direction)));
  }

  const Solid& solid_;
  const Segment& segment_;
  Separation best_ = {-kInfinity};
};

}  // namespace

std::optional<Separation> GapBetween(const Solid& solid, const Segment& segment) {
  if (solid.kind == Solid::Kind::kHull) return GapToHull(solid, segment);
  const Vec3 on_segment = segment.At(NearestOffset(solid, segment));
  const Vec3 on_solid = NearestPoint(solid, on_segment);
  const double gap = Distance(on_solid, on_segment);
  if (gap < kLeastGap) return std::nullopt;
  return Separation{gap, (on_segment - on_solid) / gap, on_solid};
}

// The way out is square to a face of the solid, or to both the segment and an edge.
Separation ShortestExit(const Solid& solid, const Segment& segment) {
  ExitSearch search(solid, segment);
  const auto try_axis = [&](const Vec3& axis) {
    search.TryBothWays(axis);
    search.TryBothWays(Cross(axis, segment.direction));
  };
  if (solid.kind == Solid::Kind::kBox) {
    for (const Vec3& axis : {Vec3{0, 0, 1}, Vec3{1, 0, 0}, Vec3{0, 1, 0}}) try_axis(axis);
  } else if (solid.kind == Solid::Kind::kCylinder) {
    try_axis({0, 0, 1});
    search.TryBothWays(WithZ(segment.At(segment.half_length).xy(), 0));
    search.TryBothWays(WithZ(segment.At(-segment.half_length).xy(), 0));
    search.TrySideways();
  } else {
    const auto& vertices = solid.hull->vertices;
    for (const ConvexHull::Face& face : solid.hull->faces) {
      search.TryBothWays(face.normal);
      const auto [a, b, c] = face.corners;
      for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
        if (from < to) search.TryBothWays(Cross(vertices[to] - vertices[from], segment.direction));
      }
    }
  }
  return search.best();
}

}  // namespace foothold
