#include "runtime/nav/search/lattice.h"

namespace foothold::nav {

int Lattice::longest_move() const {
  if (!drops_) return 1;
  // The footprint is clear of the edge at both ends.
  return 2 * Floor(map_.profile(profile_).footprint() / map_.grid().cell_size + 0.5) + 1;
}

int Lattice::influence() const {
  return Floor(map_.profile(profile_).footprint() / map_.grid().cell_size + 0.5) + longest_move();
}

Waypoint Lattice::Arrival(Location from, Location to) const {
  Travel travel = Travel::kDrop;
  ForEachWalk(from, [&](Location end, int, double) {
    if (end == to) travel = Travel::kWalk;
  });
  return {map_.Centre(to), travel};
}

std::optional<Lattice::Drop> Lattice::DropFrom(Location from, int direction) const {
  const Node node = map_.node(profile_, from);
  if (!node.standable || node.CanMove(direction)) return std::nullopt;
  const int32_t below_mm = map_.surface(from)->floor_mm - map_.gait(profile_).step_mm;
  Cell cell = from.cell;
  for (int steps = longest_move(); steps > 0; --steps) {
    cell = cell + kSteps[direction];
    for (int layer = 0; const Surface* floor = map_.surface({cell, layer}); ++layer) {
      const Location to = {cell, layer};
      if (floor->floor_mm >= below_mm || !map_.node(profile_, to).standable) continue;
      if (const auto cost =
              sweeper_.Price(map_, profile_, {map_.Centre(from), map_.Centre(to), Travel::kDrop})) {
        return Drop{to, *cost / map_.grid().cell_size};
      }
    }
  }
  return std::nullopt;
}

}  // namespace foothold::nav
