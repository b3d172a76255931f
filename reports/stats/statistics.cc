#include "reports/stats/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "foothold/core/check.h"
#include "foothold/core/math.h"
#include "reports/format/transformed.h"

namespace foothold::reports {
namespace {

std::vector<double> Present(const Sample& sample) {
  std::vector<double> values;
  values.reserve(sample.size());
  for (const std::optional<double>& value : sample) {
    if (value) values.push_back(*value);
  }
  return values;
}

// Of a sample with `count` values.
size_t MeasuredSeeds(const Sample& sample, size_t count) {
  return std::min(count, sample.measured_seeds.value_or(count));
}

// Subtraction magnifies rounding, so the tolerance is wider than that of EqualButForRounding.
bool IsConstant(std::span<const double> values) {
  const auto [least, most] = std::ranges::minmax(values);
  return most - least <= 1e-9 * std::max(-least, most);
}

// The x in [0, high] at which a falling function passes kAlpha.
template <typename Function>
double SolveForAlpha(double high, const Function& falling) {
  double low = 0;
  for (int step = 0; step < 60; ++step) {
    const double middle = (low + high) / 2;
    (falling(middle) > kAlpha ? low : high) = middle;
  }
  return high;
}

// How many standard errors Student's interval reaches from the mean of `count` values.
double StudentReach(size_t count) {
  thread_local std::map<size_t, double> known;
  const auto [entry, is_new] = known.try_emplace(count);
  const int freedom = static_cast<int>(count) - 1;
  if (is_new) entry->second = SolveForAlpha(100, [&](double x) { return StudentTail(x, freedom); });
  return entry->second;
}

}  // namespace

double Average(std::span<const double> values) {
  double sum = 0;
  double size = 0;
  for (const double value : values) {
    sum += value;
    size += std::abs(value);
  }
  // The clamp gives equal values back exactly.
  const auto [least, most] = std::ranges::minmax(values);
  return std::clamp(WithoutResidue(sum, size) / static_cast<double>(values.size()), least, most);
}

double StandardError(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = Average(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1) / count);
}

Estimate EstimateMean(const Sample& sample) {
  const std::vector<double> values = Present(sample);
  const int count = static_cast<int>(values.size());
  if (count == 0) return {};
  const size_t seeds = MeasuredSeeds(sample, values.size());
  if (seeds == 1) return {count, Average(values)};
  const double mean = Average(values);
  const double reach = IsConstant(values) ? 0 : StudentReach(seeds) * StandardError(values);
  return {count, mean, Interval{mean - reach, mean + reach}};
}

std::optional<double> MeanOf(const Sample& sample) {
  const std::vector<double> values = Present(sample);
  if (values.empty()) return std::nullopt;
  return Average(values);
}

Estimate Within(Estimate estimate, const Interval& range) {
  if (auto& interval = estimate.interval) {
    interval = {std::min(std::max(interval->low, range.low), *estimate.mean),
                std::max(std::min(interval->high, range.high), *estimate.mean)};
  }
  return estimate;
}

Estimate Scaled(Estimate estimate, double factor) {
  const auto scaled = [&](double value) { return value == 0 ? 0 : value * factor; };  // No -0.
  if (estimate.mean) estimate.mean = scaled(*estimate.mean);
  if (auto& interval = estimate.interval) {
    interval = {scaled(interval->low), scaled(interval->high)};
    if (factor < 0) std::swap(interval->low, interval->high);
  }
  return estimate;
}

bool EqualButForRounding(double a, double b) {
  return std::abs(a - b) <= 1e-12 * std::max(std::abs(a), std::abs(b));
}

double WithoutResidue(double sum, double size) { return std::abs(sum) <= 1e-12 * size ? 0 : sum; }

Sample Minus(const Sample& a, const Sample& b) {
  FOOTHOLD_CHECK(a.size() == b.size(), "paired samples have one length");
  Sample differences(a.size());
  if (a.measured_seeds || b.measured_seeds)
    differences.measured_seeds = MeasuredSeeds(a, MeasuredSeeds(b, b.size()));
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] && b[i]) differences[i] = EqualButForRounding(*a[i], *b[i]) ? 0 : *a[i] - *b[i];
  }
  return differences;
}

double PValueOf(const Sample& differences, Sampling sampling) {
  const std::vector<double> values = Present(differences);
  const int seeds = static_cast<int>(MeasuredSeeds(differences, values.size()));
  if (seeds < 2) return 1;
  const double mean = Average(values);
  if (mean == 0) return 1;
  if (!IsConstant(values)) return StudentTail(mean / StandardError(values), seeds - 1);
  return sampling == Sampling::kRandom ? std::ldexp(1.0, 1 - seeds) : 0;
}

std::vector<Difference> TestDifferences(std::span<const Sample> family, Sampling sampling) {
  const std::vector<double> p_values =
      Transformed(family, [&](const Sample& sample) { return PValueOf(sample, sampling); });
  const std::vector<double> corrected = HolmCorrected(p_values);
  std::vector<Difference> tested;
  tested.reserve(family.size());
  for (size_t i = 0; i < family.size(); ++i)
    tested.push_back({EstimateMean(family[i]), p_values[i], corrected[i]});
  return tested;
}

std::vector<double> HolmCorrected(std::span<const double> p_values) {
  std::vector<size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return p_values[i]; });
  std::vector<double> corrected(p_values.size());
  auto left = static_cast<double>(p_values.size());
  double highest = 0;
  for (const size_t i : order) {
    highest = std::max(highest, p_values[i] * left--);
    corrected[i] = std::min(highest, 1.0);
  }
  return corrected;
}

double StudentTail(double t, int degrees_of_freedom) {
  FOOTHOLD_CHECK(degrees_of_freedom >= 1, "Student's t has a degree of freedom");
  // With t = sqrt(freedom) tan(angle), the density is a power of cos(angle). Integrating that by
  // parts gives a series that needs no gamma function. Its first terms add up to the chance inside
  // t, and the rest to the chance outside.
  const double root = std::sqrt(degrees_of_freedom);
  const double size = std::min(std::abs(t), 1e150);
  const double hypotenuse = std::sqrt(size * size + degrees_of_freedom);
  const double cosine = root / hypotenuse;
  const bool odd = degrees_of_freedom % 2 == 1;
  double term = size / hypotenuse * (odd ? cosine * 2 / kPi : 1);
  double power = odd ? 1 : 0;
  const auto take_term = [&] {
    power += 2;
    return std::exchange(term, term * cosine * cosine * (power - 1) / power);
  };
  double inside = odd ? Atan2(size, root) * 2 / kPi : 0;
  while (power < degrees_of_freedom) inside += take_term();
  if (inside < 0.999) return 1 - inside;
  double outside = 0;  // The subtraction would lose a small tail's digits.
  while (term > std::max(1e-17 * outside, 1e-300)) outside += take_term();
  return outside;
}

double ZeroEventBound(int runs) {
  FOOTHOLD_CHECK(runs >= 1, "a bound needs a run");
  return SolveForAlpha(1, [&](double chance) {
    double never = 1;
    for (int run = 0; run < runs; ++run) never *= 1 - chance;
    return never;
  });
}

}  // namespace foothold::reports
