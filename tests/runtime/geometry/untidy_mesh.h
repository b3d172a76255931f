// Shapes as the triangles that an exporter might leave of them.
#ifndef FOOTHOLD_TESTS_RUNTIME_GEOMETRY_UNTIDY_MESH_H_
#define FOOTHOLD_TESTS_RUNTIME_GEOMETRY_UNTIDY_MESH_H_

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "foothold/geometry/shape.h"
#include "foothold/geometry/triangle_mesh.h"
#include "runtime/core/random.h"

namespace foothold::reference {

// Faces are cut up unevenly, so that edges end in the middle of others. Some triangles are inside
// out, some faces are there twice, and no two triangles share an index.
class UntidyMesh {
 public:
  explicit UntidyMesh(uint64_t seed) : random_(seed, "untidy") {}

  // A parallelogram.
  void AddFace(const Vec3& corner, const Vec3& u, const Vec3& v, int most_cuts = 3) {
    for (int copies = random_.Chance(0.1) ? 2 : 1; copies > 0; --copies) {
      const int columns = random_.Between(1, most_cuts);
      const int rows = random_.Between(1, most_cuts);
      const auto at = [&](int i, int j) {
        return corner + u * (1.0 * i / columns) + v * (1.0 * j / rows);
      };
      for (int i = 0; i < columns; ++i) {
        for (int j = 0; j < rows; ++j) {
          const std::array<Vec3, 4> quad = {at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)};
          const int first = random_.Between(0, 1);
          AddTriangle(quad[first], quad[first + 1], quad[first + 2]);
          AddTriangle(quad[first], quad[first + 2], quad[(first + 3) % 4]);
        }
      }
    }
  }

  void AddBox(const Vec3& half, const Pose& pose) {
    const std::array<Vec3, 3> arms = {Rotate(pose.rotation, {half.x, 0, 0}),
                                      Rotate(pose.rotation, {0, half.y, 0}),
                                      Rotate(pose.rotation, {0, 0, half.z})};
    for (int i = 0; i < 3; ++i) {
      const Vec3& u = arms[(i + 1) % 3];
      const Vec3& v = arms[(i + 2) % 3];
      AddFace(pose.position + arms[i] - u - v, u * 2, v * 2);
      AddFace(pose.position - arms[i] - u - v, v * 2, u * 2);
    }
  }

  void AddTriangle(const Vec3& a, Vec3 b, Vec3 c) {
    if (random_.Chance(0.3)) std::swap(b, c);
    const auto first = static_cast<uint32_t>(vertices_.size());
    vertices_.insert(vertices_.end(), {a, b, c});
    triangles_.push_back({first, first + 1, first + 2});
  }

  // As a file holds them.
  void RoundToFloats() {
    for (Vec3& v : vertices_)
      v = {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
  }

  MeshShape Shape() const { return {*TriangleMesh::Create(vertices_, triangles_)}; }

 private:
  RandomStream random_;
  std::vector<Vec3> vertices_;
  std::vector<TriangleMesh::Triangle> triangles_;
};

}  // namespace foothold::reference

#endif  // FOOTHOLD_TESTS_RUNTIME_GEOMETRY_UNTIDY_MESH_H_
