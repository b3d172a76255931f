#include "reports/study/analysis/values.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "foothold/core/vec.h"
#include "reports/model/metric_listing.h"

namespace foothold::reports {
namespace {

std::optional<double> IfFinite(std::optional<double> value) {
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<double> Measured(const RunResult& run, Metric metric) {
  return HasMetrics(run.status) ? IfFinite(run.metrics.Get(metric)) : std::nullopt;
}

// False where no time is spent, and in a folder from a release that had no score. It looks at one
// strategy's runs alone, so that no rival changes the answer.
bool IsScored(const ComparisonRuns& runs, size_t strategy) {
  const std::vector<RunResult>& own = runs.closed_loop[strategy];
  if (std::ranges::none_of(own, HasMetrics, &RunResult::status)) return runs.work_price.has_value();
  return std::ranges::any_of(
      own, [](const RunResult& run) { return Measured(run, "score").has_value(); });
}

std::optional<double> TimeIn(const std::vector<std::vector<double>>& seconds,
                             const ComparisonRuns& runs, size_t strategy, size_t seed) {
  if (seconds.empty() || !HasMetrics(runs.closed_loop[strategy][seed].status)) return std::nullopt;
  return IfFinite(seconds[strategy][seed]);
}

template <typename Predicate>
bool AnyClosedLoopRun(const StudyRuns& study, const Predicate& predicate) {
  return std::ranges::any_of(study.conditions, [&](const Condition& condition) {
    return std::ranges::any_of(condition.runs.closed_loop, [&](const std::vector<RunResult>& row) {
      return std::ranges::any_of(row, predicate);
    });
  });
}

}  // namespace

std::optional<double> ValueOf(const ComparisonRuns& runs, size_t strategy, size_t seed,
                              Metric metric) {
  if (IsDetectionMetric(metric)) {
    const RunResult& run = runs.shadow_runs[seed];
    if (!HasMetrics(run.status)) return std::nullopt;
    return IfFinite(run.shadow.at(runs.strategies[strategy]).Get(metric));
  }
  const RunResult& run = runs.closed_loop[strategy][seed];
  if (HasFailed(run.status) && metric == Metric("score") && IsScored(runs, strategy)) return 0;
  return Measured(run, metric);
}

std::optional<double> ScoreAtPrice(const ComparisonRuns& runs, size_t strategy, size_t seed,
                                   double work_price) {
  const std::optional<double> score = ValueOf(runs, strategy, seed, "score");
  const RunResult& run = runs.closed_loop[strategy][seed];
  if (!score || HasFailed(run.status)) return score;
  const std::optional<double> progress = Measured(run, "safe_progress");
  const std::optional<double> seconds = Measured(run, "time_spent");
  const std::optional<double> microseconds = Measured(run, "work");
  if (!progress || !seconds || !microseconds) return std::nullopt;
  return IfFinite(*progress / (*seconds + work_price * *microseconds * 1e-6));
}

std::optional<double> CpuSecondsOf(const ComparisonRuns& runs, size_t strategy, size_t seed) {
  return TimeIn(runs.cpu_seconds, runs, strategy, seed);
}

std::optional<double> StrategyCpuSecondsOf(const ComparisonRuns& runs, size_t strategy,
                                           size_t seed) {
  return TimeIn(runs.strategy_cpu_seconds, runs, strategy, seed);
}

bool AnyRunHas(const StudyRuns& study, Metric metric) {
  return AnyClosedLoopRun(study,
                          [&](const RunResult& run) { return Measured(run, metric).has_value(); });
}

bool SomeFinishedWithinWarmUp(const StudyRuns& study) {
  for (const Condition& condition : study.conditions) {
    for (size_t seed = 0; seed < condition.runs.seeds.size(); ++seed) {
      bool timed = false;
      bool untimed = false;
      for (const std::vector<RunResult>& runs : condition.runs.closed_loop) {
        if (const std::optional<double> time = Measured(runs[seed], "time_spent"))
          (*time > 0 ? timed : untimed) = true;
      }
      if (timed && untimed) return true;
    }
  }
  return false;
}

Metric RankedMetric(const StudyRuns& study) {
  const Metric wanted = study.primary_metric.value_or(Metric("score"));
  if (wanted != Metric("score")) return wanted;
  if (SomeFinishedWithinWarmUp(study)) return "trips";
  if (AnyRunHas(study, wanted)) return wanted;
  const bool any_finished =
      AnyClosedLoopRun(study, [](const RunResult& run) { return HasMetrics(run.status); });
  return any_finished ? Metric("trips") : wanted;
}

Interval RangeOf(Metric metric) {
  // A path that is being followed can be cheaper than a fresh plan.
  if (metric == Metric("mean_regret")) return {-kInfinity, kInfinity};
  return {0, IsShare(metric) ? 1 : kInfinity};
}

Interval RangeOfDifferences(Metric metric) {
  const auto [low, high] = RangeOf(metric);
  return {low - high, high - low};
}

}  // namespace foothold::reports
