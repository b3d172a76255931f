#include "foothold/nav/surface.h"

#include "foothold/core/math.h"

namespace foothold::nav {

WalkLimits::WalkLimits(const Profile& profile)
    // A body may reach 1 mm into the agent's space without blocking it.
    : height_mm(Millimetres(profile.body.height + profile.body.skin) - 1),
      step_mm(Millimetres(profile.body.step_height)),
      slope_permille(Millimetres(Tan(profile.body.max_slope_radians))),
      drop_mm(Millimetres(profile.max_drop)) {}

}  // namespace foothold::nav
