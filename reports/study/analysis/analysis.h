// A study's runs as a ranking with its statistics. A `compare` is a study of one condition.
// docs/reports.md gives the method. A strategy, or contender, is named by its index throughout.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_ANALYSIS_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_ANALYSIS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reports/format/metric_display.h"
#include "reports/model/metrics.h"
#include "reports/model/study_runs.h"
#include "reports/stats/statistics.h"
#include "reports/study/analysis/pooling.h"
#include "reports/study/analysis/ranking.h"
#include "reports/study/analysis/settings.h"

namespace foothold::reports {

// Two strategies change places along a factor: `first` is clearly better than `second` at the axis
// point `from`, and clearly worse at the later point `to`. Curves that merely touch or cross within
// their noise give none.
struct Crossover {
  Metric metric;
  size_t first = 0;
  size_t second = 0;
  size_t from = 0;
  size_t to = 0;
  double holm_p = 1;  // The larger of the p-values at `from` and `to`.
};

// `grids` is [strategy][point]. Tests each pair of `strategies` on each point, as one family, and
// gives for each pair the nearest two points on which it clearly differs in opposite ways.
std::vector<Crossover> FindCrossovers(Metric metric, std::span<const std::vector<Grid>> grids,
                                      std::span<const size_t> strategies, Sampling sampling);

// Who ranks first at each combination of factors' levels. A curve averages over the other factors,
// and so can hide a contender that wins only where two of them meet.
struct LocalWinner {
  std::string combination;  // "rate=8, crowd=40".
  size_t factors = 0;       // How many factors `combination` names. The scenario counts as one.
  size_t strategy = 0;      // The winner. The overall leader wins a tie.
  // The winner minus the leader. Holm's family is every rival at every combination of the same
  // factors, since any of them could have won.
  PooledDifference lead;
};

// Looks at each pair of the factors that vary and are not tuned, and then at all of them together.
// `leader` ranks first over all the settings. Empty unless two factors vary and there is a rival.
std::vector<LocalWinner> FindLocalWinners(const StudyRuns& study, std::span<const Setting> settings,
                                          Metric metric, size_t leader, Sampling sampling);

struct PriceRange {
  double from = 0;
  double to = 0;
  std::vector<size_t> winners;  // Several only if they tie within the range.
};

// Who has the best mean score at each work price. The runs hold all that this needs. All empty if
// no contender has a score.
struct PriceAnalysis {
  std::vector<double> prices;  // 0, then ten to a decade from 1 to 10,000.
  std::vector<std::vector<std::optional<double>>> scores;  // [price][strategy]: the means.
  // They cover the prices from end to end. A lead that begins and ends between two of `prices`,
  // with the same winner on both sides, is not found.
  std::vector<PriceRange> ranges;
};

PriceAnalysis AnalysePrices(std::span<const Setting> settings);

struct Tuning {
  std::vector<Levels> chosen;        // [strategy]. Levels of factors that are not tuned are 0.
  std::vector<std::string> reasons;  // [strategy]: "best on misses". Empty if nothing is tuned.
};

// Chooses each strategy's levels of the tuned factors, from the tuning seeds alone. Keeps the
// levels that the fewest settings exclude, and ranks those as contenders are ranked. Ties go to the
// score and other main metrics, and last to the level that is listed first. No strategy's choice
// depends on another's runs.
Tuning Tune(const StudyRuns& study, Metric primary);

// A run that did not end well.
struct Failure {
  std::string strategy;  // The driver.
  bool shadow = false;
  uint64_t seed = 0;
  RunStatus status = RunStatus::kFailed;
  std::vector<std::string> reasons;
  std::string condition;  // Of a sweep.
  bool tuning = false;

  // "'chunk'", "'none' (shadow run)", or "'chunk' (tuning) in maze, rate=2".
  std::string RunName() const;
};

// The runs that failed, then the missing ones, then those that only failed an expectation.
std::vector<Failure> Failures(const StudyRuns& study);

// Closed-loop and shadow runs, those for tuning included.
size_t CountPlannedRuns(const StudyRuns& study);

struct Measurement {
  std::string_view quantity;  // "distance per trip".
  bool tested = true;         // If not, it only helps to choose among the causes.
  double subject = 0;         // The two means, over the runs that both have.
  double reference = 0;
  Estimate difference;
};

// One strategy that shows a symptom, set against the rival or level that shows it best.
struct DiagnosedCase {
  size_t strategy = 0;
  std::string subject;    // "centerline", or "world at crowd=200".
  std::string reference;  // "corridor", or "world at crowd=20".
  double holm_p = 1;
  std::vector<Measurement> evidence;
  // `subject` and `reference`, quoted for a sentence: "'world' at crowd=200".
  std::string subject_in_words;
  std::string reference_in_words;
};

// The likely cause of a symptom. A symptom is two clear differences at once, between two strategies
// or between two levels of a factor. A cause is named only if the strategy's own runs fit it. The
// chance that noise alone gives a report any diagnosis is at most kAlpha.
struct Diagnosis {
  std::string_view code;  // "weights", "dependency_region", "late_detection" or "budget".
  std::string_view symptom;
  std::string_view cause;
  std::string_view advice;
  std::vector<DiagnosedCase> cases;  // At least one.
};

// Compares the `rivals` with one another and along each of the `axes`, and every other strategy
// with the `baseline`.
std::vector<Diagnosis> Diagnose(const StudyRuns& study, std::span<const Setting> settings,
                                std::span<const FactorAxis> axes, std::span<const size_t> rivals,
                                size_t baseline, Sampling sampling);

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
