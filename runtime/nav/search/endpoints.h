// Where a journey gets on and off the lattice.
#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_ENDPOINTS_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_ENDPOINTS_H_

#include <optional>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/sweeper.h"

namespace foothold::nav {

// The nearest standable centre that `feet` can walk straight to. From a blocked cell the map cannot
// tell which way the obstacle lies, so the real body must get there through `world` too.
std::optional<Location> FindEntry(const NavMap& map, const CollisionWorld& world, ProfileId profile,
                                  const Vec3& feet, Sweeper& sweeper);

// For feet that have no entry, as on the very edge of a floor: the nearest standable centre that
// the real body can walk straight to, whatever the map says of the way.
std::optional<Location> FindSafeGround(const NavMap& map, const CollisionWorld& world,
                                       ProfileId profile, const Vec3& feet);

// `point`, or the nearest of a few places within `tolerance` of it where the footprint fits.
std::optional<Vec3> FittingPlace(const NavMap& map, ProfileId profile, const Vec3& point,
                                 double tolerance, Sweeper& sweeper);

struct Exit {
  Location node;
  Vec3 end;  // Of the path: the goal or, where the footprint does not fit there, a place near it.
};

// The nearest standable centre with a straight walk to `goal`, or else to a place within
// `tolerance`.
std::optional<Exit> FindExit(const NavMap& map, ProfileId profile, const Vec3& goal,
                             double tolerance, Sweeper& sweeper);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_ENDPOINTS_H_
