// The runs of one `compare`, with their statistics and ranking.
#ifndef FOOTHOLD_REPORTS_COMPARISON_H_
#define FOOTHOLD_REPORTS_COMPARISON_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "reports/metric_listing.h"
#include "reports/metrics.h"
#include "reports/ranking.h"
#include "reports/records.h"
#include "reports/statistics.h"

namespace foothold::reports {

// A strategy is named by its index in `runs.strategies` throughout.
struct Comparison {
  ComparisonRuns runs;
  std::vector<Criterion> criteria;           // The weightiest first.
  std::vector<Place> ranking;                // The best first: that one is the leader.
  std::vector<int> failed_runs;              // [strategy]: closed-loop runs that HasFailed.
  std::vector<std::vector<Estimate>> means;  // [strategy][metric]
  std::vector<Estimate> cpu_seconds;         // [strategy]. Empty unless the runs were timed.
  IntervalMethod method = IntervalMethod::kBootstrap;

  const Estimate& Mean(size_t strategy, Metric metric) const {
    return means[strategy][metric.index()];
  }
  size_t leader() const { return ranking.front().strategy; }
};

// Whether it was run and has no metrics. A missing run is nobody's failure.
constexpr bool HasFailed(RunStatus status) {
  return !HasMetrics(status) && status != RunStatus::kMissing;
}

// From the shadow run or the closed-loop one, as befits the metric. `seed` is an index. Absent if
// that run has no metrics, or this one is undefined.
std::optional<double> ValueOf(const ComparisonRuns& runs, size_t strategy, size_t seed,
                              Metric metric);
std::optional<double> CpuSecondsOf(const ComparisonRuns& runs, size_t strategy, size_t seed);

// `rank_by`, then trips, collisions, misses and false alarms.
std::vector<Metric> RankingMetrics(std::optional<Metric> rank_by);

// Ranks by the RankingMetrics. Requires a strategy, a seed, a run (failed or not) in every slot,
// and a `rank_by` that has a better direction.
Comparison Analyse(ComparisonRuns runs, std::optional<Metric> rank_by = std::nullopt);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_COMPARISON_H_
