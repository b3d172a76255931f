#ifndef FOOTHOLD_TESTS_RUNTIME_CLIMBING_MESH_OF_BOXES_H_
#define FOOTHOLD_TESTS_RUNTIME_CLIMBING_MESH_OF_BOXES_H_

#include <variant>
#include <vector>

#include "foothold/geometry/shape.h"

namespace foothold {

// The surfaces of some boxes as one mesh, as a level editor exports them: with the faces that are
// buried in other boxes, and with mixed winding.
inline MeshShape MeshOfBoxes(const std::vector<PosedShape>& boxes) {
  std::vector<Vec3> vertices;
  std::vector<TriangleMesh::Triangle> triangles;
  for (const PosedShape& box : boxes) {
    const auto first = static_cast<uint32_t>(vertices.size());
    const Vec3 half = std::get<BoxShape>(box.shape).half_extents;
    for (const double z : {-half.z, half.z}) {
      for (const double y : {-half.y, half.y}) {
        for (const double x : {-half.x, half.x}) vertices.push_back(ToWorld(box.pose, {x, y, z}));
      }
    }
    for (const auto [across, u, v] : {TriangleMesh::Triangle{1, 2, 4}, {2, 4, 1}, {4, 1, 2}}) {
      for (const uint32_t corner : {first, first + across}) {
        triangles.push_back({corner, corner + u, corner + u + v});
        triangles.push_back({corner, corner + u + v, corner + v});
      }
    }
  }
  return {*TriangleMesh::Create(vertices, triangles)};
}

}  // namespace foothold

#endif  // FOOTHOLD_TESTS_RUNTIME_CLIMBING_MESH_OF_BOXES_H_
