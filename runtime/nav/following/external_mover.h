// Keeps the navigator's stand-in for an agent in step with the game's own mover. The stand-in walks
// the path like any other body, with the same guard and traffic, and its step is the velocity that
// the game is asked for.
#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_EXTERNAL_MOVER_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_EXTERNAL_MOVER_H_

#include <optional>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/agent.h"

namespace foothold::nav {

// Before a tick: puts the stand-in at the point of `journey` that is nearest to the reported place,
// and returns the progress there. Without a path, more than a radius from it, or on another floor,
// the stand-in goes to the reported place itself, and nothing is returned.
std::optional<double> PlaceStandIn(const CollisionWorld& world, const Profile& profile,
                                   const Journey& journey, Motion& motion);

// The stand-in turns at once, but the game's mover has inertia. Returns the highest speed from
// which that mover could take the corners ahead, with the profile's acceleration, and stay near the
// path.
double SpeedForCorners(const Profile& profile, const Path& path, double progress);

// After a tick in which the stand-in walked from `start`: sets the velocity for the game.
void SetSafeVelocity(const CollisionWorld& world, const Profile& profile, const Vec3& start,
                     double seconds, Motion& motion);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_EXTERNAL_MOVER_H_
