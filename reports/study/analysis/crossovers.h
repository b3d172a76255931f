// Where two strategies change places along a factor.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_CROSSOVERS_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_CROSSOVERS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "reports/model/metrics.h"
#include "reports/study/analysis/pooling.h"

namespace foothold::reports {

// `first` is clearly better than `second` at the axis point `from`, and clearly worse at the later
// point `to`. Curves that merely touch or cross within their noise give none.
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

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_CROSSOVERS_H_
