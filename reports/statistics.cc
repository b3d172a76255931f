#include "reports/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "runtime/core/check.h"
#include "runtime/core/math.h"
#include "runtime/core/random.h"

namespace foothold::reports {
namespace {

constexpr size_t kResamples = 1999;
constexpr double kRelativeRounding = 1e-9;
constexpr double kAbsoluteRounding = 1e-12;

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

bool IsConstant(std::span<const double> values) {
  return std::ranges::all_of(values, [&](double v) { return EqualButForRounding(v, values[0]); });
}

// Values that cancel give exactly 0, and not what rounding leaves of them. Requires a value.
double Average(std::span<const double> values) {
  double sum = 0;
  double size = 0;
  for (const double value : values) {
    sum += value;
    size += std::abs(value);
  }
  return WithoutResidue(sum, size) / static_cast<double>(values.size());
}

struct Moments {
  double mean;
  double standard_error;
};

// Requires two values.
Moments MomentsOf(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = Average(values);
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

// How many standard errors Student's interval reaches from the mean of `count` values.
double StudentReach(size_t count) {
  thread_local std::map<size_t, double> known;
  const auto [entry, is_new] = known.try_emplace(count);
  const int freedom = static_cast<int>(count) - 1;
  if (is_new) entry->second = SolveForAlpha(100, [&](double x) { return StudentTail(x, freedom); });
  return entry->second;
}

// The first term of the Cornish-Fisher expansion of the studentised mean.
Interval SkewnessInterval(std::span<const double> values, const Moments& sample, double student) {
  const auto count = static_cast<double>(values.size());
  const double deviation = sample.standard_error * std::sqrt(count - 1);
  double skewness = 0;
  for (const double value : values) {
    const double z = (value - sample.mean) / deviation;
    skewness += z * z * z / count;
  }
  const double shift = skewness / std::sqrt(count) * (2 * student * student + 1) / 6;
  return {sample.mean - (student + std::max(-shift, 0.0)) * sample.standard_error,
          sample.mean + (student + std::max(shift, 0.0)) * sample.standard_error};
}

// Student's interval is exact for normal data, and the bootstrap stretches it towards a long tail.
Interval BootstrapInterval(std::span<const double> values, const Moments& sample, double student) {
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
  return {sample.mean - std::max(student, t[kResamples - kTail]) * sample.standard_error,
          sample.mean + std::max(student, -t[kTail - 1]) * sample.standard_error};
}

// Whether one side wins on each of many seeds, and never by a hair. The t-test misses this when a
// few of the wins are huge.
bool IsSweep(const Sample& sample) {
  constexpr size_t kFewestSeeds = 8;
  constexpr double kHair = 0.2;  // Of the median.
  std::vector<double> differences = Present(sample);
  if (sample.measured_seeds || differences.size() < kFewestSeeds) return false;
  const double sign = differences[0] < 0 ? -1 : 1;
  for (double& difference : differences) difference *= sign;
  std::ranges::sort(differences);
  return differences[0] > 0 && differences[0] >= kHair * differences[(differences.size() - 1) / 2];
}

// `differences` is the sample's TestKey.
double PValue(const Sample& sample, const std::vector<double>& differences) {
  const int count = static_cast<int>(MeasuredSeeds(sample, differences.size()));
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
  return IsSweep(sample) ? std::min(p, std::ldexp(1.0, -count)) : p;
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

Difference Judged(const Sample& differences, const Significance& test, IntervalMethod method) {
  const Estimate estimate = EstimateMean(differences, method);
  const bool clear =
      test.holm_p <= kAlpha && (!estimate.interval->Holds(0) || IsSweep(differences));
  return {estimate, test, clear};
}

}  // namespace

IntervalMethod AffordableMethod(size_t intervals, size_t seeds) {
  constexpr double kMostDraws = 2.5e8;
  constexpr size_t kSortingCost = 12;  // In draws a resample.
  const double draws =
      static_cast<double>(intervals) * static_cast<double>((seeds + kSortingCost) * kResamples);
  return draws <= kMostDraws ? IntervalMethod::kBootstrap : IntervalMethod::kSkewness;
}

Estimate EstimateMean(const Sample& sample, IntervalMethod method) {
  const std::vector<double> values = Present(sample);
  const int count = static_cast<int>(values.size());
  if (count == 0) return {};
  if (MeasuredSeeds(sample, values.size()) == 1) return {count, Average(values)};
  if (IsConstant(values)) return {count, values[0], Interval{values[0], values[0]}};
  const Moments moments = MomentsOf(values);
  const double student = StudentReach(MeasuredSeeds(sample, values.size()));
  return {count, moments.mean,
          method == IntervalMethod::kBootstrap ? BootstrapInterval(values, moments, student)
                                               : SkewnessInterval(values, moments, student)};
}

std::optional<double> MeanOf(const Sample& sample) {
  const std::vector<double> values = Present(sample);
  if (values.empty()) return std::nullopt;
  return Average(values);
}

Estimate Bounded(Estimate estimate, bool never_negative, bool is_share) {
  if (!estimate.interval) return estimate;
  if (never_negative) estimate.interval->low = std::max(estimate.interval->low, 0.0);
  if (is_share) estimate.interval->high = std::min(estimate.interval->high, 1.0);
  return estimate;
}

bool EqualButForRounding(double a, double b) {
  return std::abs(a - b) <=
         kAbsoluteRounding + kRelativeRounding * std::max(std::abs(a), std::abs(b));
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

double PValueOf(const Sample& differences) {
  const std::optional<std::vector<double>> key = TestKey(Present(differences));
  return key && MeasuredSeeds(differences, key->size()) > 1 ? PValue(differences, *key) : 1;
}

std::vector<std::vector<Significance>> PairedTests(std::span<const Sample> samples) {
  std::vector<Hypothesis> family;
  for (size_t a = 0; a < samples.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      Sample differences = Minus(samples[a], samples[b]);
      family.push_back({PValueOf(differences), std::move(differences)});
    }
  }
  const std::vector<double> corrected = HolmCorrected(family);

  std::vector table(samples.size(), std::vector<Significance>(samples.size()));
  size_t test = 0;
  for (size_t a = 0; a < samples.size(); ++a) {
    for (size_t b = 0; b < a; ++b, ++test)
      table[a][b] = table[b][a] = {family[test].p, corrected[test]};
  }
  return table;
}

std::vector<std::vector<Difference>> PairedDifferences(std::span<const Sample> samples,
                                                       IntervalMethod method) {
  const std::vector<std::vector<Significance>> tests = PairedTests(samples);
  std::vector<std::vector<Difference>> table(samples.size());
  for (size_t a = 0; a < samples.size(); ++a) {
    for (size_t b = 0; b < samples.size(); ++b)
      table[a].push_back(Judged(Minus(samples[a], samples[b]), tests[a][b], method));
  }
  return table;
}

std::vector<Difference> TestDifferences(std::span<const Sample> family, IntervalMethod method) {
  std::vector<Hypothesis> tests;
  tests.reserve(family.size());
  for (const Sample& differences : family) tests.push_back({PValueOf(differences), differences});
  const std::vector<double> corrected = HolmCorrected(tests);
  std::vector<Difference> judged;
  judged.reserve(family.size());
  for (size_t i = 0; i < family.size(); ++i)
    judged.push_back(Judged(family[i], {tests[i].p, corrected[i]}, method));
  return judged;
}

bool IsClearAlone(const Sample& differences, IntervalMethod method) {
  const double p = PValueOf(differences);
  return Judged(differences, {p, p}, method).clear;
}

std::vector<double> HolmCorrected(std::span<const Hypothesis> family) {
  std::map<std::pair<double, std::vector<double>>, size_t> distinct;
  std::vector<double> p_values;
  std::vector<std::optional<size_t>> places(family.size());
  for (size_t i = 0; i < family.size(); ++i) {
    std::optional<std::vector<double>> key = TestKey(Present(family[i].differences));
    if (!key) continue;
    const auto [entry, is_new] =
        distinct.try_emplace({family[i].p, *std::move(key)}, p_values.size());
    if (is_new) p_values.push_back(family[i].p);
    places[i] = entry->second;
  }
  const std::vector<double> corrected = HolmCorrected(p_values);
  std::vector<double> result;
  result.reserve(family.size());
  for (const std::optional<size_t>& place : places) result.push_back(place ? corrected[*place] : 1);
  return result;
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
