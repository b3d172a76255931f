// The strategies that a run can name: the runtime's, and the oracle as a reference.
#ifndef FOOTHOLD_SIM_ENGINE_STRATEGIES_H_
#define FOOTHOLD_SIM_ENGINE_STRATEGIES_H_

#include <optional>
#include <string>
#include <vector>

#include "runtime/nav/invalidation/registry.h"
#include "sim/oracle/oracle.h"

namespace foothold::sim {

// For names and parameters. Its `oracle` cannot be made.
nav::StrategyRegistry KnownStrategies();

// The names of those that a game could use, which are compared unless others are asked for.
std::vector<std::string> PracticalStrategies();

// `oracle` must outlive the strategies, and be set before one named "oracle" is shown a tick.
nav::StrategyRegistry StrategiesWith(const std::optional<Oracle>& oracle);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_STRATEGIES_H_
