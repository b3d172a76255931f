// Cutting convex outlines, without allocating.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_CLIPPING_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_CLIPPING_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "foothold/core/vec.h"

namespace foothold {

// A convex outline. A cut adds at most one corner, but for rounding.
template <typename Point, size_t kRoom>
struct Outline {
  std::span<const Point> points() const { return {corners.data(), size}; }
  bool full() const { return size + 2 > kRoom; }

  // The part where inside(point) is positive. That must be linear.
  template <typename Inside>
  Outline Where(const Inside& inside) const {
    Outline part;
    for (size_t i = 0; i < size && !part.full(); ++i) {
      const Point& from = corners[i];
      const Point& to = corners[i + 1 == size ? 0 : i + 1];
      const double a = inside(from);
      const double b = inside(to);
      if (a > 0) part.corners[part.size++] = from;
      if ((a > 0) != (b > 0)) part.corners[part.size++] = Lerp(from, to, a / (a - b));
    }
    return part;
  }

  std::array<Point, kRoom> corners;
  size_t size = 0;
};

using ClippedTriangle = Outline<Vec3, 9>;

// Keeps the part that lies over `area`.
inline void ClipTo(const Rect& area, ClippedTriangle& outline) {
  const auto keep = [&](const auto& inside) {
    if (!std::ranges::all_of(outline.points(), [&](const Vec3& p) { return inside(p) > 0; }))
      outline = outline.Where(inside);
  };
  keep([&](const Vec3& p) { return p.x - area.min.x; });
  keep([&](const Vec3& p) { return area.max.x - p.x; });
  keep([&](const Vec3& p) { return p.y - area.min.y; });
  keep([&](const Vec3& p) { return area.max.y - p.y; });
}

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_CLIPPING_H_
