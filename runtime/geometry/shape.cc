#include "foothold/geometry/shape.h"

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "runtime/geometry/solid.h"

namespace foothold {

Aabb BoundsOf(const PosedShape& shape) { return Solid(shape).Bounds(); }

double SignedDistance(const PosedShape& shape, const Capsule& capsule) {
  return Separate(Solid(shape), capsule).distance;
}

}  // namespace foothold
