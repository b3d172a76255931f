#include "sim/physics/triangle_asset.h"

#include <algorithm>
#include <array>

#include "foothold/core/check.h"
#include "sim/physics/mujoco_calls.h"

namespace foothold::sim {

void AddTriangleAsset(mjSpec& spec, const std::string& name) {
  constexpr std::array<float, 12> kVertices = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, -1};
  constexpr std::array<int, 12> kFaces = {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0};
  mjsMesh& mesh = *mjs_addMesh(&spec, nullptr);
  mjs_setName(mesh.element, name.c_str());
  mjs_setFloat(mesh.uservert, kVertices.data(), kVertices.size());
  mjs_setInt(mesh.userface, kFaces.data(), kFaces.size());
  // The user's defaults must not reach it.
  WriteVec({1, 1, 1}, mesh.scale);
  mesh.maxhullvert = -1;
}

void ShapeTriangleAsset(mjModel& model, int mesh, const std::array<Vec3, 3>& corners) {
  FOOTHOLD_CHECK(model.mesh_vertnum[mesh] == 4 && model.mesh_polynum[mesh] == 4,
                 "a triangle's asset is a tetrahedron");
  const auto& [a, b, c] = corners;
  const Vec3 apex = Normalized(Cross(b - a, c - a)) * -kTriangleThickness;
  const std::array<Vec3, 4> points = {a, b, c, apex};
  float* vertex = model.mesh_vert + 3 * model.mesh_vertadr[mesh];
  for (const Vec3& point : points) {
    for (const double part : {point.x, point.y, point.z}) *vertex++ = static_cast<float>(part);
  }
  // MuJoCo finds the several contacts of a resting face from these.
  for (int face = model.mesh_polyadr[mesh]; face < model.mesh_polyadr[mesh] + 4; ++face) {
    const int* at = model.mesh_polyvert + model.mesh_polyvertadr[face];
    WriteVec(Normalized(Cross(points[at[1]] - points[at[0]], points[at[2]] - points[at[0]])),
             model.mesh_polynormal, face);
  }
  model.mesh_graphadr[mesh] = -1;  // So every vertex is tried.
}

}  // namespace foothold::sim
