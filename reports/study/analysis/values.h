// The values that the analysis reads from runs. `strategy` and `seed` are indices.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_VALUES_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_VALUES_H_

#include <cstddef>
#include <optional>

#include "reports/model/study_runs.h"
#include "reports/stats/statistics.h"

namespace foothold::reports {

// Whether the run was made and has no metrics. A missing run does not count as failed.
constexpr bool HasFailed(RunStatus status) {
  return !HasMetrics(status) && status != RunStatus::kMissing;
}

// From the shadow run for a detection metric, and otherwise from the closed-loop run. Absent if the
// metric is undefined or the run has no metrics, except that a failed run scores 0.
std::optional<double> ValueOf(const ComparisonRuns& runs, size_t strategy, size_t seed,
                              Metric metric);

// The score that the run would have at another work price.
std::optional<double> ScoreAtPrice(const ComparisonRuns& runs, size_t strategy, size_t seed,
                                   double work_price);

// Absent unless the run was timed.
std::optional<double> CpuSecondsOf(const ComparisonRuns& runs, size_t strategy, size_t seed);
std::optional<double> StrategyCpuSecondsOf(const ComparisonRuns& runs, size_t strategy,
                                           size_t seed);

// Whether any closed-loop run that finished has a value for `metric`. Tuning runs do not count.
bool AnyRunHas(const StudyRuns& study, Metric metric);

// Whether one contender spent time on a task after the warm-up, and another had none left to spend.
// The quicker one then has no score, so the scores that there are would favour the slower.
bool SomeFinishedWithinWarmUp(const StudyRuns& study);

// The study's primary metric, which by default is the score. Trips replace the score if
// SomeFinishedWithinWarmUp(), or if runs finished and none has a score.
Metric RankedMetric(const StudyRuns& study);

// The values that a metric can take, and those that a difference of two can.
Interval RangeOf(Metric metric);
Interval RangeOfDifferences(Metric metric);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_VALUES_H_
