// Finds the lattice nodes at which a path starts and ends.
#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_ENDPOINTS_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_ENDPOINTS_H_

#include <functional>
#include <optional>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/path.h"
#include "foothold/nav/sweeper.h"
#include "runtime/nav/search/reachability.h"

namespace foothold::nav {

// How many cells away, along an axis, a body may have to look for a standing point.
inline int EntryReach(const NavMap& map, ProfileId profile) {
  return Floor(map.FootprintInCells(profile)) + 2;
}

// The nearest standing point that `feet` can walk straight to. On a blocked patch the map cannot
// tell where the obstacle is, so the walk is then also tested with the real body in `world`.
std::optional<Location> FindEntry(const NavMap& map, const CollisionWorld& world, ProfileId profile,
                                  const Vec3& feet, Sweeper& sweeper);

// For when FindEntry() fails, as on the very edge of a floor. Returns the nearest standing point
// that the real body can walk straight to, even if the map shows that walk as blocked.
std::optional<Location> FindSafeGround(const NavMap& map, const CollisionWorld& world,
                                       ProfileId profile, const Vec3& feet);

// `point`, or the nearest of a few places within `tolerance` of it where the footprint fits.
// `suits`, if given, must accept any place other than `point`.
std::optional<Vec3> FittingPlace(const NavMap& map, ProfileId profile, const Vec3& point,
                                 double tolerance, Sweeper& sweeper,
                                 const std::function<bool(const Vec3&)>& suits = nullptr);

// `goal`, or the point below it if it hovers over a floor by no more than the body's height.
Vec3 OnFloorBelow(const NavMap& map, ProfileId profile, const Vec3& goal);

// The last waypoints of a path to `goal`, or none if the body does not fit there. The first is a
// FittingPlace() on the floor below the goal. A body also fits at some places where the map's
// footprint does not, as on the rim of a floor. The first is then a fitting place nearby, and the
// second is the goal, which is reached by an approach.
Route EndOfPathTo(const NavMap& map, const CollisionWorld& world, ProfileId profile,
                  const Vec3& goal, double tolerance, Sweeper& sweeper);
// The same for agents that may not know what is at their goal. The map alone says where a body
// fits.
Route EndOfPathTo(const NavMap& map, ProfileId profile, const Vec3& goal, double tolerance,
                  Sweeper& sweeper);

struct Exit {
  Location node;
  Vec3 end;  // The path's end: the goal, or a place near it if the footprint does not fit there.
};

// The nearest standing point with a straight walk to `goal`, or else to a place within
// `tolerance` of the goal.
std::optional<Exit> FindExit(const NavMap& map, ProfileId profile, const Vec3& goal,
                             double tolerance, Sweeper& sweeper);

// Whether `line` is clear, or else a search would find a route between its ends. Runs no search.
// `regions` must be those of `profile` on `map`.
bool AnyRouteJoins(const NavMap& map, const CollisionWorld& world, ProfileId profile,
                   const Leg& line, Reachability& regions, Sweeper& sweeper);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_ENDPOINTS_H_
