#include "runtime/core/math.h"

#include <cmath>
#include <numbers>

#include "runtime/core/check.h"

namespace foothold {
namespace {

// The Taylor series of cos(x) for power 0, and of sin(x) / x for power 1, for |x| <= pi / 4.
double Taylor(double x, int power) {
  double sum = 1;
  for (int n = 18 + power; n > 1; n -= 2) sum = 1 - sum * x * x / (n * (n - 1));
  return sum;
}

double SinAfterQuarterTurns(double radians, int extra_quarters) {
  const double quarters = std::round(radians / (kPi / 2));
  const double rest = radians - quarters * (kPi / 2);
  const int quadrant = (static_cast<int>(std::fmod(quarters, 4)) + 4 + extra_quarters) % 4;
  const double value = quadrant % 2 == 0 ? rest * Taylor(rest, 1) : Taylor(rest, 0);
  return quadrant < 2 ? value : 0 - value;
}

// x + x * ratio / 3 + x * ratio^2 / 5 + ..., for |ratio| < 0.05.
double OddSeries(double x, double ratio) {
  double sum = 0;
  for (int n = 25; n > 0; n -= 2) sum = 1.0 / n + sum * ratio;
  return x * sum;
}

// For x in [0, 1]. Halving the angle twice brings it within the series' quick range.
double Atan(double x) {
  for (int i = 0; i < 2; ++i) x /= 1 + std::sqrt(1 + x * x);
  return 4 * OddSeries(x, -x * x);
}

}  // namespace

double Sin(double radians) { return SinAfterQuarterTurns(radians, 0); }
double Cos(double radians) { return SinAfterQuarterTurns(radians, 1); }

double Atan2(double y, double x) {
  const double rise = std::abs(y);
  const double run = std::abs(x);
  if (rise == 0 && run == 0) return 0;
  const double acute = rise <= run ? Atan(rise / run) : kPi / 2 - Atan(run / rise);
  return std::copysign(x < 0 ? kPi - acute : acute, y);
}

double Log(double x) {
  FOOTHOLD_CHECK(x > 0, "a logarithm's argument is positive");
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < 1 / std::numbers::sqrt2) {
    mantissa *= 2;
    --exponent;
  }
  const double z = (mantissa - 1) / (mantissa + 1);
  return 2 * OddSeries(z, z * z) + exponent * std::numbers::ln2;
}

}  // namespace foothold
