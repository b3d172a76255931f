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

// Where the shapes that overlap a character at `feet` push it. Returns nothing if the character is
// crushed: the shapes push against each other, or through a wall, or would lift it by more than a
// step (or its radius, if that is more). A rising shape may also lift it as far as the shape has
// risen in the last `seconds`.
std::optional<FreePlace> FindFreePlace(const CollisionWorld& world, const MoverSettings& settings,
                                       const Vec3& feet, double seconds = 0);

// The same for a character that is being placed, and may be lifted any distance. Returns `feet` if
// there is no way out.
Vec3 FindPlaceToStart(const CollisionWorld& world, const MoverSettings& settings, const Vec3& feet);

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_MOTION_DEPENETRATION_H_
