// A study's strategies, and what its settings make of them.
#ifndef FOOTHOLD_SIM_SWEEP_LINEUP_H_
#define FOOTHOLD_SIM_SWEEP_LINEUP_H_

#include <string>
#include <vector>

#include "runtime/core/result.h"
#include "scenarios/study/study.h"

namespace foothold::sim {

// Fills in the study's strategies, baseline and replay strategy where it leaves them out. Checks
// them, the driver, and every setting of a parameter.
Status CompleteStrategies(scenarios::Study& study);

// The strategies of one condition, with its parameters. Each is spelt in one way, whatever the way
// that it was written: "chunk:size=8", and "chunk" for the default size.
struct Lineup {
  std::vector<std::string> strategies;  // As many as the study has. Two may be the same.
  std::string driver;
};

// Requires that CompleteStrategies() passed.
Lineup LineupOf(const scenarios::Study& study, const scenarios::Study::Condition& condition);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_LINEUP_H_
