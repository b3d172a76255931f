#include "foothold/core/math.h"

#include <array>
#include <cmath>
#include <numbers>

#include "foothold/core/check.h"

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

// x + x * ratio / 3 + x * ratio^2 / 5 + ..., up to the term that is divided by kLast.
template <int kLast>
double OddSeries(double x, double ratio) {
  double sum = 0;
  for (int n = kLast; n > 0; n -= 2) sum = 1.0 / n + sum * ratio;
  return x * sum;
}

// For x in [0, 1]. What is left after the nearest eighth is within the series' quick range.
double Atan(double x) {
  static constexpr std::array<double, 9> kOfEighths = {0,
                                                       0.12435499454676144,
                                                       0.24497866312686414,
                                                       0.35877067027057225,
                                                       0.4636476090008061,
                                                       0.5585993153435624,
                                                       0.6435011087932844,
                                                       0.7188299996216245,
                                                       kPi / 4};
  if (std::isnan(x)) return x;
  const size_t eighths = (static_cast<size_t>(x * 16) + 1) / 2;
  const double nearest = static_cast<double>(eighths) / 8;
  const double rest = (x - nearest) / (1 + x * nearest);
  return kOfEighths[eighths] + OddSeries<13>(rest, -rest * rest);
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
  return 2 * OddSeries<25>(z, z * z) + exponent * std::numbers::ln2;
}

}  // namespace foothold
