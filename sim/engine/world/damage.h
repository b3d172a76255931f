// Faults that a scenario asks for. The same `how` always gives the same fault.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_DAMAGE_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_DAMAGE_H_

#include <cstdint>
#include <string>

#include "foothold/climbing/action.h"
#include "foothold/climbing/graph_definition.h"

namespace foothold::sim {

// Truncates the document, deletes a line or changes a value. The result may still be valid.
std::string Damaged(std::string json, uint32_t how);

// Each breaks one of the rules of a valid definition.
climbing::Action Damaged(climbing::Action action, uint32_t how);
climbing::GraphDefinition Damaged(climbing::GraphDefinition graph, uint32_t how);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_DAMAGE_H_
