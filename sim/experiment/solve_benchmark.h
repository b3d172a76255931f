// Solves a pathfinding benchmark for a point agent.
#ifndef FOOTHOLD_SIM_EXPERIMENT_SOLVE_BENCHMARK_H_
#define FOOTHOLD_SIM_EXPERIMENT_SOLVE_BENCHMARK_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/maps/benchmark.h"
#include "sim/experiment/run.h"

namespace foothold::sim {

struct SolvedQuery {
  scenarios::Query query;
  double cost = -1;      // -1 for no path.
  bool blocked = false;  // It starts or ends on a wall, and was not searched.
  bool mismatches = false;
};

struct SolvedBenchmark {
  std::vector<SolvedQuery> queries;
  double mean_us = 0;  // Of wall-clock time, for a search and its route.
  int64_t fallbacks = 0;
  // Otherwise the planner is not optimal on the grid, and is judged by whether a path exists.
  bool lengths_compared = true;
};

Result<SolvedBenchmark> SolveBenchmark(const scenarios::Benchmark& benchmark,
                                       std::string_view planner_name,
                                       const Progress& progress = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_SOLVE_BENCHMARK_H_
