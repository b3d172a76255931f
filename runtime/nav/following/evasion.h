// Ways out of the way of a moving body, for when it would not help to stop.
#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_EVASION_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_EVASION_H_

#include <optional>

#include "foothold/nav/path.h"
#include "foothold/nav/sweeper.h"
#include "runtime/nav/following/motion_guard.h"

namespace foothold::nav {

// A search goes round a body where the body is now, and so into the way of one that turns, or goes
// slowly ahead. This returns `path` with a wider swing round the place `closes_at` along it, which
// meets no body and is at most `most_added` metres longer.
std::optional<Path> FindWiderPath(const NavMap& map, const MotionGuard& guard, const Path& path,
                                  double closes_at, double most_added, Sweeper& sweeper);

// Against a body that comes head on: returns `path` with a short first leg to one side, if that is
// safe in the guard's view.
std::optional<Path> FindEvasivePath(const NavMap& map, const MotionGuard& guard, const Path& path,
                                    Sweeper& sweeper);

// The nearest place, within a short straight walk, at which no body threatens the agent. Nothing if
// there is none, or if it is not threatened where it stands.
std::optional<Vec2> FindPlaceToDodge(const CollisionWorld& world, const NavMap& map,
                                     const Agent& agent, const MotionGuard& guard,
                                     Sweeper& sweeper);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_EVASION_H_
