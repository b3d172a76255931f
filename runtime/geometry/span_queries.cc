// The part of one solid that lies over a rectangle.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <utility>

#include "foothold/core/check.h"
#include "foothold/core/math.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/convex_hull.h"
#include "runtime/geometry/golden_section.h"
#include "runtime/geometry/solid.h"

namespace foothold {
namespace {

constexpr Aabb kNothing = {{kInfinity, kInfinity, kInfinity}, {-kInfinity, -kInfinity, -kInfinity}};

Vec2 Clamped(Vec2 point, const Rect& area) {
  return {std::clamp(point.x, area.min.x, area.max.x), std::clamp(point.y, area.min.y, area.max.y)};
}

Vec2 GradientOf(const Vec3& normal) { return Vec2{} - normal.xy() / std::max(normal.z, 1e-9); }

std::array<Vec2, 4> CornersOf(const Rect& area) {
  return {{area.min, {area.max.x, area.min.y}, area.max, {area.min.x, area.max.y}}};
}

// For an upright box or cylinder. `holds(local point)` says whether its outline holds a point.
template <typename Holds>
SolidSpan LevelSpan(const Solid& solid, const Rect& area, const Holds& holds) {
  const Aabb whole = solid.Bounds();
  const double top = solid.centre.z + solid.half.z;
  const auto is_covered = [&](Vec2 corner) {
    return holds(solid.PointToLocal(WithZ(corner, top)));
  };
  return {.bottom = solid.centre.z - solid.half.z,
          .top = top,
          .top_low = top,
          .partial = !std::ranges::all_of(CornersOf(area), is_covered),
          .extent = {Clamped(whole.min.xy(), area), Clamped(whole.max.xy(), area)},
          .peak = top};
}

// Fills in the rest of the span of a tilted or round solid, whose part over `area` is `part`. The
// solid is convex, so the corners and the middle of the area decide.
SolidSpan WithOutline(const Solid& solid, const Rect& area, const Aabb& part, SolidSpan span) {
  constexpr double kFlatEnough = 0.002;
  span.extent = {part.min.xy(), part.max.xy()};
  span.peak = solid.Bounds().max.z;
  const Vec2 half = (area.max - area.min) / 2;
  const double middle =
      span.top - std::abs(span.top_gradient.x) * half.x - std::abs(span.top_gradient.y) * half.y;
  const Vec3 through = {0, 0, part.max.z - part.min.z + 2};
  const auto [a, b, c, d] = CornersOf(area);
  for (const Vec2 place : {a, b, c, d, area.min + half}) {
    const auto top = RaycastAgainst(solid, WithZ(place, part.max.z + 1), -through);
    const double plane = middle + Dot(span.top_gradient, place - area.min - half);
    span.partial = !top || std::abs(top->point.z - plane) > kFlatEnough;
    if (span.partial) break;
    const auto bottom = RaycastAgainst(solid, WithZ(place, part.min.z - 1), through);
    span.bottom_high = std::max(span.bottom_high, (bottom ? bottom : top)->point.z);
  }
  return span;
}

// True unless a side of the rectangle or of the upright box separates the two.
bool FootprintMeets(const Solid& box, const Rect& area) {
  const Vec2 half = (area.max - area.min) / 2;
  const Vec2 offset = box.centre.xy() - (area.min + half);
  const auto meets_along = [&](Vec2 axis) {
    return std::abs(Dot(offset, axis)) < half.x * std::abs(axis.x) + half.y * std::abs(axis.y) +
                                             box.half.x * std::abs(Dot(box.x_axis.xy(), axis)) +
                                             box.half.y * std::abs(Dot(box.y_axis.xy(), axis));
  };
  return meets_along({1, 0}) && meets_along({0, 1}) && meets_along(box.x_axis.xy()) &&
         meets_along(box.y_axis.xy());
}

// A convex polygon in the world's frame.
class Polygon {
 public:
  Polygon(const Solid& solid, std::initializer_list<Vec3> local_corners) {
    for (const Vec3& corner : local_corners) corners_[size_++] = solid.PointToWorld(corner);
  }

