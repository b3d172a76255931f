#include "reports/regress/slowdown.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "foothold/core/math.h"
#include "reports/format/transformed.h"
#include "reports/stats/statistics.h"

namespace foothold::reports::regress {
namespace {

// Noise multiplies a time, so all the statistics are of logarithms.
double LogTime(double seconds) { return Log(std::clamp(seconds, 1e-12, 1e12)); }

struct LogMean {
  double mean = 0;
  double variance = 0;  // Of the mean.
  double freedom = 0;
};

LogMean LogMeanOf(std::span<const double> values) {
  const std::vector<double> logs = Transformed(values, LogTime);
  const double error = logs.size() > 1 ? StandardError(logs) : 0;
  return {Average(logs), error * error, static_cast<double>(logs.size() - 1)};
}

// As in Welch's test.
LogMean UnpairedRise(std::span<const double> before, std::span<const double> now) {
  const LogMean a = LogMeanOf(before);
  const LogMean b = LogMeanOf(now);
  const double variance = a.variance + b.variance;
  const double spread = a.variance * a.variance / a.freedom + b.variance * b.variance / b.freedom;
  return {b.mean - a.mean, variance, spread > 0 ? variance * variance / spread : 1};
}

// A rise that nights seldom show by themselves. The median ignores the few steps that were real.
double NightToNightNoise(std::span<const double> earlier) {
  constexpr size_t kLeastNights = 5;
  constexpr size_t kMostNights = 30;
  constexpr double kMediansInRareStep = 6;  // Four standard deviations, if steps are normal.
  if (earlier.size() < kLeastNights) return 0;
  earlier = earlier.last(std::min(earlier.size(), kMostNights));
  std::vector<double> steps;
  for (size_t i = 1; i < earlier.size(); ++i)
    steps.push_back(std::abs(LogTime(earlier[i]) - LogTime(earlier[i - 1])));
  std::ranges::sort(steps);
  return kMediansInRareStep * steps[steps.size() / 2];
}

// Keeps the times of the seeds that both have, in one order.
void PairBySeed(const Timing& before, const Timing& now, std::vector<double>& befores,
                std::vector<double>& nows) {
  std::map<uint64_t, double> by_seed;
  for (size_t i = 0; i < before.seeds.size(); ++i) by_seed[before.seeds[i]] = before.seconds[i];
  befores.clear();
  nows.clear();
  for (size_t i = 0; i < now.seeds.size(); ++i) {
    if (!by_seed.contains(now.seeds[i])) continue;
    befores.push_back(by_seed[now.seeds[i]]);
    nows.push_back(now.seconds[i]);
  }
}

}  // namespace

double TypicalTime(std::span<const double> seconds) { return std::exp(LogMeanOf(seconds).mean); }

std::optional<Slowdown> MeasureSlowdown(const Timing& before, const Timing& now,
                                        const SlowdownTest& test) {
  std::vector<double> befores = before.seconds;
  std::vector<double> nows = now.seconds;
  const bool paired = !now.seeds.empty();
  if (paired) PairBySeed(before, now, befores, nows);
  if (std::min(befores.size(), nows.size()) < kLeastTimings) return std::nullopt;

  std::vector<double> ratios;
  for (size_t i = 0; paired && i < nows.size(); ++i)
    ratios.push_back(std::exp(LogTime(nows[i]) - LogTime(befores[i])));
  const LogMean rise = paired ? LogMeanOf(ratios) : UnpairedRise(befores, nows);
  const double excess = rise.mean - Log(1 + test.tolerance);
  const double t = excess / std::max(std::sqrt(rise.variance), 1e-9);
  const double p = StudentTail(t, std::max(static_cast<int>(rise.freedom), 1)) / 2;
  return Slowdown{TypicalTime(befores), TypicalTime(nows),
                  excess > 0 && p * static_cast<double>(test.timings) <= kFalseSlowdowns &&
                      rise.mean > NightToNightNoise(test.earlier)};
}

}  // namespace foothold::reports::regress
