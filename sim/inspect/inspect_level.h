// What `foothold inspect` does, between loading a scenario and printing.
#ifndef FOOTHOLD_SIM_INSPECT_INSPECT_LEVEL_H_
#define FOOTHOLD_SIM_INSPECT_INSPECT_LEVEL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/tick.h"
#include "reports/inspect/level_report.h"
#include "reports/view3d/model.h"
#include "scenarios/scenario.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {

struct InspectOptions {
  uint64_t seed = 0;
  std::vector<std::string> profiles;  // Default: all that the scenario defines or uses.
  std::optional<Tick> tick;           // If set, the run goes on to the end of this tick first.
  bool draw = false;                  // Whether to make the model.
};

struct InspectedLevel {
  reports::LevelReport report;
  reports::Model model;
};

// If an agent or a crowd does not fit the world, inspects the level without any, and says so in a
// note. Every error is bad input.
Result<InspectedLevel> InspectLevel(const scenarios::Scenario& scenario,
                                    const InspectOptions& options);

// What keeps an agent from its goal, between two ticks. Unset unless its last search found no path.
std::optional<reports::Obstruction> WhyStranded(const Simulation& simulation, nav::AgentId agent);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_INSPECT_INSPECT_LEVEL_H_
