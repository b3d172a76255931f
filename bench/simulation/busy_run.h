#ifndef FOOTHOLD_BENCH_SIMULATION_BUSY_RUN_H_
#define FOOTHOLD_BENCH_SIMULATION_BUSY_RUN_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "scenarios/scenario.h"
#include "sim/engine/simulation.h"

namespace foothold::bench {

// Solid agents that are given a new goal whenever they arrive, among boxes that come and go.
struct Workload {
  std::string grid;  // The text of a scenario's `world.grid`.
  int64_t agents = 0;
  double obstacles_per_second = 0;
  std::vector<std::string> overrides;  // As for --set. The planner is `jps` unless one says.

  scenarios::Scenario Load() const;
};

// The grid of a square of rooms, `side` cells wide.
std::string RoomsOfSide(int64_t side);

// A run that never ends. It has no oracle unless it has shadows.
class BusyRun {
 public:
  explicit BusyRun(const Workload& workload, std::vector<std::string> shadows = {});

  void Step(int64_t ticks = 1);
  // Until every agent has had its first search.
  void WarmUp();
  const sim::Simulation& simulation() const { return *simulation_; }

 private:
  const scenarios::Scenario scenario_;
  std::unique_ptr<sim::Simulation> simulation_;
};

}  // namespace foothold::bench

#endif  // FOOTHOLD_BENCH_SIMULATION_BUSY_RUN_H_
