#ifndef FOOTHOLD_SIM_ENGINE_WORLD_LIFTS_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_LIFTS_H_

#include <vector>

#include "foothold/links/lift.h"
#include "scenarios/scenario.h"
#include "sim/physics/physics_world.h"

namespace foothold::sim {

// The bodies that are there at the start, do not turn, and glide from one rest to another, by
// events or on a loop. Whether an agent could stand on one is left to the runtime.
std::vector<links::Lift> ListLifts(const v1::Scenario& spec, const PhysicsWorld& physics);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_LIFTS_H_
