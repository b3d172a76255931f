// Where two strategies change places along a factor.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_CROSSOVERS_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_CROSSOVERS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "reports/metrics.h"
#include "reports/statistics.h"

namespace foothold::reports {

// `first` is clearly better than `second` on the rung `from`, and clearly worse on the later rung
// `to`. Curves that merely touch or cross within their noise give none.
struct Crossover {
  Metric metric;
  size_t first = 0;
  size_t second = 0;
  size_t from = 0;
  size_t to = 0;
  double holm_p = 1;  // Corrected for the rungs and for the pairs.
};

// `samples` is [rung][strategy]. Looks at each pair of `strategies`, and gives for each the nearest
// two rungs on which it clearly differs in opposite ways.
std::vector<Crossover> FindCrossovers(Metric metric, std::span<const std::vector<Sample>> samples,
                                      std::span<const size_t> strategies, IntervalMethod method);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_CROSSOVERS_H_
