#ifndef FOOTHOLD_RUNTIME_MOTION_DEPENETRATION_H_
#define FOOTHOLD_RUNTIME_MOTION_DEPENETRATION_H_

#include <optional>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"
#include "runtime/motion/walker.h"

namespace foothold {

struct FreePlace {
  Vec3 feet;
  Walker walker;  // With the skin if there is room for it, and otherwise without.
};

// The skin that the mover uses. It is slightly less than the setting, so that rounding cannot block
// a path that keeps exactly that distance.
double WorkingSkin(const MoverSettings& settings);

// A place at or near `feet` where the character overlaps nothing, and that is not behind a wall.
std::optional<FreePlace> FindFreePlace(const CollisionWorld& world, const MoverSettings& settings,
                                       const Vec3& feet);

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_MOTION_DEPENETRATION_H_
