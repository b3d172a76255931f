#include "sim/physics/geom_shapes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "sim/physics/mujoco_calls.h"

namespace foothold::sim {
namespace {

// Not round, so that no box of a user's has it.
constexpr double kPlaneReach = 10'000 + 1.0 / 1024;

std::shared_ptr<const ConvexHull> HullOrNull(std::span<const Vec3> points) {
  const auto hull = ConvexHull::Around(points);
  return hull.ok() ? *hull : nullptr;
}

// A geodesic sphere of 162 vertices, half of whose error lies inside the unit sphere.
std::vector<Vec3> PointsOnBall() {
  constexpr double kGolden = 1.618033988749895;
  std::vector<Vec3> points;
  for (const double a : {-1.0, 1.0}) {
    for (const double b : {-kGolden, kGolden}) {
      for (const Vec3& corner : {Vec3{0, a, b}, Vec3{a, b, 0}, Vec3{b, 0, a}})
        points.push_back(Normalized(corner));
    }
  }
  for (int halving = 0; halving < 2; ++halving) {
    const auto hull = HullOrNull(points);
    points = hull->vertices;
    for (const ConvexHull::Face& face : hull->faces) {
      for (size_t i = 0; i < 3; ++i) {
        const uint32_t from = face.corners[i];
        const uint32_t to = face.corners[(i + 1) % 3];
        if (from < to) points.push_back(Normalized(hull->vertices[from] + hull->vertices[to]));
      }
    }
  }
  const double inner =
      std::ranges::min(HullOrNull(points)->faces, {}, &ConvexHull::Face::offset).offset;
  for (Vec3& point : points) point = point * (2 / (1 + inner));
  return points;
}

}  // namespace

bool Collides(const mjModel& model, int geom) {
  const auto lists = [&](const int* geoms) {
    return std::find(geoms, geoms + model.npair, geom) != geoms + model.npair;
  };
  return (model.geom_contype[geom] | model.geom_conaffinity[geom]) != 0 ||
         lists(model.pair_geom1) || lists(model.pair_geom2);
}

PosedShape TiltedPlane() {
  return {BoxShape{{kPlaneReach, kPlaneReach, kPlaneReach}}, {{0, 0, -kPlaneReach}}};
}

bool IsTiltedPlane(const Shape& shape) {
  const auto* box = std::get_if<BoxShape>(&shape);
  return box != nullptr && box->half_extents == Vec3{kPlaneReach, kPlaneReach, kPlaneReach};
}

std::shared_ptr<const ConvexHull> HullOfEllipsoid(const Vec3& radii) {
  static const std::vector<Vec3> kBall = PointsOnBall();
  std::vector<Vec3> points = kBall;
  for (Vec3& point : points) point = {point.x * radii.x, point.y * radii.y, point.z * radii.z};
  return HullOrNull(points);
}

std::shared_ptr<const ConvexHull> HullOfMesh(const mjModel& model, int mesh) {
  // A graph holds two counts, a table of edges by vertex, and then the ids of the hull's vertices.
  const int* graph =
      model.mesh_graphadr[mesh] < 0 ? nullptr : model.mesh_graph + model.mesh_graphadr[mesh];
  const int count = graph == nullptr ? model.mesh_vertnum[mesh] : graph[0];
  std::vector<Vec3> points(count);
  for (int i = 0; i < count; ++i) {
    points[i] = ReadVec(model.mesh_vert,
                        model.mesh_vertadr[mesh] + (graph == nullptr ? i : graph[2 + count + i]));
  }
  return HullOrNull(points);
}

double DeepestHollow(const mjModel& model, int mesh, const ConvexHull& hull) {
  constexpr int kSampledFaces = 2000;
  const int faces = model.mesh_facenum[mesh];
  double deepest = 0;
  for (int face = 0; face < faces; face += 1 + faces / kSampledFaces) {
    const auto corner = [&](int i) {
      const int vertex = model.mesh_face[3 * (model.mesh_faceadr[mesh] + face) + i];
      return ReadVec(model.mesh_vert, model.mesh_vertadr[mesh] + vertex);
    };
    const Vec3 middle = (corner(0) + corner(1) + corner(2)) / 3;
    const Vec3 outward = Normalized(Cross(corner(1) - corner(0), corner(2) - corner(0)));
    double depth = kInfinity;
    for (const ConvexHull::Face& side : hull.faces) {
      if (const double pace = Dot(side.normal, outward); pace > 0)
        depth = std::min(depth, (side.offset - Dot(side.normal, middle)) / pace);
    }
    if (depth < kInfinity) deepest = std::max(deepest, depth);
  }
  return deepest;
}

Result<std::shared_ptr<const TriangleMesh>> MeshOfHeightField(const mjModel& model, int field) {
  const mjtNum* size = model.hfield_size + 4 * field;
  const int columns = model.hfield_ncol[field];
  const int rows = model.hfield_nrow[field];
  HeightField heights = {static_cast<size_t>(columns),
                         static_cast<size_t>(rows),
                         {2 * size[0] / (columns - 1), 2 * size[1] / (rows - 1)}};
  for (const float height :
       std::span(model.hfield_data + model.hfield_adr[field], heights.columns * heights.rows))
    heights.heights.push_back(height * size[2]);
  FOOTHOLD_ASSIGN_OR_RETURN(const auto surface, TriangleMesh::Create(heights));

  // The base has no bottom, on which a map would find a floor inside the field.
  std::vector<Vec3> vertices(surface->vertices().begin(), surface->vertices().end());
  std::vector<TriangleMesh::Triangle> triangles(surface->triangles().begin(),
                                                surface->triangles().end());
  const auto& [low, high] = surface->bounds();
  for (const TriangleMesh::Triangle& triangle : surface->triangles()) {
    for (size_t i = 0; i < 3; ++i) {
      const uint32_t from = triangle[i];
      const uint32_t to = triangle[(i + 1) % 3];
      const Vec2 a = vertices[from].xy();
      const Vec2 b = vertices[to].xy();
      const bool on_rim = (a.x == b.x && (a.x == low.x || a.x == high.x)) ||
                          (a.y == b.y && (a.y == low.y || a.y == high.y));
      if (!on_rim) continue;
      const auto foot = static_cast<uint32_t>(vertices.size());
      vertices.insert(vertices.end(), {WithZ(a, -size[3]), WithZ(b, -size[3])});
      triangles.insert(triangles.end(), {{from, foot, foot + 1}, {from, foot + 1, to}});
    }
  }
  return TriangleMesh::Create(vertices, triangles);
}

}  // namespace foothold::sim
