// Solves a pathfinding benchmark for a point agent.
#ifndef FOOTHOLD_SIM_EXPERIMENT_PLAN_H_
#define FOOTHOLD_SIM_EXPERIMENT_PLAN_H_

#include <string_view>
#include <vector>

#include "runtime/core/result.h"
#include "scenarios/benchmark.h"
#include "sim/experiment/run.h"

namespace foothold::sim {

struct SolvedQuery {
  scenarios::Query query;
  double cost = -1;      // -1 for no path.
  bool blocked = false;  // It starts or ends on a wall, and was not searched.

  // Files round their lengths to as few as two decimals.
  bool mismatches() const;
};

struct SolvedBenchmark {
  std::vector<SolvedQuery> queries;
  double mean_us = 0;  // Of wall-clock time, for a search and its route.
};

Result<SolvedBenchmark> SolveBenchmark(const scenarios::Benchmark& benchmark,
                                       std::string_view planner_name,
                                       const Progress& progress = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_PLAN_H_
