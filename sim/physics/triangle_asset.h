// MuJoCo collides only with convex shapes, so a triangle of a level is given to it as a flat
// tetrahedron: a mesh asset whose vertices are rewritten for each use.
#ifndef FOOTHOLD_SIM_PHYSICS_TRIANGLE_ASSET_H_
#define FOOTHOLD_SIM_PHYSICS_TRIANGLE_ASSET_H_

#include <mujoco/mujoco.h>

#include <array>
#include <string>

#include "foothold/core/vec.h"

namespace foothold::sim {

// In metres, at the triangle's middle. It thins to nothing at the edges, and so never sticks out
// past a neighbour.
inline constexpr double kTriangleThickness = 0.01;

void AddTriangleAsset(mjSpec& spec, const std::string& name);

// Requires corners whose mean is the origin. The thickness lies on the side from which they run
// clockwise.
void ShapeTriangleAsset(mjModel& model, int mesh, const std::array<Vec3, 3>& corners);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_TRIANGLE_ASSET_H_
