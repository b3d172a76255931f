// One run, for the sake of how it fails.
#ifndef FOOTHOLD_SIM_SOAK_TRIAL_H_
#define FOOTHOLD_SIM_SOAK_TRIAL_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "foothold/core/result.h"
#include "foothold/core/tick.h"
#include "scenarios/scenario.h"
#include "sim/soak/generated_scenario.h"

namespace foothold::sim {

struct Failure {
  // The same for two runs that fail in the same way: an invariant's name, the statement of one of
  // the engine's own checks, or an expectation's value.
  std::string kind;
  std::string message;  // As `run` prints it.
};

struct Trial {
  std::optional<Failure> failure;  // The first.
  Tick ticks = 0;
  uint64_t hash = 0;
  std::set<std::string, std::less<>> situations;  // Empty without an audit.
};

// As `run` does it, but an audited scenario without expectations stops as soon as all is calm. An
// error is bad input.
Result<Trial> Try(const scenarios::Scenario& scenario);

// The same, from the very text and files that Write() gives.
Result<Trial> Try(const GeneratedScenario& generated);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SOAK_TRIAL_H_
