#include "runtime/nav/search/lattice.h"

namespace foothold::nav {
namespace {

// Whether the floor under a drop's centre line breaks off once, and so has no gap or ledge in it
// on which the body would come down instead.
bool HasOneEdge(const NavMap& map, ProfileId profile, Location from, Cell step, int steps) {
  const int32_t ledge_mm = map.surface(from)->floor_mm;
  int32_t last_mm = ledge_mm;
  int edges = 0;
  for (Cell cell = from.cell + step; steps > 0; --steps, cell = cell + step) {
    int32_t floor_mm = -Surface::kSky;
    for (int layer = 0; const Surface* floor = map.surface({cell, layer}); ++layer) {
      if (floor->floor_mm <= ledge_mm) floor_mm = floor->floor_mm;
    }
    edges += std::abs(floor_mm - last_mm) > map.walk_limits(profile).step_mm ? 1 : 0;
    last_mm = floor_mm;
  }
  return edges == 1;
}

}  // namespace

int Lattice::longest_move() const {
  if (!drops_ || (map_.CellsTouched(profile_) == 0 && !map_.has_patches())) return 1;
  // The footprint is clear of the edge at both ends. That takes most room at 45 degrees.
  return 2 * (Floor(kDiagonal * map_.FootprintInCells(profile_)) + 1) + 1;
}

int Lattice::influence() const { return map_.NodeReach(profile_) - 1 + longest_move(); }

Waypoint Lattice::Arrival(Location from, Location to) const {
  Waypoint arrival = {map_.StandingPoint(profile_, to)};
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
  const int32_t below_mm = map_.surface(from)->floor_mm - map_.walk_limits(profile_).step_mm;
  Cell cell = from.cell;
  const int over_square_edge = 2 * map_.CellsTouched(profile_) + 1;
  for (int steps = 1, longest = longest_move(); steps <= longest; ++steps) {
    cell = cell + kSteps[direction];
    for (int layer = 0; const Surface* floor = map_.surface({cell, layer}); ++layer) {
      const Location to = {cell, layer};
      if (floor->floor_mm >= below_mm || !map_.node(profile_, to).standable) continue;
      if (steps > over_square_edge && !HasOneEdge(map_, profile_, from, kSteps[direction], steps))
        continue;
      const Leg leg = {map_.StandingPoint(profile_, from), map_.StandingPoint(profile_, to),
                       Travel::kDrop};
      // As for a walk, a shifted end must not make the cost less than the estimate.
      if (const std::optional<double> cost = sweeper_.Price(map_, profile_, leg))
        return Drop{to, std::max(*cost / map_.grid().cell_size, map_.least_cost() * steps)};
    }
  }
  return std::nullopt;
}

}  // namespace foothold::nav
