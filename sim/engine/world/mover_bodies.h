// What the world must know of a scenario's movers before it has a map.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_MOVER_BODIES_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_MOVER_BODIES_H_

#include <optional>
#include <vector>

#include "scenarios/scenario.h"
#include "sim/physics/body_definition.h"

namespace foothold::sim {

// A guided body for each mover, group by group. Its position is the middle of its underside.
std::vector<BodyDefinition> MoverBodies(const scenarios::Scenario& scenario);

// The box around all waypoints and tracks, if there are any.
std::optional<Aabb> BoundsOfGivenWays(const scenarios::Scenario& scenario);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_MOVER_BODIES_H_
