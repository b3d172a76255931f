// A study's runs as a ranking with its statistics. A `compare` is a study of one condition.
// docs/reports.md gives the method. A strategy, or contender, is named by its index throughout.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_ANALYSIS_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_ANALYSIS_H_

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "reports/format/metric_display.h"
#include "reports/model/study_runs.h"
#include "reports/study/analysis/crossovers.h"
#include "reports/study/analysis/diagnoses.h"
#include "reports/study/analysis/failures.h"
#include "reports/study/analysis/pooling.h"
#include "reports/study/analysis/prices.h"
#include "reports/study/analysis/ranking.h"
#include "reports/study/analysis/settings.h"
#include "reports/study/analysis/tuning.h"
#include "reports/study/analysis/winners.h"

namespace foothold::reports {

// From one strategy's runs alone.
struct PooledMean {
  Estimate estimate;
  Coverage coverage;
};

struct MetricSummary {
  Metric metric;
  std::vector<PooledMean> means;  // [strategy]
  // [strategy] minus the reference. Empty unless the metric was tested.
  std::vector<PooledDifference> differences;
};

// The whole study, a family, or a level of a factor.
struct Slice {
  std::string label;
  size_t settings = 0;
  std::vector<MetricSummary> metrics;

  // Null if it has no such metric.
  const MetricSummary* Find(Metric metric) const;
  // These require the metric.
  const Estimate& Mean(size_t strategy, Metric metric) const {
    return Find(metric)->means[strategy].estimate;
  }
  const Difference& Lead(size_t strategy, Metric metric) const {
    return Find(metric)->differences[strategy].difference;
  }
};

// One strategy at the axis point `to`, minus itself at the earlier point `from`.
struct LevelDifference {
  Metric metric;
  size_t strategy = 0;
  size_t from = 0;
  size_t to = 0;
  PooledDifference paired;
};

struct Curve {
  FactorAxis axis;
  std::vector<Slice> slices;  // For each point.
  std::vector<Crossover> crossovers;
  std::vector<Metric> unbalanced;  // Metrics on which a strategy's levels share no setting.
  // On the primary metric, efficiency and work. Empty unless the axis is aligned.
  std::vector<LevelDifference> level_differences;
};

// What separates a contender from the one listed above it.
enum class Gap {
  kNone,  // It is listed first.
  kTie,
  kClear,
  kUnclear,
  kFailedRuns,  // It has more failed runs.
  kUndefined,   // It has no value.
};

// Points into its study.
struct StudyAnalysis {
  const StudyRuns* study = nullptr;
  Metric primary = "score";  // What is ranked.
  Sampling sampling = Sampling::kRandom;
  std::vector<Place> ranking;  // The best first.
  std::vector<size_t> order;   // The strategies of `ranking`.
  size_t reference = 0;        // A sweep's baseline, or a comparison's leader.
  std::vector<size_t> drawn;   // As many of the best as a figure holds, with the reference.
  // [strategy]: what to say beside its rank, such as "no_guard=true".
  std::vector<std::vector<std::string>> remarks;
  std::vector<double> work_prices;     // Of the conditions, distinct and rising. Empty if unknown.
  std::optional<double> tick_rate_hz;  // Absent unless all conditions have the same.

  std::vector<Metric> tested;    // Those with differences in `overall`, the primary one first.
  std::vector<Metric> detailed;  // Those in the other slices, where only `primary` is tested.
  // By places in `order`, the better one first: the worse minus the better, for each of `tested`.
  // Has all pairs of the best 50, and each contender with the leader, the reference and the next.
  std::map<std::pair<size_t, size_t>, std::vector<PooledDifference>> pairs;

  size_t planned_runs = 0;
  std::vector<Failure> failures;
  Tuning tuning;
  // Settings in which the study excludes a level that tuning chose: "maze, rate=2".
  std::vector<std::string> dropped;
  // False if the levels that tuning chose put the strategies in different shadow runs.
  bool same_paths = true;
  Slice overall;
  // [strategy]. Each is empty unless it was measured.
  std::vector<Estimate> cpu_seconds;
  std::vector<Estimate> strategy_cpu_seconds;
  PriceAnalysis prices;
  std::vector<Slice> families;  // Empty for a `compare`.
  std::vector<Curve> curves;    // For each factor that has several levels.
  std::vector<LocalWinner> local_winners;
  std::vector<Diagnosis> diagnoses;

  bool is_sweep() const { return study->kind == StudyRuns::Kind::kSweep; }
  size_t leader() const { return order.front(); }
  const ComparisonRuns& first_runs() const { return study->conditions.front().runs; }
  const std::string& Name(size_t strategy) const { return first_runs().strategies[strategy]; }
  std::string Quoted(size_t strategy) const { return QuotedName(Name(strategy)); }
  MetricDisplay Display(Metric metric) const { return MetricDisplay(metric, tick_rate_hz); }
  size_t seeds() const { return first_runs().seeds.size(); }
  // For each strategy.
  size_t PlannedRunsIn(const Slice& slice) const { return slice.settings * seeds(); }
  const Factor& FactorOf(const Curve& curve) const { return study->factors[curve.axis.factor]; }
  // The first `most` of `order`. If the reference is not among them, it replaces the last.
  std::vector<size_t> Best(size_t most) const;
  size_t PlaceOf(size_t strategy) const;
  // Strategy `a` minus `b`. Requires a tested metric, and one of `pairs` or a strategy and itself.
  PooledDifference Between(size_t a, size_t b, Metric metric) const;
  Gap GapAbove(size_t place) const;
};

// Requires a condition, a strategy, a seed, and a run (failed or not) in every slot.
StudyAnalysis AnalyseStudy(const StudyRuns& study);

// The costs that misses are plotted against.
inline constexpr auto kFrontCosts =
    std::to_array<Metric>({"work", "false_alarms", "revalidations", "expansions", "checks"});

// [strategy]: whether it has both means, and no other is as low on both and lower on one.
std::vector<bool> ParetoFront(std::span<const Estimate> x, std::span<const Estimate> y);

// [strategy]
std::vector<Estimate> MeansOf(const Slice& slice, Metric metric);

// Whether any strategy has a mean.
bool HasMeans(const Slice& slice, Metric metric);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_ANALYSIS_H_
