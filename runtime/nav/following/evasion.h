// Ways out of the way of a moving body, for when it would not help to stop.
#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_EVASION_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_EVASION_H_

#include <optional>

#include "foothold/nav/path.h"
#include "foothold/nav/sweeper.h"
#include "runtime/nav/following/motion_guard.h"

namespace foothold::nav {

// A search goes round a body where the body is now, which is no help against one that comes head
// on. This returns `path` with a short first leg to one side, if that is safe in the guard's view.
std::optional<Path> FindEvasivePath(const NavMap& map, const MotionGuard& guard, const Path& path,
                                    Sweeper& sweeper);

// The nearest place, within a short straight walk, at which no body threatens the agent. Nothing if
// there is none, or if it is not threatened where it stands.
std::optional<Vec2> FindPlaceToDodge(const CollisionWorld& world, const NavMap& map,
                                     const Agent& agent, const MotionGuard& guard,
                                     Sweeper& sweeper);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_EVASION_H_
