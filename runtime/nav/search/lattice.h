// The graph that grid planners search: a profile's standing points, and the moves between
// them. A walk costs the same as if it joined the centres of its cells.
#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_LATTICE_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_LATTICE_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>

#include "foothold/nav/nav_map.h"
#include "foothold/nav/path.h"
#include "foothold/nav/sweeper.h"

namespace foothold::nav {

// Costs are in cells, not metres.
class Lattice {
 public:
  // All must outlive the lattice. Links that start at one of `avoided_links` are left out.
  Lattice(const NavMap& map, ProfileId profile, Sweeper& sweeper,
          std::span<const Location> avoided_links = {})
      : map_(map),
        profile_(profile),
        sweeper_(sweeper),
        avoided_links_(avoided_links),
        least_cost_(map.least_cost(profile)),
        cells_(map.grid().size()),
        slope_cost_per_mm_(map.profile(profile).slope_cost / 1000 / map.grid().cell_size),
        drops_(map.walk_limits(profile).drop_mm > map.walk_limits(profile).step_mm) {}

  // Locations are numbered from 0 to size() - 1. A number keeps its meaning as the map changes.
  size_t size() const { return cells_ * map_.layers(); }
  uint32_t Id(Location at) const { return at.layer * cells_ + map_.grid().Index(at.cell); }
  Location At(uint32_t id) const {
    const auto columns = static_cast<uint32_t>(map_.grid().columns);
    const uint32_t layer = id < cells_ ? 0 : id / cells_;
    const uint32_t index = id - layer * cells_;
    return {{static_cast<int>(index % columns), static_cast<int>(index / columns)},
            static_cast<int>(layer)};
  }

  // The A* heuristic, which is admissible and consistent.
  double Estimate(Cell from, Cell to) const { return least_cost_ * Span(from, to); }

  // Calls visit(to, direction, cost) for each walk from `from`, and then for each drop and link.
  template <typename Visit>
  void ForEachMove(Location from, Visit visit) const {
    ForEachWalk(from, visit);
    ForEachDropAndLink(from, visit);
  }

  template <typename Visit>
  void ForEachDropAndLink(Location from, Visit visit) const {
    ForEachDrop(from, visit);
    ForEachLink(from, [&](const Link& link) {
      visit(link.to, DirectionOf(link.to.cell - link.from.cell), CostOf(link));
    });
  }

  template <typename Visit>
  void ForEachWalk(Location from, Visit visit) const {
    const Node node = map_.node(profile_, from);
    for (unsigned moves = node.moves; moves != 0; moves &= moves - 1) {
      const int direction = std::countr_zero(moves);
      const Location to = WalkEnd(from, node, direction);
      visit(to, direction, WalkCost(from, node, direction, to));
    }
  }

  template <typename Visit>
  void ForEachDrop(Location from, Visit visit) const {
    if (!drops_) return;
    bool found = false;
    for (int direction = 0; direction < kDirections; direction += 2) {
      const std::optional<Drop> drop = DropFrom(from, direction);
      if (drop) visit(drop->to, direction, drop->cost);
      found = found || drop;
    }
    if (const std::optional<Drop> drop = found ? std::nullopt : SlantedDropFrom(from))
      visit(drop->to, DirectionOf(drop->to.cell - from.cell), drop->cost);
  }

  // Calls visit(link).
  template <typename Visit>
  void ForEachLink(Location from, Visit visit) const {
    if (!map_.has_links(profile_)) return;
    for (const SharedLink& link : map_.LinksFrom(from.cell)) {
      if (link->from == from && Admits(*link)) visit(*link);
    }
  }
  double CostOf(const Link& link) const { return link.cost / map_.grid().cell_size; }

  // Calls visit(from, cost) for each move that ends at `to`.
  template <typename Visit>
  void ForEachMoveInto(Location to, Visit visit) const {
    for (int direction = 0; direction < kDirections; ++direction) {
      for (Location from = {to.cell - kSteps[direction]}; from.layer < map_.layers();
           ++from.layer) {
        const Node node = map_.node(profile_, from);
        if (node.CanMove(direction) && WalkEnd(from, node, direction) == to)
          visit(from, WalkCost(from, node, direction, to));
      }
    }
    if (drops_ && map_.node(profile_, to).standable) ForEachDropInto(to, visit);
    if (!map_.has_links(profile_)) return;
    for (const SharedLink& link : map_.LinksInto(to.cell)) {
      if (link->to == to && Admits(*link)) visit(link->from, CostOf(*link));
    }
  }

  // Whether the map has any floor that the profile might drop to from this height.
  bool MayDropFrom(int32_t floor_mm) const {
    return drops_ && map_.lowest_mm() < floor_mm - map_.walk_limits(profile_).step_mm;
  }
  // The farthest that a walk or a drop goes along an axis, in cells.
  int longest_move() const;
  // A location's walks and drops depend only on cells within this distance along each axis.
  int influence() const;

  // The end of the cheapest move from `from` to `to`.
  Waypoint Arrival(Location from, Location to) const;

 private:
  struct Drop {
    Location to;
    double cost = 0;
  };

  bool Admits(const Link& link) const {
    return link.profile == profile_ &&
           std::ranges::find(avoided_links_, link.from) == avoided_links_.end();
  }
  // The index in kSteps that is closest to an offset.
  static int DirectionOf(Cell offset);

  Location WalkEnd(Location from, Node node, int direction) const {
    return node.simple ? Location{from.cell + kSteps[direction], from.layer}
                       : map_.Neighbour(profile_, from, direction);
  }
  double WalkCost(Location from, Node node, int direction, Location to) const {
    double cost = direction % 2 == 0 ? 1 : kDiagonal;
    if (!map_.uniform_cost()) cost *= (map_.cost(from.cell) + map_.cost(to.cell)) / 2;
    if (node.simple) return cost;
    return cost +
           slope_cost_per_mm_ * std::abs(map_.surface(from)->floor_mm - map_.surface(to)->floor_mm);
  }

  template <typename Visit>
  void ForEachDropInto(Location to, Visit visit) const {
    const int32_t above_mm = map_.surface(to)->floor_mm + map_.walk_limits(profile_).step_mm;
    const CellRect around = CellRect{to.cell, to.cell}.Grown(longest_move());
    // A slanted drop ends on a node that lacks a move.
    const bool is_open = map_.node(profile_, to).open();
    around.ForEach([&](Cell cell) {
      if (is_open && cell.x != to.cell.x && cell.y != to.cell.y) return;
      for (Location from = {cell}; const Surface* ledge = map_.surface(from); ++from.layer) {
        if (ledge->floor_mm <= above_mm || !IsOverOpenAir(from, to)) continue;
        ForEachDrop(from, [&](Location end, int, double cost) {
          if (end == to) visit(from, cost);
        });
      }
    });
  }

  // The drop straight off the ledge, to the nearest place below where the footprint fits.
  std::optional<Drop> DropFrom(Location from, int direction) const;
  // The shortest drop at any other angle, as out of a passage that does not run along the grid.
  std::optional<Drop> SlantedDropFrom(Location from) const;
  // A quick test that is true of every drop: nothing stands in the way of its middle.
  bool IsOverOpenAir(Location from, Location to) const;
  std::optional<Drop> TryDrop(Location from, Location to) const;

  const NavMap& map_;
  ProfileId profile_;
  Sweeper& sweeper_;
  std::span<const Location> avoided_links_;
  double least_cost_;
  uint32_t cells_;
  double slope_cost_per_mm_;
  bool drops_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_LATTICE_H_
