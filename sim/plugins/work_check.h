// Compares a strategy's CPU time with the work that it is charged for.
#ifndef FOOTHOLD_SIM_PLUGINS_WORK_CHECK_H_
#define FOOTHOLD_SIM_PLUGINS_WORK_CHECK_H_

#include <cstdint>
#include <string>

#include "foothold/core/result.h"
#include "scenarios/scenario.h"

namespace foothold::sim {

// All values are in nominal microseconds. Measured times are scaled by how fast this machine sweeps
// paths.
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

#endif  // FOOTHOLD_SIM_PLUGINS_WORK_CHECK_H_
