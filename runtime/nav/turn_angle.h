// The angle that a profile's turn cost applies to, in smoothing, strategies and scoring alike.
#ifndef FOOTHOLD_RUNTIME_NAV_TURN_ANGLE_H_
#define FOOTHOLD_RUNTIME_NAV_TURN_ANGLE_H_

#include <cmath>

#include "foothold/core/math.h"
#include "foothold/core/vec.h"

namespace foothold::nav {

// In radians, from 0 to pi, whether the turn is to the left or the right. The directions need not
// have unit length.
inline double TurnAngle(Vec2 before, Vec2 after) {
  return std::abs(Atan2(Cross(before, after), Dot(before, after)));
}

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TURN_ANGLE_H_
