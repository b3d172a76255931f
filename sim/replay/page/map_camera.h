#ifndef FOOTHOLD_SIM_REPLAY_PAGE_MAP_CAMERA_H_
#define FOOTHOLD_SIM_REPLAY_PAGE_MAP_CAMERA_H_

#include <cstdint>
#include <map>
#include <span>

#include "foothold/core/tick.h"
#include "foothold/nav/grid.h"
#include "reports/player/film.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// Films a world's map from above, in at most about a million blocks.
class MapCamera {
 public:
  // Takes the first picture. Both must outlive the camera.
  MapCamera(const World& world, reports::MapFilm& film);

  // Once these cells have changed.
  void Shoot(Tick now, std::span<const nav::Cell> changed);

 private:
  int32_t LookOf(int32_t block);

  const World& world_;
  reports::MapFilm& film_;
  nav::Grid blocks_;
  std::map<reports::MapFilm::Look, int32_t> looks_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_PAGE_MAP_CAMERA_H_
