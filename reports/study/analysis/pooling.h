// Turns values in many settings into one value a seed. The same seed in two settings is not
// independent evidence, and is often the very same run, so the seed is the unit.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_POOLING_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_POOLING_H_

#include <cstddef>
#include <span>
#include <vector>

#include "reports/stats/statistics.h"

namespace foothold::reports {

// [setting][seed]: one quantity of one strategy. Grids that are combined must have the same shape.
using Grid = std::vector<Sample>;

// How much data a pooled value is based on.
struct Coverage {
  size_t settings = 0;
  size_t values = 0;
  int fewest_seeds = 0;  // In any of those settings.
};

struct Pooled {
  // The jackknife's pseudo-values, leaving out a seed at a time, of the mean of the settings'
  // means. Without gaps they are each seed's mean over the settings. With gaps, every setting that
  // has a value keeps its weight, and the sample has `measured_seeds`.
  Sample by_seed;
  Coverage coverage;
};

Pooled Pool(const Grid& grid);

// Cell by cell.
Grid Minus(const Grid& a, const Grid& b);

// Leaves values only where all the grids have one.
void KeepCommon(std::span<Grid> grids);

// `levels` are one strategy's grids at the levels of a factor. Leaves only the settings that have
// values at every level that has any. If no setting does, changes nothing and returns false.
bool KeepSharedSettings(std::span<Grid> levels);

struct PooledDifference {
  Difference difference;
  Coverage coverage;
};

// Tests pooled differences as one family, and keeps their intervals within `range`.
std::vector<PooledDifference> TestPooled(std::span<const Pooled> family, const Interval& range,
                                         Sampling sampling);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_POOLING_H_
