// Where movers of one size can walk.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_MOVER_FLOOR_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_MOVER_FLOOR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "foothold/nav/nav_map.h"
#include "foothold/nav/sweeper.h"
#include "runtime/nav/search/astar.h"
#include "sim/engine/world/used_floors.h"
#include "sim/engine/world/world.h"
#include "sim/physics/timetable.h"

namespace foothold::sim {

// It has a map of its own, of the world before the first tick, so no later change and no contender
// affects a mover's way.
class MoverFloor {
 public:
  // Numbers a standing point of that map.
  using PlaceId = uint32_t;
  // Places that walking joins. There are at least two.
  using Region = std::vector<PlaceId>;

  // Call it before the first tick.
  MoverFloor(const World& world, double radius, double height);
  MoverFloor(const MoverFloor&) = delete;
  MoverFloor& operator=(const MoverFloor&) = delete;

  // The regions, each with only its places on `floors`.
  std::vector<Region> RegionsOn(const UsedFloors& floors);
  // The place at `point` or on the floor below it, if the mover fits there.
  std::optional<PlaceId> PlaceAt(const Vec3& point);
  Vec3 PointOf(PlaceId place) const;

  // The shortest walk between two places, or nothing if there is none.
  std::optional<Timetable> Walk(PlaceId from, PlaceId to, double speed);
  // Goes from `point` along the unit vector `heading`, and turns back at each wall or edge, for
  // ever. Nothing if it cannot move.
  std::optional<Timetable> Shuttle(const Vec3& point, Vec2 heading, double speed);

 private:
  // The farthest point that a straight walk reaches.
  Vec3 EndOfLine(const Vec3& from, Vec2 heading);
  // Adds a straight walk that follows the floor's height.
  void WalkTo(const Vec3& to, double speed, Timetable& timetable);

  std::shared_ptr<const nav::NavMap> map_;
  nav::Sweeper sweeper_;
  nav::Lattice lattice_;
  nav::AStar search_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_MOVER_FLOOR_H_
