// A study's runs as statistics, in one shape for a `compare` and a sweep. docs/reports.md gives the
// method. A strategy is named by its index throughout.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_ANALYSIS_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_ANALYSIS_H_

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/comparison.h"
#include "reports/findings.h"
#include "reports/study/analysis/crossovers.h"
#include "reports/study/analysis/diagnoses.h"
#include "reports/study/analysis/pooling.h"
#include "reports/study/analysis/settings.h"
#include "reports/study/analysis/tuning.h"
#include "reports/study_runs.h"

namespace foothold::reports {

struct PooledMean {
  Estimate estimate;
  Coverage coverage;
};

// A strategy minus the reference.
struct PooledDifference {
  Difference difference;
  Coverage coverage;
};

struct MetricSummary {
  Metric metric;
  std::vector<PooledMean> means;              // [strategy]
  std::vector<PooledDifference> differences;  // [strategy]. Empty unless the metric was tested.

  // In a sweep, all the strategies that have a mean have this coverage.
  Coverage Common() const;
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

struct Curve {
  Ladder ladder;
  std::vector<Slice> slices;  // For each rung.
  std::vector<Crossover> crossovers;
  std::vector<Metric> unbalanced;  // On these, the levels had no setting in common.
};

// Points into its study.
struct StudyAnalysis {
  const StudyRuns* study = nullptr;
  std::optional<Comparison> comparison;  // Of a `compare`.
  IntervalMethod method = IntervalMethod::kBootstrap;
  size_t reference = 0;  // A sweep's baseline, or a comparison's leader.
  Metric primary = "trips";
  std::vector<Metric> tested;    // Those with differences in `overall`.
  std::vector<Metric> detailed;  // Those in the other slices, where only `primary` is tested.
  std::vector<size_t> order;     // Every strategy, the best first.
  std::vector<size_t> drawn;     // As many of those as a figure holds, with the reference.

  size_t planned_runs = 0;
  std::vector<Failure> failures;
  Tuning tuning;
  // Settings in which the study excludes a level that tuning chose: "maze, rate=2".
  std::vector<std::string> dropped;
  // False if the levels that tuning chose put the strategies in different shadow runs.
  bool same_paths = true;
  Slice overall;
  // [strategy], in a sweep: the reference's mean on `primary`, over the runs of that difference.
  std::vector<std::optional<double>> paired_reference_means;
  std::vector<Estimate> cpu_seconds;  // [strategy]. Empty unless the runs were timed.
  std::vector<Slice> families;        // Empty for a `compare`.
  std::vector<Curve> curves;          // For each factor that has several levels.
  std::vector<Diagnosis> diagnoses;

  const ComparisonRuns& first_runs() const { return study->conditions.front().runs; }
  const std::string& Name(size_t strategy) const { return first_runs().strategies[strategy]; }
  std::string Quoted(size_t strategy) const { return QuotedName(Name(strategy)); }
  size_t seeds() const { return first_runs().seeds.size(); }
  // For each strategy.
  size_t PlannedRunsIn(const Slice& slice) const { return slice.settings * seeds(); }
  const Factor& FactorOf(const Curve& curve) const { return study->factors[curve.ladder.factor]; }
  // The first `most` of `order`, of which the last gives way to the reference if need be.
  std::vector<size_t> Best(size_t most) const;
};

StudyAnalysis AnalyseStudy(const StudyRuns& study);

// The arrival rate, since an agent that never moves does well on much else. Then `primary`, the
// outcomes of a ranking, and work.
std::vector<Metric> MainMetrics(Metric primary);

// What misses are set against.
inline constexpr auto kFrontCosts =
    std::to_array<Metric>({"revalidations", "expansions", "checks", "false_alarms"});

// [strategy]: whether it has both means, and no other is as low on both and lower on one.
std::vector<bool> ParetoFront(std::span<const Estimate> x, std::span<const Estimate> y);

// [strategy]
std::vector<Estimate> MeansOf(const Slice& slice, Metric metric);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_ANALYSIS_H_
