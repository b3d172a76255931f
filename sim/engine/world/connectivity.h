#ifndef FOOTHOLD_SIM_ENGINE_WORLD_CONNECTIVITY_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_CONNECTIVITY_H_

#include <cstdint>
#include <vector>

#include "foothold/nav/grid.h"
#include "foothold/nav/nav_map.h"

namespace foothold::sim {

// Tells whether one more box would cut the floor in two, for one profile on a fixed map.
class Connectivity {
 public:
  // `map` must outlive this object.
  Connectivity(const nav::NavMap& map, nav::ProfileId profile);

  // The space that a box takes up.
  struct Box {
    nav::CellRect cells;
    double bottom = 0;
    double top = kInfinity;
  };

  void AddBox(const Box& box) { Cover(box, 1); }
  void RemoveBox(const Box& box) { Cover(box, -1); }

  // Whether the centres around `box` could still reach each other with it there.
  bool Survives(const Box& box);

 private:
  // Calls visit(location) where the body, on that floor's centre, touches `box`.
  template <typename Visit>
  void ForEachCentreNear(const Box& box, Visit visit) const;
  template <typename Visit>
  void ForEachFreeNeighbour(nav::Location from, Visit visit) const;
  void Cover(const Box& box, int change);
  size_t Index(nav::Location at) const {
    return at.layer * map_.grid().size() + map_.grid().Index(at.cell);
  }

  const nav::NavMap& map_;
  nav::ProfileId profile_;
  std::vector<int32_t> cover_;  // By location: the boxes that take its centre.

  std::vector<uint8_t> marks_;  // By location.
  std::vector<nav::Location> rim_;
  std::vector<nav::Location> reached_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_CONNECTIVITY_H_
