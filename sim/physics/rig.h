#ifndef FOOTHOLD_SIM_PHYSICS_RIG_H_
#define FOOTHOLD_SIM_PHYSICS_RIG_H_

#include <mujoco/mujoco.h>

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/result.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/shape.h"
#include "sim/physics/mjcf.h"
#include "sim/physics/mujoco_calls.h"
#include "sim/physics/scene.h"

namespace foothold::sim {

// How many proxies a rig has. A proxy is a geom that stands in for a shape that MuJoCo's model does
// not hold, while a simulated body is near it. Adding geoms takes quadratic time, so a map's walls
// cannot all be in the model.
struct ProxyCounts {
  void Persist(Archive& archive) { archive.Field("still", still).Field("moving", moving); }

  size_t still = 0;
  // These are free bodies of enormous inertia. A mocap body has no velocity as far as contacts are
  // concerned, so it would neither carry a crate along nor lift it smoothly.
  size_t moving = 0;
};

// MuJoCo's model and data: the user's model, then the declared dynamic bodies, the ground and the
// proxies. Only the last differ between two rigs of a world. Use it inside Guarded().
class Rig {
 public:
  // Gives each of `added`, which must be dynamic, its place in the model.
  static void Enrol(const Mjcf& mjcf, std::span<Body* const> added);
  static Result<Rig> Build(const Mjcf& mjcf, std::span<Body* const> added,
                           const ProxyCounts& counts);

  const mjModel& model() const { return *model_; }
  mjData& data() const { return *data_; }
  const ProxyCounts& counts() const { return counts_; }

  // All that one step hands to the next. It fits any rig of the same world.
  std::array<std::span<mjtNum>, 7> State() const;

  // A geom that is not solid touches nothing.
  void SetSolid(int geom, bool solid);
  // For a top-level body. The velocity matters only if it has a free joint.
  void Place(int body, const BodyState& state);
  // Puts the joints of a top-level body's tree as the model defines them, at rest.
  void ResetJoints(int body);

  void ReleaseProxies();
  // Returns the body of the proxy, to be placed. It copies `geom`, or takes the form of `shape` if
  // that is -1. Requires a free proxy, and no hull without a geom.
  int TakeProxy(bool moving, const Shape& shape, int geom);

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
  int first_proxy_ = 0;       // A body. The moving proxies come first.
  std::vector<Masks> masks_;  // By geom, while it is solid.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_RIG_H_
