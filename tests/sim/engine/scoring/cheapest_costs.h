// The slow twin of ReferenceRouter.
#ifndef FOOTHOLD_TESTS_SIM_ENGINE_SCORING_CHEAPEST_COSTS_H_
#define FOOTHOLD_TESTS_SIM_ENGINE_SCORING_CHEAPEST_COSTS_H_

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "runtime/nav/search/lattice.h"

namespace foothold::sim {

// Whether the lattice joins two places by moves that stay beside the line between them. A line can
// also squeeze through a slanting gap in which no centre lies, but no planner can find that way.
inline bool LatticeFollows(const nav::Lattice& lattice, nav::Location from, nav::Location to) {
  const auto offset = [&](nav::Location at) {
    return Vec2{1.0 * (at.cell.x - from.cell.x), 1.0 * (at.cell.y - from.cell.y)};
  };
  std::set<uint32_t> seen;
  for (std::vector<nav::Location> open = {from}; !open.empty();) {
    const nav::Location at = open.back();
    open.pop_back();
    if (at == to) return true;
    lattice.ForEachWalk(at, [&](nav::Location next, int, double) {
      const bool is_beside = std::abs(Cross(Normalized(offset(to)), offset(next))) < 1.5;
      if (is_beside && seen.insert(lattice.Id(next)).second) open.push_back(next);
    });
  }
  return false;
}

// Dijkstra's algorithm over the straight legs between every two centres, and the
// drops and links. Returns the cost to each of `places` from the first.
inline std::vector<double> CheapestCosts(const nav::NavMap& map,
                                         const std::vector<nav::Location>& places) {
  nav::Sweeper sweeper;
  const nav::Lattice lattice(map, 0, sweeper);
  std::vector<double> costs(places.size(), kInfinity);
  std::set<size_t> open;
  for (size_t i = 0; i < places.size(); ++i) open.insert(i);
  for (costs[0] = 0; !open.empty();) {
    const size_t from = *std::ranges::min_element(open, {}, [&](size_t i) { return costs[i]; });
    if (costs[from] == kInfinity) break;
    open.erase(from);
    for (const size_t to : open) {
      const nav::Leg leg = {map.StandingPoint(0, places[from]), map.StandingPoint(0, places[to])};
      if (costs[from] + map.least_cost() * leg.length() >= costs[to]) continue;
      const double cost = costs[from] + sweeper.Price(map, 0, leg).value_or(kInfinity);
      if (cost < costs[to] && LatticeFollows(lattice, places[from], places[to])) costs[to] = cost;
    }
    lattice.ForEachDropAndLink(places[from], [&](nav::Location end, int, double cells) {
      double& cost = costs[std::ranges::find(places, end) - places.begin()];
      const Vec3 way = map.StandingPoint(0, end) - map.StandingPoint(0, places[from]);
      const double walked_in_the_fall = map.profile(0).speed * std::sqrt(2 * std::abs(way.z) / 24);
      const bool falls = lattice.Arrival(places[from], end).travel == nav::Travel::kDrop;
      const double fall = falls ? std::max(0.0, walked_in_the_fall - Length(way.xy()) / 2) : 0;
      cost = std::min(cost, costs[from] + cells * map.grid().cell_size + fall);
    });
  }
  return costs;
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_TESTS_SIM_ENGINE_SCORING_CHEAPEST_COSTS_H_
