// Directions and headings. A heading is an angle in the XY plane, anticlockwise from +X.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_DIRECTIONS_H_
#define FOOTHOLD_RUNTIME_CLIMBING_DIRECTIONS_H_

#include <cmath>

#include "foothold/core/math.h"
#include "foothold/core/vec.h"

namespace foothold::climbing {

inline constexpr Vec3 kUp = {0, 0, 1};

inline double HeadingOf(Vec2 direction) { return Atan2(direction.y, direction.x); }
inline Vec2 DirectionOf(double heading) { return {Cos(heading), Sin(heading)}; }
constexpr Vec2 LeftOf(Vec2 direction) { return {-direction.y, direction.x}; }
inline double AngleBetween(const Vec3& a, const Vec3& b) {
  const double across = Length(Cross(a, b));
  // Most tops are level.
  return across == 0 && Dot(a, b) > 0 ? 0 : Atan2(across, Dot(a, b));
}

// The same angle, from -pi to pi.
inline double Wrapped(double radians) { return std::remainder(radians, 2 * kPi); }

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_DIRECTIONS_H_
