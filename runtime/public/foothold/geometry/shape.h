// The shapes that a world is made of. All but a mesh are convex solids. Sizes are positive, and are
// measured about the origin of the shape's own frame.
#ifndef FOOTHOLD_GEOMETRY_SHAPE_H_
#define FOOTHOLD_GEOMETRY_SHAPE_H_

#include <memory>
#include <variant>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/convex_hull.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/triangle_mesh.h"

namespace foothold {

// A half-space: everything below the height of its pose. It is always level.
struct GroundShape {};

struct BoxShape {
  Vec3 half_extents;
};

struct SphereShape {
  double radius = 0;
};

// Along Z.
struct CapsuleShape {
  double radius = 0;
  double half_length = 0;  // From the middle to the centre of a cap. May be 0.
};

// Along Z.
struct CylinderShape {
  double radius = 0;
  double half_height = 0;
};

struct HullShape {
  std::shared_ptr<const ConvexHull> hull;
};

// A level, a prop or a height field. Queries treat each triangle as a convex shape of no thickness,
// and answer for the first or deepest.
struct MeshShape {
  std::shared_ptr<const TriangleMesh> mesh;
};

using Shape = std::variant<GroundShape, BoxShape, SphereShape, CapsuleShape, CylinderShape,
                           HullShape, MeshShape>;

struct PosedShape {
  Shape shape;
  Pose pose;
};

inline PosedShape BoxFilling(const Aabb& box) {
  return {BoxShape{(box.max - box.min) / 2}, {(box.min + box.max) / 2}};
}

// Transforms a shape from its body's frame to the world's.
inline PosedShape operator*(const Pose& body_pose, const PosedShape& local) {
  return {local.shape, body_pose * local.pose};
}

// Whether two boxes intersect or touch.
constexpr bool BoxesMeet(const Aabb& a, const Aabb& b) {
  return a.min.x <= b.max.x && a.min.y <= b.max.y && a.min.z <= b.max.z && b.min.x <= a.max.x &&
         b.min.y <= a.max.y && b.min.z <= a.max.z;
}

// The tightest box. The ground's is infinite in every direction but up. A mesh's is the box around
// its own bounds, as they are posed.
Aabb BoundsOf(const PosedShape& shape);

// The gap between the shape and the capsule. If they overlap, minus the penetration depth.
double SignedDistance(const PosedShape& shape, const Capsule& capsule);

}  // namespace foothold

#endif  // FOOTHOLD_GEOMETRY_SHAPE_H_
