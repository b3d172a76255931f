#include "sim/experiment/build_info.h"

#include "sim/experiment/build_stamp.h"
#include "sim/physics/physics_world.h"

namespace foothold::sim {

reports::Manifest ThisBuild() {
  return {FOOTHOLD_VERSION, FOOTHOLD_COMMIT, FOOTHOLD_COMPILER, MujocoVersion(), FOOTHOLD_PLATFORM};
}

}  // namespace foothold::sim
