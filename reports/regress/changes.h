// How one run differs from the same run of a baseline.
#ifndef FOOTHOLD_REPORTS_REGRESS_CHANGES_H_
#define FOOTHOLD_REPORTS_REGRESS_CHANGES_H_

#include <optional>
#include <string>
#include <vector>

#include "reports/model/metrics.h"
#include "reports/regress/result_set.h"
#include "reports/regress/verdict.h"

namespace foothold::reports::regress {

// Whether the metric counts work done, and not an outcome.
bool IsWork(Metric metric);

struct Change {
  double size = 0;    // Of several changes, the largest is shown.
  std::string words;  // What `values` do not say. May be empty.
  std::vector<ValueChange> values;
};

// "trips 100 → 90 (-10%), 2 other metrics, ticks 717 → 726 (+1.26%)".
std::string ValuesInWords(const std::vector<ValueChange>& values);

// Each requires runs that have metrics, and looks only at `metrics`.
// The hash, the ticks, the actions, and the metrics that do not rest on work.
std::optional<Change> BehaviourChange(const RunRecord& before, const RunRecord& now,
                                      const std::vector<Metric>& metrics, bool compare_hashes);
// Work that rose by more than the share `budget`.
std::optional<Change> WorkRise(const RunRecord& before, const RunRecord& now,
                               const std::vector<Metric>& metrics, double budget);
// Work that rose or fell.
std::optional<Change> WorkChange(const RunRecord& before, const RunRecord& now,
                                 const std::vector<Metric>& metrics);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_CHANGES_H_
