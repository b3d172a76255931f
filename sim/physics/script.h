// Where the bodies are that MuJoCo does not move.
#ifndef FOOTHOLD_SIM_PHYSICS_SCRIPT_H_
#define FOOTHOLD_SIM_PHYSICS_SCRIPT_H_

#include "foothold/core/tick.h"
#include "foothold/geometry/collision_world.h"
#include "sim/physics/scene.h"

namespace foothold::sim {

// Where a body is at `tick`, and its velocity on the way there. Both come from the time that has
// passed, so no error builds up. `before` is its pose on the tick before.
BodyState ScriptedState(const Body& body, const Pose& before, Tick tick, double tick_seconds);

// Whether a body that stands still at `tick` will set off again by itself.
bool WillMoveAgain(const Body& body, Tick tick, double tick_seconds);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_SCRIPT_H_
