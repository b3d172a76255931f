// Shapes for those of MuJoCo's geoms that have no counterpart among ours.
#ifndef FOOTHOLD_SIM_PHYSICS_GEOM_SHAPES_H_
#define FOOTHOLD_SIM_PHYSICS_GEOM_SHAPES_H_

#include <mujoco/mujoco.h>

#include <memory>

#include "foothold/core/result.h"
#include "foothold/geometry/shape.h"

namespace foothold::sim {

// Whether the geom can touch another, by its masks or in a contact pair.
bool Collides(const mjModel& model, int geom);

// A box that fills what lies below z = 0, out to 10 km from the origin.
PosedShape TiltedPlane();
bool IsTiltedPlane(const Shape& shape);

// Lies within 1% of the ellipsoid's surface. Null if that has next to no volume.
std::shared_ptr<const ConvexHull> HullOfEllipsoid(const Vec3& radii);

// The hull that MuJoCo collides with. Null if the mesh has no volume.
std::shared_ptr<const ConvexHull> HullOfMesh(const mjModel& model, int mesh);
// About the longest way from a face of the mesh, along its normal, to the outside of its hull.
double DeepestHollow(const mjModel& model, int mesh, const ConvexHull& hull);

// The field's surface, with the sides of its base.
Result<std::shared_ptr<const TriangleMesh>> MeshOfHeightField(const mjModel& model, int field);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_GEOM_SHAPES_H_
