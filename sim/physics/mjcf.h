#ifndef FOOTHOLD_SIM_PHYSICS_MJCF_H_
#define FOOTHOLD_SIM_PHYSICS_MJCF_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "foothold/core/result.h"
#include "sim/physics/model_files.h"
#include "sim/physics/mujoco_calls.h"
#include "sim/physics/scene.h"

namespace foothold::sim {

// A user's MuJoCo model.
struct Mjcf {
  std::unique_ptr<ModelFiles> files;  // Null if the files are read from the disk.
  Owned<mjSpec> spec;
  Owned<mjModel> model;
  // One for each top-level body, and one for the geoms of the world body. Named bodies come first.
  std::vector<Body> bodies;
  // The world body has a level plane at z = 0. That is left out of `bodies`, to be the ground.
  bool has_plane_at_zero = false;
  std::vector<Error> warnings;

  const mjVFS* vfs() const { return files ? files->vfs() : nullptr; }
};

// Fails, naming the file, if MuJoCo refuses the model or a colliding geom has an unsupported type.
Result<Mjcf> LoadMjcf(const std::filesystem::path& file,
                      const std::optional<FileSource>& source = {});

// An empty model with Foothold's default options.
Result<Mjcf> EmptyMjcf();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_MJCF_H_
