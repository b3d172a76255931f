// Whether one more box would cut the floor in two.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_CONNECTIVITY_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_CONNECTIVITY_H_

#include <cstdint>
#include <vector>

#include "foothold/nav/nav_map.h"

namespace foothold::sim {

// Keeps track, for one profile, of the centres that boxes have taken from a fixed map.
class Connectivity {
 public:
  // `map` must outlive it.
  Connectivity(const nav::NavMap& map, nav::ProfileId profile);

  void AddBox(const nav::CellRect& box) { Cover(box, 1); }
  void RemoveBox(const nav::CellRect& box) { Cover(box, -1); }

  // Whether the centres around `box` could still reach each other with it there.
  bool Survives(const nav::CellRect& box);

 private:
  // Calls visit(cell) where the footprint, on that cell's centre, touches `box`.
  template <typename Visit>
  void ForEachCentreNear(const nav::CellRect& box, Visit visit) const;
  template <typename Visit>
  void ForEachFreeNeighbour(nav::Location from, Visit visit) const;
  void Cover(const nav::CellRect& box, int change);
  size_t Index(nav::Location at) const {
    return at.layer * map_.grid().size() + map_.grid().Index(at.cell);
  }

  const nav::NavMap& map_;
  nav::ProfileId profile_;
  std::vector<int32_t> cover_;  // By cell: the boxes that take its centre.

  std::vector<uint8_t> marks_;  // By location.
  std::vector<nav::Location> rim_;
  std::vector<nav::Location> reached_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_CONNECTIVITY_H_
