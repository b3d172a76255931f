// Cutting convex outlines, without allocating.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_CLIPPING_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_CLIPPING_H_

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

  // Keeps the part where inside(point) is positive. That must be linear.
  template <typename Inside>
  void Keep(const Inside& inside) {
    std::array<double, kRoom> depths;
    bool all = true;
    for (size_t i = 0; i < size; ++i) {
      depths[i] = inside(corners[i]);
      all &= depths[i] > 0;
    }
    if (all) return;
    const Outline whole = *this;
    size = 0;
    for (size_t i = 0; i < whole.size && !full(); ++i) {
      const size_t next = i + 1 == whole.size ? 0 : i + 1;
      const double a = depths[i];
      const double b = depths[next];
      if (a > 0) corners[size++] = whole.corners[i];
      if ((a > 0) != (b > 0))
        corners[size++] = Lerp(whole.corners[i], whole.corners[next], a / (a - b));
    }
  }

  std::array<Point, kRoom> corners;
  size_t size = 0;
};

using ClippedTriangle = Outline<Vec3, 9>;

// Keeps the part that lies over `area`.
inline void ClipTo(const Rect& area, ClippedTriangle& outline) {
  outline.Keep([&](const Vec3& p) { return p.x - area.min.x; });
  outline.Keep([&](const Vec3& p) { return area.max.x - p.x; });
  outline.Keep([&](const Vec3& p) { return p.y - area.min.y; });
  outline.Keep([&](const Vec3& p) { return area.max.y - p.y; });
}

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_CLIPPING_H_
