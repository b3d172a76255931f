// Random still worlds, and the ways through them as the real shapes alone give them.
#ifndef FOOTHOLD_TESTS_RUNTIME_NAV_MAP_RANDOM_WORLD_H_
#define FOOTHOLD_TESTS_RUNTIME_NAV_MAP_RANDOM_WORLD_H_

#include <vector>

#include "foothold/geometry/shape_world.h"
#include "foothold/nav/profile.h"
#include "runtime/core/random.h"

namespace foothold::nav {

// A square of ground from the origin, with doors, corridors, stairs, ramps, clutter and low roofs.
struct RandomWorld {
  static constexpr double kSide = 7;

  // With `as_mesh`, the ground and the boxes of `all` are one untidy mesh.
  RandomWorld(const Profile& profile, RandomStream& random, bool as_mesh = false);

  ShapeWorld all;
  ShapeWorld floors;  // Without the roofs.
  ShapeWorld roofs;
};

// Floods a lattice of 2 cm with a body that is `margin` wider and higher than the profile needs.
// Returns up to `count` random places from each region of it. A place counts if its whole footprint
// is over the highest floors, which have headroom, and no slope or step beyond the limits.
std::vector<std::vector<Vec3>> SampleRegions(const RandomWorld& world, const Profile& profile,
                                             double margin, size_t count, RandomStream& random);

}  // namespace foothold::nav

#endif  // FOOTHOLD_TESTS_RUNTIME_NAV_MAP_RANDOM_WORLD_H_
