#ifndef FOOTHOLD_SIM_PHYSICS_MUJOCO_INSTANCE_H_
#define FOOTHOLD_SIM_PHYSICS_MUJOCO_INSTANCE_H_

#include <mujoco/mujoco.h>

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/result.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/shape.h"
#include "sim/physics/inner_edges.h"
#include "sim/physics/mjcf.h"
#include "sim/physics/mujoco_calls.h"
#include "sim/physics/scene.h"

namespace foothold::sim {

// How many proxies a MujocoInstance has. A proxy is a geom that stands in for a shape that MuJoCo's
// model does not hold, while a simulated body is near it. Adding geoms takes quadratic time, so a
// map's walls cannot all be in the model.
struct ProxyCounts {
  void Persist(Archive& archive) { archive.Field("still", still).Field("moving", moving); }

  size_t still = 0;
  // Moving proxies are free bodies of enormous inertia. A mocap body has no velocity as far as
  // contacts are concerned, so it would neither carry a crate along nor lift it smoothly.
  size_t moving = 0;
};

// MuJoCo's model and data: the user's model, then the declared dynamic bodies, the ground and the
// proxies. Two instances of one world differ only in their proxies. Use it inside
// CatchMujocoErrors().
class MujocoInstance {
 public:
  // Gives each of `added`, which must be dynamic, its body and geom indices in the model.
  static void AssignIndices(const Mjcf& mjcf, std::span<Body* const> added);
  static Result<MujocoInstance> Build(const Mjcf& mjcf, const Scene& scene,
                                      std::span<Body* const> added, const ProxyCounts& counts);

  const mjModel& model() const { return *model_; }
  mjData& data() const { return *data_; }
  const ProxyCounts& counts() const { return counts_; }

  // The state that one step passes to the next. It can be copied to any instance of the same world.
  std::array<std::span<mjtNum>, 7> State() const;

  // A geom that is not solid touches nothing, once UpdatePairs() has been called.
  void SetSolid(int geom, bool solid);
  // Switches off each of the model's contact pairs that has a geom that is not solid.
  void UpdatePairs();
  // For a top-level body. The velocity matters only if it has a free joint.
  void Place(int body, const BodyState& state);
  // Returns the joints of a top-level body's tree to their defined positions, at rest.
  void ResetJoints(int body);

  void ReleaseProxies();
  // Returns the proxy's body, for Place(). The proxy copies `geom`, or `shape` if `geom` is -1.
  // Requires a free proxy. A hull or a mesh requires a `geom`.
  int TakeProxy(bool moving, const Shape& shape, int geom);
  // The same for a triangle, whose corners are in the proxy's frame. The proxy is thin, and lies on
  // the side from which the corners run clockwise. Requires a scene that has a mesh.
  int TakeTriangleProxy(bool moving, const std::array<Vec3, 3>& corners);

  void Step(double seconds);

 private:
  struct Masks {
    int type = 0;
    int affinity = 0;
  };

  void Prepare(const Mjcf& mjcf);
  void LimitPushOutSpeed();

  Owned<mjModel> model_;
  Owned<mjData> data_;
  ProxyCounts counts_;
  ProxyCounts taken_;
  int first_proxy_ = 0;                    // A body index. The moving proxies come first.
  std::vector<Masks> masks_;               // By geom, while it is solid.
  int first_proxy_mesh_ = 0;               // Each proxy has a mesh, if the scene has one.
  int idle_plane_ = -1;                    // A geom, if the model has pairs.
  std::vector<std::array<int, 2>> pairs_;  // The geoms of the pairs that may be on.
  std::vector<Vec3> triangle_normals_;     // By geom. Empty while no proxy is a triangle.
  InnerEdges inner_edges_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_MUJOCO_INSTANCE_H_
