// MuJoCo sees each triangle alone. A body that sinks a little into one touches the edges of its
// neighbours too, and those contacts would push it sideways on a flat floor.
#ifndef FOOTHOLD_SIM_PHYSICS_INNER_EDGES_H_
#define FOOTHOLD_SIM_PHYSICS_INNER_EDGES_H_

#include <mujoco/mujoco.h>

#include <span>
#include <vector>

#include "foothold/core/vec.h"

namespace foothold::sim {

class InnerEdges {
 public:
  // Takes the force out of each contact with a triangle's edge that lies in the plane of a face
  // that the same geom touches. Call it between mj_step1() and mj_step2(). `normals` has each
  // geom's normal in its own frame if the geom is a triangle, and otherwise zero.
  void Ignore(const mjModel& model, mjData& data, std::span<const Vec3> normals);

 private:
  struct Touch {
    const mjContact* contact;
    int geom;     // That touches the triangle.
    Vec3 point;   // On the triangle.
    Vec3 normal;  // Out of the triangle.
  };

  // Scratch.
  std::vector<Touch> on_faces_;
  std::vector<Touch> on_edges_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_INNER_EDGES_H_
