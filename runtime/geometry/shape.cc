#include "foothold/geometry/shape.h"

#include <cmath>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "runtime/geometry/mesh_queries.h"
#include "runtime/geometry/solid.h"

namespace foothold {

Aabb BoundsOf(const PosedShape& shape) { return Solid(shape).Bounds(); }

double SignedDistance(const PosedShape& shape, const Capsule& capsule) {
  const Solid solid(shape);
  if (solid.kind != Solid::Kind::kMesh) return Separate(solid, capsule).distance;
  constexpr int kMostDoublings = 64;
  for (int doublings = 0; doublings < kMostDoublings; ++doublings) {
    const double within = std::ldexp(1.0, doublings);
    if (const auto nearest = SeparateFromMesh(solid, capsule, within)) return nearest->gap.distance;
  }
  return kInfinity;
}

}  // namespace foothold
