// Random shapes, on which to check the real routines against the slow ones.
#ifndef FOOTHOLD_TESTS_RUNTIME_GEOMETRY_REFERENCE_H_
#define FOOTHOLD_TESTS_RUNTIME_GEOMETRY_REFERENCE_H_

#include <cmath>
#include <vector>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/convex_hull.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "runtime/core/random.h"
#include "sim/audit/plain_distance.h"

namespace foothold::reference {

// The true signed distance until the capsule's axis is inside the shape. It stays negative after.
inline double CapsuleDistance(const PosedShape& shape, const Capsule& capsule) {
  const auto at = [&](double z) { return PointDistance(shape, capsule.feet + Vec3{0, 0, z}); };
  return Least(capsule.radius, capsule.height - capsule.radius, at) - capsule.radius;
}

inline Vec3 RandomPoint(RandomStream& random, double reach) {
  return {random.Uniform(-reach, reach), random.Uniform(-reach, reach),
          random.Uniform(-reach, reach)};
}

inline Quat RandomRotation(RandomStream& random) {
  const double quarter = std::acos(0.0);
  const double yaw = random.Uniform(-4, 4);
  switch (random.Below(5)) {
    case 0:
      return {};
    case 1:
      return Quat::FromYaw(yaw);
    case 2:
      return Quat::FromYawPitchRoll(yaw, quarter, 0);
    default:
      return Quat::FromAxisAngle(Normalized(RandomPoint(random, 1)), yaw);
  }
}

// Any bounded shape, thin slabs and discs included.
inline Shape RandomShape(RandomStream& random) {
  const auto size = [&] {
    return random.Chance(0.2) ? random.Uniform(0.001, 0.05) : random.Uniform(0.1, 1.2);
  };
  switch (random.Below(6)) {
    case 0:
      return SphereShape{size()};
    case 1:
      return CapsuleShape{size(), size()};
    case 2:
      return CylinderShape{size(), size()};
    case 3: {
      std::vector<Vec3> points(random.Between(4, 10));
      const double flatness = size();
      for (Vec3& point : points) {
        point = RandomPoint(random, 1);
        point.z *= flatness;
      }
      return HullShape{*ConvexHull::Around(points)};
    }
    default:
      return BoxShape{{size(), size(), size()}};
  }
}

inline PosedShape RandomPosedShape(RandomStream& random, double reach) {
  return {RandomShape(random), {RandomPoint(random, reach), RandomRotation(random)}};
}

}  // namespace foothold::reference

#endif  // FOOTHOLD_TESTS_RUNTIME_GEOMETRY_REFERENCE_H_
