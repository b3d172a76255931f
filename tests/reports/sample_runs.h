// Invented runs, shaped like those of a real comparison.
#ifndef FOOTHOLD_TESTS_REPORTS_SAMPLE_RUNS_H_
#define FOOTHOLD_TESTS_REPORTS_SAMPLE_RUNS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/model/records.h"

namespace foothold::reports {

// Runs in which every metric is 0 but `trips`, which is 100, and `invalidations`, which is 5.
ComparisonRuns LevelRuns(const std::vector<std::string>& strategies, size_t seeds);

// Gives a strategy a value on each seed, in both the closed-loop and the shadow runs.
void SetValues(ComparisonRuns& runs, size_t strategy, Metric metric,
               const std::vector<double>& values);

// Sets the score of a run without collisions, and its parts, at a work price of 100.
void SetScore(RunResult& run, double progress, double time_spent, double work);

// The nine built-in strategies on ten seeds of a busy warehouse.
ComparisonRuns WarehouseRuns();

// Shelves, a costly patch, obstacles and agents.
Scene WarehouseScene(int columns, int rows, int agents);

}  // namespace foothold::reports

#endif  // FOOTHOLD_TESTS_REPORTS_SAMPLE_RUNS_H_
