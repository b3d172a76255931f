// Elementary functions that give the same bits on every machine.
//
// The C library picks its routines by CPU at run time, and they differ in the last bit. These use
// only the exactly rounded operations, and are good to a few units in the last place.
#ifndef FOOTHOLD_CORE_MATH_H_
#define FOOTHOLD_CORE_MATH_H_

#include <numbers>

namespace foothold {

inline constexpr double kPi = std::numbers::pi;

constexpr double Radians(double degrees) { return degrees * (kPi / 180); }

// Whole quarter turns give exactly 0 and ±1, so a box turned by 90° stays on its grid.
double Sin(double radians);
double Cos(double radians);
inline double Tan(double radians) { return Sin(radians) / Cos(radians); }

// In [-pi, pi]; 0 at the origin.
double Atan2(double y, double x);

// The natural logarithm. Requires x > 0.
double Log(double x);

}  // namespace foothold

#endif  // FOOTHOLD_CORE_MATH_H_
