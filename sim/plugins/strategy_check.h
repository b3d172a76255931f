// The tests of `foothold check --strategy`.
#ifndef FOOTHOLD_SIM_PLUGINS_STRATEGY_CHECK_H_
#define FOOTHOLD_SIM_PLUGINS_STRATEGY_CHECK_H_

#include <cstdint>
#include <optional>
#include <string>

#include "foothold/core/result.h"
#include "scenarios/scenario.h"
#include "sim/experiment/run.h"

namespace foothold::sim {

struct StrategyCheckOptions {
  std::string strategy;                           // The name of a registered strategy.
  const scenarios::Scenario* scenario = nullptr;  // If null, each seed generates a scenario.
  uint64_t first_seed = 0;
  int seeds = 1;
  int jobs = 1;
};

// For each kind of fault, the occurrence with the lowest seed.
struct StrategyFindings {
  struct Fault {
    uint64_t seed = 0;
    std::string message;
  };

  std::optional<Fault> failed_run;  // The strategy threw, or failed a check of the engine.
  std::optional<Fault> not_deterministic;
  std::optional<Fault> not_restored;
  std::optional<Fault> miss;
  std::optional<Fault> late;  // A path was not flagged on the tick that it became invalid.

  int64_t runs = 0;
  int64_t restores = 0;
  // Totals from the runs in which the strategy was a shadow of `none`.
  int64_t invalidations = 0;
  int64_t detected_at_once = 0;
  int64_t missed = 0;
  int64_t false_alarms = 0;
};

// On each seed, runs the strategy as the driver and as a shadow. Each run is compared with two
// copies: an identical run, and one that is repeatedly saved and restored. Returns an error for bad
// input.
Result<StrategyFindings> ExamineStrategy(const StrategyCheckOptions& options,
                                         const Progress& progress = {});

// Compares a strategy's CPU time with the work that it is charged for. All values are in nominal
// microseconds. Measured times are scaled by how fast this machine sweeps paths.
struct WorkFinding {
  // The limit is generous, because both the weights and short timings are imprecise.
  static constexpr double kMostRatio = 4;

  double used = 0;       // The time spent in the strategy's own calls.
  double charged = 0;    // The work of those calls, both counted and declared.
  double allowance = 0;  // Free time for call overhead, and one look at each agent on each tick.

  double limit() const { return kMostRatio * charged + allowance; }
  bool passed() const { return used <= limit(); }
};

// Times the strategy as the driver, on a busy warehouse and then on `scenario` unless that is null.
// Returns the first finding that fails, or else the last. Returns an error for bad input.
Result<WorkFinding> CheckDeclaredWork(const std::string& strategy,
                                      const scenarios::Scenario* scenario, uint64_t seed);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PLUGINS_STRATEGY_CHECK_H_
