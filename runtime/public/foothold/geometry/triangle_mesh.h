#ifndef FOOTHOLD_GEOMETRY_TRIANGLE_MESH_H_
#define FOOTHOLD_GEOMETRY_TRIANGLE_MESH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"

namespace foothold {

class BoxTree;

// Heights at the points of a lattice that is centred on the origin.
struct HeightField {
  size_t columns = 0;           // Along X. At least 2.
  size_t rows = 0;              // Along Y. At least 2.
  Vec2 spacing = {1, 1};        // Positive.
  std::vector<double> heights;  // Row by row, from the lowest Y.
};

// A surface of triangles, with a spatial index. Each triangle is solid from both sides, whatever
// its winding, and the surface has no inside, even if it is closed. It never changes, so worlds and
// threads may share it.
class TriangleMesh {
 public:
  using Triangle = std::array<uint32_t, 3>;  // Indices of vertices.

  static constexpr size_t kMostTriangles = 10'000'000;

  // Joins equal vertices, and leaves out unused vertices, repeated triangles and triangles with no
  // area. Fails if an index is out of range, a corner is not finite, there are more than
  // kMostTriangles, or none is left.
  static Result<std::shared_ptr<const TriangleMesh>> Create(std::span<const Vec3> vertices,
                                                            std::span<const Triangle> triangles);
  // Two triangles for each square, which meet on the diagonal from its lowest X and Y.
  static Result<std::shared_ptr<const TriangleMesh>> Create(const HeightField& field);

  TriangleMesh(const TriangleMesh&) = delete;
  TriangleMesh& operator=(const TriangleMesh&) = delete;
  ~TriangleMesh();

  std::span<const Vec3> vertices() const { return vertices_; }
  // In the order and with the winding that they were given in.
  std::span<const Triangle> triangles() const { return triangles_; }
  std::array<Vec3, 3> CornersOf(size_t triangle) const {
    const auto [a, b, c] = triangles_[triangle];
    return {vertices_[a], vertices_[b], vertices_[c]};
  }
  const Aabb& bounds() const { return bounds_; }

  // Replaces `found` with the triangles whose bounding boxes intersect `box`, in order.
  void TrianglesIn(const Aabb& box, std::vector<uint32_t>& found) const;
  // For the runtime's own queries.
  const BoxTree& tree() const { return *tree_; }

 private:
  TriangleMesh(std::vector<Vec3> vertices, std::vector<Triangle> triangles);

  std::vector<Vec3> vertices_;
  std::vector<Triangle> triangles_;
  Aabb bounds_;
  std::unique_ptr<BoxTree> tree_;
};

}  // namespace foothold

#endif  // FOOTHOLD_GEOMETRY_TRIANGLE_MESH_H_
