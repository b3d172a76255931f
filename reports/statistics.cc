#include "reports/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "runtime/core/check.h"
#include "runtime/core/math.h"
#include "runtime/core/random.h"

namespace foothold::reports {
namespace {

constexpr size_t kResamples = 1999;
constexpr double kRelativeRounding = 1e-9;
constexpr double kAbsoluteRounding = 1e-12;

bool EqualButForRounding(double a, double b) {
  return std::abs(a - b) <=
         kAbsoluteRounding + kRelativeRounding * std::max(std::abs(a), std::abs(b));
}

bool IsConstant(std::span<const double> values) {
  return std::ranges::all_of(values, [&](double v) { return EqualButForRounding(v, values[0]); });
}

struct Moments {
  double mean;
  double standard_error;
};

// Requires two values.
Moments MomentsOf(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / (count - 1) / count)};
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

// Student's interval is exact for normal data, and the bootstrap stretches it towards a long tail.
Interval BootstrapInterval(std::span<const double> values, const Moments& sample) {
  // Sparse data has resamples without any spread, whose t would make the interval endless.
  const double least_error = sample.standard_error / 4;
  RandomStream random(0, "bootstrap");
  std::vector<double> drawn(values.size());
  std::vector<double> t(kResamples);
  for (double& statistic : t) {
    for (double& value : drawn) value = values[random.Below(values.size())];
    const Moments resample = MomentsOf(drawn);
    statistic = (resample.mean - sample.mean) / std::max(resample.standard_error, least_error);
  }
  std::ranges::sort(t);
  constexpr auto kTail = static_cast<size_t>((kResamples + 1) * kAlpha / 2);
  const int freedom = static_cast<int>(values.size()) - 1;
  const double student = SolveForAlpha(100, [&](double x) { return StudentTail(x, freedom); });
  return {sample.mean - std::max(student, t[kResamples - kTail]) * sample.standard_error,
          sample.mean + std::max(student, -t[kTail - 1]) * sample.standard_error};
}

Estimate EstimateOf(std::span<const double> values) {
  const int count = static_cast<int>(values.size());
  if (count == 0) return {};
  if (count == 1) return {count, values[0]};
  if (IsConstant(values)) return {count, values[0], Interval{values[0], values[0]}};
  const Moments moments = MomentsOf(values);
  return {count, moments.mean, BootstrapInterval(values, moments)};
}

std::vector<double> Subtract(const Sample& a, const Sample& b) {
  FOOTHOLD_CHECK(a.size() == b.size(), "paired samples have one length");
  std::vector<double> differences;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] && b[i]) differences.push_back(EqualButForRounding(*a[i], *b[i]) ? 0 : *a[i] - *b[i]);
  }
  return differences;
}

// Whether one side wins on each of many seeds, and never by a hair. The t-test misses this when a
// few of the wins are huge.
bool IsSweep(std::vector<double> differences) {
  constexpr size_t kFewestSeeds = 8;
  constexpr double kHair = 0.2;  // Of the median.
  if (differences.size() < kFewestSeeds) return false;
  const double sign = differences[0] < 0 ? -1 : 1;
  for (double& difference : differences) difference *= sign;
  std::ranges::sort(differences);
  return differences[0] > 0 && differences[0] >= kHair * differences[(differences.size() - 1) / 2];
}

// Requires two differences, not all 0.
double PValue(const std::vector<double>& differences) {
  const int count = static_cast<int>(differences.size());
  const Moments moments = MomentsOf(differences);
  double p = 0;
  if (std::ranges::all_of(differences, [](double d) { return d == std::floor(d); })) {
    // A few small counts often agree by chance, so their spread is taken as at least half a count.
    const double error = std::max(moments.standard_error, 0.5 / std::sqrt(count));
    p = StudentTail(moments.mean / error, count - 1);
  } else if (IsConstant(differences)) {
    p = std::ldexp(1.0, 1 - count);  // The sign test: t needs a spread.
  } else {
    p = StudentTail(moments.mean / moments.standard_error, count - 1);
  }
  // Half the sign test's p: where chance wins every seed, under half of those wins are sweeps.
  return IsSweep(differences) ? std::min(p, std::ldexp(1.0, -count)) : p;
}

// What a test of these differences is known by: the same for a - b and b - a. Absent if there is
// nothing to test.
std::optional<std::vector<double>> TestKey(std::vector<double> differences) {
  const auto first = std::ranges::find_if(differences, [](double d) { return d != 0; });
  if (differences.size() < 2 || first == differences.end()) return std::nullopt;
  if (*first < 0) {
    for (double& difference : differences) difference = -difference;
  }
  return differences;
}

}  // namespace

Estimate EstimateMean(const Sample& sample) {
  std::vector<double> values;
  for (const std::optional<double>& value : sample) {
    if (value) values.push_back(*value);
  }
  return EstimateOf(values);
}

std::vector<std::vector<Significance>> PairedTests(std::span<const Sample> samples) {
  // Pairs with the very same differences are one test, so a strategy's twin costs no power.
  std::map<std::vector<double>, size_t> tests;
  std::vector<double> p_values;
  for (const Sample& a : samples) {
    for (const Sample& b : samples) {
      const auto key = TestKey(Subtract(a, b));
      if (key && tests.emplace(*key, p_values.size()).second) p_values.push_back(PValue(*key));
    }
  }
  const std::vector<double> corrected = HolmCorrected(p_values);

  std::vector table(samples.size(), std::vector<Significance>(samples.size()));
  for (size_t a = 0; a < samples.size(); ++a) {
    for (size_t b = 0; b < samples.size(); ++b) {
      if (const auto key = TestKey(Subtract(samples[a], samples[b]))) {
        table[a][b] = {p_values[tests.at(*key)], corrected[tests.at(*key)]};
      }
    }
  }
  return table;
}

std::vector<std::vector<Difference>> PairedDifferences(std::span<const Sample> samples) {
  const std::vector<std::vector<Significance>> tests = PairedTests(samples);
  std::vector<std::vector<Difference>> table(samples.size());
  for (size_t a = 0; a < samples.size(); ++a) {
    for (size_t b = 0; b < samples.size(); ++b) {
      const std::vector<double> differences = Subtract(samples[a], samples[b]);
      const Estimate estimate = EstimateOf(differences);
      const bool clear =
          tests[a][b].holm_p <= kAlpha && (!estimate.interval->Holds(0) || IsSweep(differences));
      table[a].push_back({estimate, tests[a][b], clear});
    }
  }
  return table;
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
  // parts leaves a finite series, which needs no gamma function.
  const double root = std::sqrt(degrees_of_freedom);
  const double angle = Atan2(std::abs(t), root);
  const double cosine = Cos(angle);
  const bool odd = degrees_of_freedom % 2 == 1;
  double series = 0;
  double term = odd ? cosine : 1;
  for (int power = odd ? 1 : 0; power <= degrees_of_freedom - 2; power += 2) {
    series += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  const double inside = odd ? (angle + Sin(angle) * series) * 2 / kPi : Sin(angle) * series;
  constexpr double kResolution = 1e-15;  // Of the subtraction.
  return std::max(1 - inside, kResolution);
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
