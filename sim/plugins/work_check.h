// Holds the CPU time of a strategy against the work that it is charged for.
#ifndef FOOTHOLD_SIM_PLUGINS_WORK_CHECK_H_
#define FOOTHOLD_SIM_PLUGINS_WORK_CHECK_H_

#include <cstdint>
#include <string>

#include "foothold/core/result.h"
#include "scenarios/scenario.h"

namespace foothold::sim {

// All in nominal microseconds: a time is scaled by this machine's speed at sweeping paths.
struct WorkFinding {
  // Weights are rough, and so are short timings.
  static constexpr double kMostRatio = 4;

  double used = 0;       // By the strategy's own calls.
  double charged = 0;    // For those calls: what the engine counted, and what it declared.
  double allowance = 0;  // For being called, and for one look at each agent on each tick.

  double limit() const { return kMostRatio * charged + allowance; }
  bool passed() const { return used <= limit(); }
};

// Times the strategy as the driver, on a busy warehouse and then on `scenario` unless that is null.
// Returns the first finding that has not passed, or else the last. An error is bad input.
Result<WorkFinding> CheckDeclaredWork(const std::string& strategy,
                                      const scenarios::Scenario* scenario, uint64_t seed);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PLUGINS_WORK_CHECK_H_
