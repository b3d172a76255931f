// Ranks from paired differences. docs/metrics.md gives the rule.
#ifndef FOOTHOLD_REPORTS_RANKING_H_
#define FOOTHOLD_REPORTS_RANKING_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "reports/metrics.h"
#include "reports/statistics.h"

namespace foothold::reports {

// How the strategies did on one metric that has a better direction.
struct Criterion {
  Metric metric;
  std::vector<std::optional<double>> means;          // [strategy]
  std::vector<std::vector<Difference>> differences;  // [a][b] is a minus b.

  // Whether a's mean is on the better side of b's over their common seeds, clearly or not.
  bool Favours(size_t a, size_t b) const;
};

// Why a strategy ranks behind a rival with which it was level until then.
struct Setback {
  enum class Cause { kFailedRuns, kUndefined, kClearlyWorse };

  Cause cause = Cause::kClearlyWorse;
  std::optional<Metric> metric;  // Absent for kFailedRuns.
  size_t rival = 0;
};

struct Place {
  size_t strategy = 0;
  int rank = 1;                   // One more than the number of strategies ahead.
  std::vector<Setback> setbacks;  // In the order of the criteria. Empty for rank 1.
};

// Best first. Strategies that share a rank differ clearly on no criterion, and keep the order of
// `order`, which lists each strategy once. `failed_runs` is by strategy.
std::vector<Place> Rank(std::span<const size_t> order, std::span<const int> failed_runs,
                        std::span<const Criterion> criteria);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_RANKING_H_
