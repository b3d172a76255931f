// Ranks contenders by the mean of one metric. A contender's standing comes from its own runs alone,
// so no rival changes the order of two others. docs/metrics.md gives the rule.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_RANKING_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_RANKING_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "reports/study/analysis/settings.h"

namespace foothold::reports {

struct Place {
  size_t strategy = 0;
  int rank = 1;         // One more than the number of contenders ahead.
  int failed_runs = 0;  // Closed-loop runs.
};

// A failed run scores 0, but has no value for any other metric. So that failing on the hard seeds
// cannot improve a rank, those metrics rank by the number of failed runs first, and then by the
// mean.
constexpr bool RanksByFailuresFirst(Metric metric) { return metric != Metric("score"); }

// The best first. Only equal means share a rank, and those are listed by name. Requires a setting,
// and a metric with a better direction.
std::vector<Place> Rank(std::span<const Setting> settings, Metric metric);

// The order of the ranking that the report of this `compare` gives.
std::vector<size_t> RankOrder(const ComparisonRuns& runs, std::optional<Metric> rank_by);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_RANKING_H_
