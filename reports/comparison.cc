#include "reports/comparison.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/core/check.h"

namespace foothold::reports {
namespace {

void CheckShape(const ComparisonRuns& runs) {
  const auto is_full = [&](const auto& table) {
    return table.size() == runs.strategies.size() &&
           std::ranges::all_of(table,
                               [&](const auto& row) { return row.size() == runs.seeds.size(); });
  };
  FOOTHOLD_CHECK(!runs.strategies.empty() && !runs.seeds.empty(),
                 "a comparison has a strategy and a seed");
  FOOTHOLD_CHECK(is_full(runs.closed_loop), "each strategy has a run for each seed");
  FOOTHOLD_CHECK(runs.shadow_runs.size() == runs.seeds.size(), "each seed has a shadow run");
  FOOTHOLD_CHECK(runs.cpu_seconds.empty() || is_full(runs.cpu_seconds),
                 "all runs are timed, or none");
  for (const RunResult& run : runs.shadow_runs) {
    for (const std::string& strategy : runs.strategies) {
      FOOTHOLD_CHECK(!HasMetrics(run.status) || run.shadow.contains(strategy),
                     "a shadow run has every strategy");
    }
  }
}

Sample SampleOf(const ComparisonRuns& runs, size_t strategy, Metric metric) {
  Sample sample(runs.seeds.size());
  for (size_t seed = 0; seed < sample.size(); ++seed)
    sample[seed] = ValueOf(runs, strategy, seed, metric);
  return sample;
}

Estimate BoundedMean(const Sample& sample, IntervalMethod method, bool is_share) {
  const bool never_negative =
      std::ranges::all_of(sample, [](const auto& value) { return value.value_or(0) >= 0; });
  return Bounded(EstimateMean(sample, method), never_negative, is_share);
}

Estimate MeanCpuSeconds(const ComparisonRuns& runs, size_t strategy, IntervalMethod method) {
  Sample sample(runs.seeds.size());
  for (size_t seed = 0; seed < sample.size(); ++seed)
    sample[seed] = CpuSecondsOf(runs, strategy, seed);
  return BoundedMean(sample, method, /*is_share=*/false);
}

Criterion Measure(const Comparison& comparison, Metric metric) {
  Criterion criterion{metric};
  std::vector<Sample> samples;
  for (size_t strategy = 0; strategy < comparison.means.size(); ++strategy) {
    samples.push_back(SampleOf(comparison.runs, strategy, metric));
    criterion.means.push_back(comparison.Mean(strategy, metric).mean);
  }
  criterion.differences = PairedDifferences(samples, comparison.method);
  return criterion;
}

// The order within a shared rank: by the criteria's means, then by name.
std::vector<size_t> ListingOrder(const Comparison& comparison) {
  std::vector<size_t> order(comparison.runs.strategies.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t strategy) {
    std::vector<double> badness;
    for (const Criterion& criterion : comparison.criteria) {
      const std::optional<double> mean = criterion.means[strategy];
      badness.push_back(Badness(criterion.metric, mean));
    }
    return std::pair(badness, comparison.runs.strategies[strategy]);
  });
  return order;
}

}  // namespace

std::optional<double> ValueOf(const ComparisonRuns& runs, size_t strategy, size_t seed,
                              Metric metric) {
  const bool shadow = IsShadowMetric(metric);
  const RunResult& run = shadow ? runs.shadow_runs[seed] : runs.closed_loop[strategy][seed];
  if (!HasMetrics(run.status)) return std::nullopt;
  const std::optional<double> value =
      (shadow ? run.shadow.at(runs.strategies[strategy]) : run.metrics).Get(metric);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<double> CpuSecondsOf(const ComparisonRuns& runs, size_t strategy, size_t seed) {
  if (runs.cpu_seconds.empty() || !HasMetrics(runs.closed_loop[strategy][seed].status))
    return std::nullopt;
  const double seconds = runs.cpu_seconds[strategy][seed];
  return std::isfinite(seconds) ? std::optional(seconds) : std::nullopt;
}

std::vector<Metric> RankingMetrics(std::optional<Metric> rank_by) {
  std::vector<Metric> metrics = {"trips", "collisions", "missed", "false_alarms"};
  if (rank_by) {
    FOOTHOLD_CHECK(rank_by->info().better != Better::kNeither, "a ranking metric has a direction");
    std::erase(metrics, *rank_by);
    metrics.insert(metrics.begin(), *rank_by);
  }
  return metrics;
}

Comparison Analyse(ComparisonRuns runs, std::optional<Metric> rank_by) {
  CheckShape(runs);
  Comparison comparison{std::move(runs)};
  const ComparisonRuns& all = comparison.runs;
  const std::vector<Metric> criteria = RankingMetrics(rank_by);
  const size_t count = all.strategies.size();
  comparison.method =
      AffordableMethod(count * (kMetrics.size() + criteria.size() * count), all.seeds.size());
  for (size_t strategy = 0; strategy < all.strategies.size(); ++strategy) {
    comparison.failed_runs.push_back(static_cast<int>(
        std::ranges::count_if(all.closed_loop[strategy], HasFailed, &RunResult::status)));
    std::vector<Estimate>& means = comparison.means.emplace_back();
    for (const Metric metric : AllMetrics()) {
      means.push_back(
          BoundedMean(SampleOf(all, strategy, metric), comparison.method, IsShare(metric)));
    }
    if (!all.cpu_seconds.empty())
      comparison.cpu_seconds.push_back(MeanCpuSeconds(all, strategy, comparison.method));
  }
  for (const Metric metric : criteria) {
    comparison.criteria.push_back(Measure(comparison, metric));
  }
  comparison.ranking = Rank(ListingOrder(comparison), comparison.failed_runs, comparison.criteria);
  return comparison;
}

}  // namespace foothold::reports
