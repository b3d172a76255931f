#include "sim/engine/world/lifetime.h"

#include <cmath>
#include <numbers>

#include "foothold/core/math.h"

namespace foothold::sim {
namespace {

// The C library's differs between machines in the last bit. Requires |x| < 700.
double Exp(double x) {
  const double doublings = std::round(x / std::numbers::ln2);
  const double rest = x - doublings * std::numbers::ln2;
  double sum = 1;
  for (int n = 14; n > 0; --n) sum = 1 + sum * rest / n;
  return std::ldexp(sum, static_cast<int>(doublings));
}

// By the method of Box and Muller.
double StandardNormal(RandomStream& random) {
  const double radius = std::sqrt(random.Exponential(2));
  return radius * Cos(2 * kPi * random.Uniform());
}

}  // namespace

double Lifetime::Draw(RandomStream& random) const {
  switch (distribution) {
    case v1::Churn::FIXED:
      return mean_seconds;
    case v1::Churn::LOG_NORMAL:
      return mean_seconds * Exp(sigma * StandardNormal(random) - sigma * sigma / 2);
    case v1::Churn::PARETO:
      return mean_seconds * (alpha - 1) / alpha * Exp(random.Exponential(1 / alpha));
    default:
      return random.Exponential(mean_seconds);
  }
}

}  // namespace foothold::sim
