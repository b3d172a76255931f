#include "foothold/geometry/convex_hull.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"

namespace foothold {
namespace {

// Points are rounded to integers of this many bits, so that which side of a face a point lies on is
// computed exactly. Meshes are full of points that are nearly coplanar.
constexpr int kGridBits = 39;

using Wide = __int128;
using GridPoint = std::array<Wide, 3>;

GridPoint Minus(const GridPoint& a, const GridPoint& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

Vec3 ToVec3(const GridPoint& p) {
  return {static_cast<double>(p[0]), static_cast<double>(p[1]), static_cast<double>(p[2])};
}

struct Triangle {
  Triangle(std::span<const GridPoint> points, uint32_t a, uint32_t b, uint32_t c)
      : corners{a, b, c} {
    const GridPoint u = Minus(points[b], points[a]);
    const GridPoint v = Minus(points[c], points[a]);
    normal = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
    offset = Along(points[a]);
  }

  Wide Along(const GridPoint& p) const {
    return normal[0] * p[0] + normal[1] * p[1] + normal[2] * p[2];
  }
  bool Faces(const GridPoint& p) const { return Along(p) > offset; }

  std::array<uint32_t, 3> corners;
  GridPoint normal;
  Wide offset;
};

// The points without repeats, the farthest from the origin first: those hide most of the others.
std::vector<GridPoint> OnGrid(std::span<const Vec3> points, double spacing) {
  std::vector<GridPoint> grid;
  for (const Vec3& p : points) {
    grid.push_back(
        {std::llround(p.x / spacing), std::llround(p.y / spacing), std::llround(p.z / spacing)});
  }
  std::ranges::sort(grid, {},
                    [](const GridPoint& p) { return std::pair(-LengthSquared(ToVec3(p)), p); });
  grid.erase(std::ranges::unique(grid).begin(), grid.end());
  return grid;
}

// Both sides of one triangle: a closed surface that the first point off its plane will inflate.
std::vector<Triangle> FirstSurface(std::span<const GridPoint> points) {
  for (uint32_t i = 2; i < points.size(); ++i) {
    const Triangle front(points, 0, 1, i);
    if (front.normal != GridPoint{}) return {front, Triangle(points, 1, 0, i)};
  }
  return {};
}

// Replaces the triangles that face the point with a cone from their rim to it.
void Enclose(std::span<const GridPoint> points, uint32_t apex, std::vector<Triangle>& surface) {
  std::vector<std::pair<uint32_t, uint32_t>> edges;
  std::erase_if(surface, [&](const Triangle& triangle) {
    if (!triangle.Faces(points[apex])) return false;
    const auto [a, b, c] = triangle.corners;
    edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
    return true;
  });
  std::ranges::sort(edges);
  for (const auto& [from, to] : edges) {
    if (!std::ranges::binary_search(edges, std::pair(to, from))) {
      surface.emplace_back(points, from, to, apex);
    }
  }
}

ConvexHull ToHull(std::span<const GridPoint> points, std::span<const Triangle> surface,
                  double spacing) {
  ConvexHull hull;
  std::vector<std::optional<uint32_t>> vertex_of(points.size());
  for (const Triangle& triangle : surface) {
    ConvexHull::Face face = {triangle.corners, Normalized(ToVec3(triangle.normal))};
    for (uint32_t& corner : face.corners) {
      if (!vertex_of[corner]) {
        vertex_of[corner] = static_cast<uint32_t>(hull.vertices.size());
        hull.vertices.push_back(ToVec3(points[corner]) * spacing);
      }
      corner = *vertex_of[corner];
    }
    face.offset = Dot(face.normal, hull.vertices[face.corners[0]]);
    hull.faces.push_back(face);
  }
  return hull;
}

}  // namespace

Result<std::shared_ptr<const ConvexHull>> ConvexHull::Around(std::span<const Vec3> points) {
  double reach = 0;
  for (const Vec3& point : points) {
    if (!std::isfinite(Length(point)))
      return Error{"geometry.bad_hull", "", "a point is not finite"};
    reach = std::max(reach, Length(point));
  }
  const Error flat = {"geometry.bad_hull", "", "the points enclose no volume"};
  if (reach == 0) return flat;

  const double spacing = std::ldexp(1.0, std::ilogb(reach) + 1 - kGridBits);
  const std::vector<GridPoint> grid = OnGrid(points, spacing);
  std::vector<Triangle> surface = FirstSurface(grid);
  for (uint32_t i = 0; i < grid.size() && surface.size() == 2; ++i) Enclose(grid, i, surface);
  if (surface.size() < 4) return flat;
  for (uint32_t i = 0; i < grid.size(); ++i) Enclose(grid, i, surface);
  return std::make_shared<const ConvexHull>(ToHull(grid, surface, spacing));
}

}  // namespace foothold
