// A shape in the world's frame, prepared for exact queries. ShapeWorld stores these.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_SOLID_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_SOLID_H_

#include <optional>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/shape.h"

namespace foothold {

// An overlap shallower than this is a touch, in metres.
inline constexpr double kTouchDepth = 1e-9;

struct Solid {
  enum class Kind { kGround, kBox, kCapsule, kCylinder, kHull, kMesh };

  Solid() = default;
  // A hull or mesh must outlive the solid.
  explicit Solid(const PosedShape& posed);

  Vec3 DirectionToLocal(const Vec3& v) const {
    return {Dot(v, x_axis), Dot(v, y_axis), Dot(v, z_axis)};
  }
  Vec3 DirectionToWorld(const Vec3& v) const { return x_axis * v.x + y_axis * v.y + z_axis * v.z; }
  Vec3 PointToLocal(const Vec3& point) const { return DirectionToLocal(point - centre); }
  Vec3 PointToWorld(const Vec3& point) const { return centre + DirectionToWorld(point); }

  // A point that is farthest along `direction`. Both are local. Not for the ground or a mesh.
  Vec3 Support(const Vec3& direction) const;
  Aabb Bounds() const;

  Kind kind = Kind::kGround;
  bool upright = true;  // Its Z axis is vertical.
  Vec3 centre;
  // A box's half extents; for a round shape, its radius twice and half the length of its axis. A
  // sphere is a capsule of no length.
  Vec3 half;
  Vec3 x_axis;
  Vec3 y_axis;
  Vec3 z_axis;
  union {
    const ConvexHull* hull = nullptr;
    const TriangleMesh* mesh;
  };
};

struct Separation {
  double distance = 0;  // Negative in an overlap.
  Vec3 normal;          // Unit, and out of the solid.
  Vec3 point;           // On the solid.
};

// These take a convex solid. mesh_queries.h has their counterparts for a mesh.

Separation Separate(const Solid& solid, const Capsule& capsule);

// CollisionWorld's queries, against one solid. The handles of a Hit are left null.
std::optional<Hit> SweepAgainst(const Solid& solid, const Capsule& capsule, const Vec3& motion);
std::optional<Hit> RaycastAgainst(const Solid& solid, const Vec3& origin, const Vec3& motion);
std::optional<SolidSpan> SpanOver(const Solid& solid, const Rect& area);

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_SOLID_H_
