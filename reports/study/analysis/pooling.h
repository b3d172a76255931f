// Turns values in many settings into one value a seed. The same seed in two settings is not
// independent evidence, and is often the very same run, so the seed is the unit.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_POOLING_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_POOLING_H_

#include <cstddef>
#include <span>
#include <vector>

#include "reports/statistics.h"

namespace foothold::reports {

// [setting][seed]: one quantity of one strategy. Grids that meet have the same shape.
using Grid = std::vector<Sample>;

// What a pooled value rests on.
struct Coverage {
  size_t settings = 0;
  size_t values = 0;
  int fewest_seeds = 0;  // In any of those settings.
};

struct Pooled {
  // Its mean gives each setting the same weight, however many seeds that has lost. Its spread is
  // that between seeds. Without gaps, it is each seed's mean over the settings. With
  // gaps, it has `measured_seeds`.
  Sample by_seed;
  Coverage coverage;
  bool never_negative = true;
};

// Leaves out thin settings: those with under half the seeds of the fullest one, or with a single
// seed where another has more. Nothing tells how much their mean varies.
Pooled Pool(const Grid& grid);

// Cell by cell.
Grid Minus(const Grid& a, const Grid& b);

// Leaves values only where all the grids have one, and in no thin setting.
void KeepCommon(std::span<Grid> grids);

// The same, but a grid with under half the values of the fullest is emptied instead, so that one
// strategy that mostly fails does not take the others' results with it.
void KeepComparable(std::span<Grid> grids);

// `levels` is [level][strategy], each level after KeepComparable. Leaves only the settings that
// have values at every level that has any. If there is none such, changes nothing and returns
// false.
bool KeepSharedSettings(std::span<std::vector<Grid>> levels);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_POOLING_H_
