// The climbing documents that a scenario names, read and validated.
#ifndef FOOTHOLD_SCENARIOS_LOADING_CLIMBING_INPUTS_H_
#define FOOTHOLD_SCENARIOS_LOADING_CLIMBING_INPUTS_H_

#include <map>
#include <string>
#include <variant>

#include "foothold/climbing/action.h"
#include "foothold/climbing/graph_definition.h"
#include "foothold/climbing/shared_profile.h"
#include "foothold/climbing/snapshot.h"

namespace foothold::scenarios {

struct ClimbingInputs {
  using Definition = std::variant<climbing::SharedProfile, climbing::Action>;

  // By the name of the scenario's profile, for each profile that climbs.
  std::map<std::string, climbing::SharedProfile> profiles;
  // The rest are by file name, spelled as in the scenario's `spec`.
  std::map<std::string, climbing::GraphDefinition> graphs;
  std::map<std::string, Definition> definitions;
  std::map<std::string, climbing::Snapshot> snapshots;
};

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_CLIMBING_INPUTS_H_
