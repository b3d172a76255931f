#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_FALLING_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_FALLING_H_

#include "foothold/nav/agent.h"
#include "foothold/nav/nav_map.h"

namespace foothold::nav {

// Whether the agent falls below every floor that the map has had, and so will not land.
inline bool HasLeftTheWorld(const NavMap& map, const Agent& agent) {
  return !agent.body.grounded &&
         agent.body.feet.z + map.profile(agent.profile).body.height < Metres(map.lowest_mm());
}

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_FALLING_H_
