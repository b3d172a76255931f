#ifndef FOOTHOLD_SIM_REPLAY_PAGE_MAP_SAMPLER_H_
#define FOOTHOLD_SIM_REPLAY_PAGE_MAP_SAMPLER_H_

#include <cstdint>
#include <map>
#include <span>

#include "foothold/core/tick.h"
#include "foothold/nav/grid.h"
#include "reports/player/replay_data.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// Samples a world's map from above, in at most about a million blocks.
class MapSampler {
 public:
  // Takes the first picture. Both must outlive the sampler.
  MapSampler(const World& world, reports::MapTrack& track);

  // Call after these cells have changed.
  void Sample(Tick now, std::span<const nav::Cell> changed);

 private:
  int32_t LookOf(int32_t block);

  const World& world_;
  reports::MapTrack& track_;
  nav::Grid blocks_;
  std::map<reports::MapTrack::Look, int32_t> looks_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_PAGE_MAP_SAMPLER_H_