  // The bounds of its part over `area`.
  Aabb BoundsOver(const Rect& area) const {
    Aabb whole = kNothing;
    for (size_t i = 0; i < size_; ++i) whole = Union(whole, {corners_[i], corners_[i]});
    if (!BoxesMeet(whole, {WithZ(area.min, -kInfinity), WithZ(area.max, kInfinity)}))
      return kNothing;
    Polygon part = *this;
    part.Keep({1, 0}, area.min.x);
    part.Keep({0, 1}, area.min.y);
    part.Keep({-1, 0}, -area.max.x);
    part.Keep({0, -1}, -area.max.y);
    Aabb bounds = kNothing;
    for (size_t i = 0; i < part.size_; ++i)
      bounds = Union(bounds, {part.corners_[i], part.corners_[i]});
    return bounds;
  }

 private:
  void Keep(Vec2 direction, double least) {
    const auto old = corners_;
    const size_t old_size = std::exchange(size_, 0);
    for (size_t i = 0; i < old_size && size_ + 2 <= corners_.size(); ++i) {
      const Vec3& from = old[i];
      const Vec3& to = old[(i + 1) % old_size];
      const double a = Dot(from.xy(), direction) - least;
      const double b = Dot(to.xy(), direction) - least;
      if (a > 0) corners_[size_++] = from;
      if ((a > 0) != (b > 0)) corners_[size_++] = Lerp(from, to, a / (a - b));
    }
  }

