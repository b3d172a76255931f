// Runs strategies against each other on the same seeds.
#ifndef FOOTHOLD_SIM_EXPERIMENT_COMPARE_H_
#define FOOTHOLD_SIM_EXPERIMENT_COMPARE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/records.h"
#include "scenarios/scenario.h"
#include "sim/experiment/run.h"

namespace foothold::sim {

struct CompareOptions {
  std::vector<std::string> strategies;  // Contenders: at least one, without repeats.
  std::string driver = "none";          // Of the shadow runs.
  uint64_t first_seed = 0;
  int seeds = 10;
  int jobs = 1;
  bool timed = false;  // Repeat the closed-loop runs without scoring, and time them.
};

// For each seed: one run in which the strategies of all the contenders are shadows, and one that
// each contender drives. The scenario's own strategy, shadows and expectations play no part.
// Timings aside, the result does not depend on `jobs`. An error is bad input, as a confined crowd
// is.
Result<reports::ComparisonRuns> Compare(const scenarios::Scenario& scenario,
                                        const CompareOptions& options,
                                        const Progress& progress = {});

// Whether each seed has another map.
bool MapDependsOnSeed(const v1::Scenario& spec);
// Builds the world of one seed, and gives its ConfinedCrowds().
Result<std::vector<Error>> FindConfinedCrowds(const scenarios::Scenario& scenario, uint64_t seed,
                                              nav::FirstMap* first_map = nullptr);

// One run of a comparison. With `scene`, also takes a picture of the run: at a late tick on which
// many agents still have paths.
Status PlayRun(const scenarios::Scenario& scenario, const RunOptions& options,
               reports::RunResult& result, reports::Scene* scene = nullptr);

struct RunTime {
  double cpu_seconds = 0;           // Of all its ticks.
  double strategy_cpu_seconds = 0;  // The part spent in calls of the strategy.
};
// Makes the same run without shadows or scoring, for the CPU time that it takes.
Result<RunTime> TimeRun(const scenarios::Scenario& scenario, const RunOptions& options);

// Finds a metric that can be ranked: either more or less of it is better. An error's `where` is
// empty.
Result<reports::Metric> MetricToRankBy(const std::string& name);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_COMPARE_H_
