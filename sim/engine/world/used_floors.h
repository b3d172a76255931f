// The floors that some agents are on, as opposed to roofs, cellars and storeys that none reaches.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_USED_FLOORS_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_USED_FLOORS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/nav/nav_map.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// Somewhere that an agent starts or may be sent.
struct Place {
  Vec3 point;
  nav::ProfileId profile = 0;
};

// Locations are those of the world's first task map. The endless ground counts as one floor: if any
// of it is used, all of it is, even behind walls.
class UsedFloors {
 public:
  // All that walking joins to the places. If none of them is on a floor, the ground. The world must
  // outlive this object.
  UsedFloors(const World& world, std::span<const Place> places);
  // The floors of a region, which is given as lattice ids.
  UsedFloors(const World& world, nav::ProfileId profile, std::span<const uint32_t> region);

  bool Has(nav::Location at) const {
    return map_.surface(at) != nullptr && (IsGround(at) || raised_[Index(at)]);
  }
  // Whether `at` is used, and is the ground.
  bool IsGround(nav::Location at) const {
    return on_ground_ && at.layer == 0 && world_.IsGround(at.cell);
  }
  // The used floor of `cell` that is nearest to height `z`, if a walk of `cells` cells could climb
  // the difference.
  std::optional<nav::Location> Near(nav::Cell cell, double z, int cells) const;
  // The used floor that continues `from` in the cell that is `step` away. The ground and the other
  // floors do not continue each other.
  std::optional<nav::Location> Beside(nav::Location from, nav::Cell step) const;
  // In square metres.
  double Area() const;

  size_t Index(nav::Location at) const {
    return at.layer * map_.grid().size() + map_.grid().Index(at.cell);
  }

 private:
  void Add(nav::ProfileId profile, nav::Location at);

  const World& world_;
  const nav::NavMap& map_;
  bool on_ground_ = false;
  std::vector<bool> raised_;  // By location: used, and not at the ground's height.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_USED_FLOORS_H_
