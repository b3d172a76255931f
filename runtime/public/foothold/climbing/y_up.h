// Converts between Foothold's axes, with +Z up, and the documents' axes, with +Y up. Both are
// right-handed: a Y-up (x, y, z) is Foothold's (x, -z, y).
//
// Decoding and encoding convert for you. Use these at the boundary of a game that has +Y up.
#ifndef FOOTHOLD_CLIMBING_Y_UP_H_
#define FOOTHOLD_CLIMBING_Y_UP_H_

#include "foothold/core/vec.h"

namespace foothold::climbing {

// A zero keeps its sign, so that 0 never turns into -0 and a round trip is exact.
constexpr double NegatedUnlessZero(double value) { return value == 0 ? value : -value; }

constexpr Vec3 FromYUp(const Vec3& v) { return {v.x, NegatedUnlessZero(v.z), v.y}; }
constexpr Vec3 ToYUp(const Vec3& v) { return {v.x, v.z, NegatedUnlessZero(v.y)}; }

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_Y_UP_H_
