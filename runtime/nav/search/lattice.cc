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
  Waypoint arrival = {map_.Centre(to)};
  double least = kInfinity;
  const auto consider = [&](Location end, double cost, Travel travel, LinkRef link = {}) {
    if (end != to || cost >= least) return;
    least = cost;
    arrival.travel = travel;
    arrival.link = link;
  };
  ForEachWalk(from, [&](Location end, int, double cost) { consider(end, cost, Travel::kWalk); });
  if (least == kInfinity)
    ForEachDrop(from, [&](Location end, int, double cost) { consider(end, cost, Travel::kDrop); });
  ForEachLink(from,
              [&](const Link& link) { consider(link.to, CostOf(link), Travel::kLink, link.ref); });
  return arrival;
}

int Lattice::DirectionOf(const Link& link) {
  const Cell offset = link.to.cell - link.from.cell;
  const auto alignment = [offset](Cell step) {
    return (offset.x * step.x + offset.y * step.y) / Span({}, step);
  };
  return static_cast<int>(std::ranges::max_element(kSteps, {}, alignment) - kSteps.begin());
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
