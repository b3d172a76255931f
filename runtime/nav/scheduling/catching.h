// Finds the places from which a chaser can catch its quarry.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_CATCHING_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_CATCHING_H_

#include <cstddef>
#include <functional>
#include <vector>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/roster.h"
#include "runtime/nav/search/endpoints.h"

namespace foothold::nav {

// Up to `most` places, nearest to the chaser's goal first. Each is a standing point that `accept`
// accepts, or the end of a short walk from one toward the goal.
std::vector<Exit> CatchingPlaces(const NavMap& map, const CollisionWorld& world,
                                 const Roster& roster, AgentId chaser, size_t most,
                                 Sweeper& sweeper, const std::function<bool(Location)>& accept);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_CATCHING_H_