  // Each cut adds a corner. The rest is room for what rounding may add.
  std::array<Vec3, 12> corners_;
  size_t size_ = 0;
};

// Calls visit(local normal, offset, polygon) for each face of a box or hull.
template <typename Visit>
void ForFaces(const Solid& solid, const Visit& visit) {
  if (solid.kind == Solid::Kind::kHull) {
    const auto& vertices = solid.hull->vertices;
    for (const ConvexHull::Face& face : solid.hull->faces) {
      const auto [a, b, c] = face.corners;
      visit(face.normal, face.offset, Polygon(solid, {vertices[a], vertices[b], vertices[c]}));
    }
    return;
  }
  const std::array<Vec3, 3> arms = {
      {{solid.half.x, 0, 0}, {0, solid.half.y, 0}, {0, 0, solid.half.z}}};
  for (size_t i = 0; i < 3; ++i) {
    const Vec3& u = arms[(i + 1) % 3];
    const Vec3& v = arms[(i + 2) % 3];
    for (const Vec3& arm : {arms[i], -arms[i]}) {
      visit(Normalized(arm), Length(arm),
            Polygon(solid, {arm + u + v, arm + u - v, arm - u - v, arm - u + v}));
    }
  }
}

std::optional<SolidSpan> PolyhedronSpan(const Solid& solid, const Rect& area) {
  Aabb part = kNothing;
  ForFaces(solid, [&](const Vec3&, double, const Polygon& face) {
    part = Union(part, face.BoundsOver(area));
  });
  if (part == kNothing) return std::nullopt;

  // Of the planes that face up, the lowest at a place is the surface there.
  const Vec3 middle = solid.PointToLocal((part.min + part.max) / 2);
  const Vec3 up = solid.DirectionToLocal({0, 0, 1});
  double lowest = kInfinity;
  Vec3 top_normal;
  ForFaces(solid, [&](const Vec3& normal, double offset, const Polygon&) {
    if (Dot(normal, up) < 1e-9) return;
    if (const double height = (offset - Dot(normal, middle)) / Dot(normal, up); height < lowest) {
      lowest = height;
      top_normal = normal;
    }
  });

  // The triangles of one face of a mesh differ by the rounding of its single-precision corners.
  SolidSpan span = {part.min.z, part.max.z, GradientOf(solid.DirectionToWorld(top_normal)),
                    part.max.z};
  ForFaces(solid, [&](const Vec3& normal, double, const Polygon& face) {
    if (Distance(normal, top_normal) < 1e-4)
      span.top_low = std::min(span.top_low, face.BoundsOver(area).min.z);
  });
  return WithOutline(solid, area, part, span);
}

// Bounds for a cylinder's part over `area`, from a prism that is at most 0.12% wider.
Aabb CylinderPart(const Solid& solid, const Rect& area) {
  constexpr int kSides = 64;
  constexpr double kHalfSide = kPi / kSides;
  // Flats face up, down and to both sides, so those extremes are exact.
  const Vec2 u = Normalized(solid.DirectionToLocal({0, 0, 1}).xy());
  const Vec2 v = {-u.y, u.x};
  static const std::array<Vec2, kSides> kCorners = [] {
    std::array<Vec2, kSides> corners;
    for (int side = 0; side < kSides; ++side) {
      const double angle = (2 * side + 1) * kHalfSide;
      corners[side] = Vec2{Cos(angle), Sin(angle)} / Cos(kHalfSide);
    }
    return corners;
  }();
  const auto corner = [&](int side) {
    return WithZ((u * kCorners[side].x + v * kCorners[side].y) * solid.half.x, 0);
  };
  const Vec3 end = {0, 0, solid.half.z};
  Aabb part = kNothing;
  Vec3 a = corner(kSides - 1);
  for (int side = 0; side < kSides; ++side) {
    const Vec3 b = corner(side);
    for (const Polygon& face :
         {Polygon(solid, {a + end, b + end, b - end, a - end}),
          Polygon(solid, {end, a + end, b + end}), Polygon(solid, {-end, a - end, b - end})}) {
      part = Union(part, face.BoundsOver(area));
    }
    a = b;
  }
  return part;
}

// Bounds for a capsule's part over `area`, exact in height. A capsule is a row of balls.
Aabb CapsulePart(const Solid& solid, const Rect& area) {
  const double radius = solid.half.x;
  const auto ball = [&](double offset) { return solid.centre + solid.z_axis * offset; };
  const auto gap = [&](double offset) {
    return Distance(ball(offset).xy(), Clamped(ball(offset).xy(), area));
  };
  const double nearest = ArgMin(-solid.half.z, solid.half.z, gap);
  if (gap(nearest) >= radius) return kNothing;

  const auto extreme = [&](double sign) {
    const auto reach = [&](double offset) {
      const double spare = radius * radius - gap(offset) * gap(offset);
      // A ball that misses the area scores worse than any other, and leads the search back.
      if (spare < 0) return sign * solid.centre.z - solid.half.z - std::abs(offset - nearest);
      return sign * ball(offset).z + std::sqrt(spare);
    };
    return sign * reach(ArgMin(-solid.half.z, solid.half.z,
                               [&](double offset) { return -reach(offset); }));
  };
  const Aabb whole = solid.Bounds();
  return {WithZ(Clamped(whole.min.xy(), area), extreme(-1)),
          WithZ(Clamped(whole.max.xy(), area), extreme(1))};
}

std::optional<SolidSpan> RoundSpan(const Solid& solid, const Rect& area, const Aabb& part) {
  if (part == kNothing) return std::nullopt;
  const auto surface_at = [&](Vec2 place) {
    return RaycastAgainst(solid, WithZ(place, part.max.z + 1), {0, 0, part.min.z - part.max.z - 2});
  };
  const Vec2 middle = (part.min + part.max).xy() / 2;
  const std::optional<Hit> above = surface_at(middle);
  const Vec3 normal = above ? above->normal : Separate(solid, {WithZ(middle, part.max.z)}).normal;

  // The top of a convex solid is lowest at a corner of the area.
  SolidSpan span = {part.min.z, part.max.z, GradientOf(normal), part.max.z};
  for (const Vec2 corner : CornersOf(area)) {
    const std::optional<Hit> hit = surface_at(corner);
    span.top_low = std::min(span.top_low, hit ? hit->point.z : span.bottom);
  }
  return WithOutline(solid, area, part, span);
}

}  // namespace

std::optional<SolidSpan> SpanOver(const Solid& solid, const Rect& area) {
  switch (solid.kind) {
    case Solid::Kind::kGround:
      return SolidSpan{-kInfinity, solid.centre.z, {}, solid.centre.z};
    case Solid::Kind::kBox:
      if (!solid.upright) return PolyhedronSpan(solid, area);
      if (!FootprintMeets(solid, area)) break;
      return LevelSpan(solid, area, [&](const Vec3& point) {
        return std::abs(point.x) <= solid.half.x && std::abs(point.y) <= solid.half.y;
      });
    case Solid::Kind::kCylinder:
      if (!solid.upright) return RoundSpan(solid, area, CylinderPart(solid, area));
      if (Distance(solid.centre.xy(), Clamped(solid.centre.xy(), area)) >= solid.half.x) break;
      return LevelSpan(solid, area,
                       [&](const Vec3& point) { return Length(point.xy()) <= solid.half.x; });
    case Solid::Kind::kCapsule:
      return RoundSpan(solid, area, CapsulePart(solid, area));
    case Solid::Kind::kHull:
      return PolyhedronSpan(solid, area);
    case Solid::Kind::kMesh:
      FailInvariant("a mesh has spans of its own", __FILE_NAME__, __LINE__);
  }
  return std::nullopt;
}

}  // namespace foothold
