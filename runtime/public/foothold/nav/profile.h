#ifndef FOOTHOLD_NAV_PROFILE_H_
#define FOOTHOLD_NAV_PROFILE_H_

#include <cstdint>

#include "foothold/motion/mover.h"

namespace foothold::nav {

// A profile's index in its map's list of profiles.
using ProfileId = uint32_t;

// A kind of agent: its body, its limits and its cost preferences.
struct Profile {
  MoverSettings body;     // Requires step_height < height / 2, so that steps are unambiguous.
  double speed = 2;       // In metres a second.
  double max_drop = 0;    // The highest ledge that the agent will step off.
  double slope_cost = 0;  // Added for each metre of height gained or lost.
  double turn_cost = 0;   // Added for each radian turned.

  // The one radius that planners, smoothing, strategies and the oracle use.
  double footprint() const { return body.radius + body.skin; }
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_PROFILE_H_
