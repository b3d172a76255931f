// Runs a scenario once, to learn whether and how it fails.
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
  // Equal for two runs that fail in the same way. It is an invariant's name, the text of one of the
  // engine's own checks, or the `value` of an expectation.
  std::string kind;
  std::string message;  // As `run` prints it.
};

struct Trial {
  std::optional<Failure> failure;  // The first failure, if any.
  Tick ticks = 0;
  uint64_t hash = 0;
  std::set<std::string, std::less<>> situations;  // Empty without an audit.
};

// Runs the scenario as `run` does, except that an audited scenario without expectations stops as
// soon as it is calm. Returns an error for bad input.
Result<Trial> Try(const scenarios::Scenario& scenario);

// The same, loading exactly the text and files that Write() would write.
Result<Trial> Try(const GeneratedScenario& generated);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SOAK_TRIAL_H_
