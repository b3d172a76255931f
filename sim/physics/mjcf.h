#ifndef FOOTHOLD_SIM_PHYSICS_MJCF_H_
#define FOOTHOLD_SIM_PHYSICS_MJCF_H_

#include <filesystem>
#include <vector>

#include "runtime/core/result.h"
#include "sim/physics/mujoco_calls.h"
#include "sim/physics/scene.h"

namespace foothold::sim {

// A user's MuJoCo model.
struct Mjcf {
  Owned<mjSpec> spec;
  Owned<mjModel> model;
  // One for each top-level body, and one for the geoms of the world body. The named come first.
  std::vector<Body> bodies;
};

// Fails, naming the file, if MuJoCo does or if a geom that collides has no shape of ours.
Result<Mjcf> LoadMjcf(const std::filesystem::path& file);

// A model that holds nothing, with our choice of options.
Result<Mjcf> EmptyMjcf();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_MJCF_H_
