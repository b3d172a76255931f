// CollisionWorld's queries, against one solid that is a mesh. Handles are left null, and ties go to
// the lower triangle.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_MESH_QUERIES_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_MESH_QUERIES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/triangle_mesh.h"
#include "runtime/geometry/box_tree.h"
#include "runtime/geometry/eight_boxes.h"
#include "runtime/geometry/face.h"
#include "runtime/geometry/solid.h"

namespace foothold {

struct MeshSeparation {
  Separation gap;
  int32_t triangle = kNoTriangle;
};

// The nearest triangle, if its distance from the capsule is less than `within`.
std::optional<MeshSeparation> SeparateFromMesh(const Solid& solid, const Capsule& capsule,
                                               double within);

// A part of a motion, as two displacements from its start.
struct Stretch {
  Vec3 from;
  Vec3 to;
};

// Each finds the first hit if that lies on `stretch`. Otherwise it finds none, or any hit.
std::optional<Hit> SweepAgainstMesh(const Solid& solid, const Capsule& capsule, const Vec3& motion,
                                    const Stretch& stretch);
std::optional<Hit> RaycastAgainstMesh(const Solid& solid, const Vec3& origin, const Vec3& motion,
                                      const Stretch& stretch);

// `cache` may be null, and changes no result.
void AppendMeshSpans(const Solid& solid, const Rect& area, SpanCache* cache,
                     std::vector<SolidSpan>& spans);

// Calls visit(triangle) for each triangle that meets a finite box of the world, and for some that
// are near it, in no stated order.
template <typename Visit>
void ForTrianglesNear(const Solid& solid, const Aabb& box, const Visit& visit) {
  const Vec3 middle = solid.PointToLocal((box.min + box.max) / 2);
  const auto reach = [half = (box.max - box.min) / 2](const Vec3& axis) {
    return Dot(Max(axis, -axis), half);
  };
  const Vec3 half = {reach(solid.x_axis), reach(solid.y_axis), reach(solid.z_axis)};
  solid.mesh->tree().ForEachIn(BoxRegion({middle - half, middle + half}), visit);
}

// The same for the triangles that are within Face::kReach of lying over `area`.
template <typename Visit>
void ForTrianglesOver(const Solid& solid, const Rect& area, const Visit& visit) {
  const Aabb bounds = solid.Bounds();
  constexpr Vec3 kReach = Vec3{1, 1, 1} * Face::kReach;
  const Vec3 low = Max(bounds.min, WithZ(area.min, -kInfinity)) - kReach;
  const Vec3 high = Min(bounds.max, WithZ(area.max, kInfinity)) + kReach;
  if (low.x <= high.x && low.y <= high.y) ForTrianglesNear(solid, {low, high}, visit);
}

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_MESH_QUERIES_H_
