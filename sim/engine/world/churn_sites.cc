#include "sim/engine/world/churn_sites.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "foothold/nav/tile_index.h"
#include "runtime/core/sorting.h"
#include "runtime/nav/search/astar.h"
#include "runtime/nav/search/endpoints.h"

namespace foothold::sim {
namespace {

using nav::Cell;

constexpr size_t kSampledTrips = 64;
constexpr double kNarrowestShare = 0.05;  // Of the routes' length, that counts as chokepoints.

// By cell: whether an obstacle with that corner would stand on the ground and spare every place.
std::vector<bool> FittingCorners(const World& world, const ScenarioAgents& scenario_agents,
                                 int side) {
  const nav::Grid& grid = world.map().grid();
  std::vector<bool> free;
  grid.all().ForEach([&](Cell cell) { free.push_back(world.IsGround(cell)); });
  for (const auto& [point, profile] : scenario_agents.places()) {
    // With the step to the centre of its cell, by which paths reach it.
    const nav::Leg approach = {point, WithZ(grid.Centre(grid.CellAt(point.xy())), point.z)};
    if (point.z >= world.wall_height() || !grid.Contains(grid.CellAt(point.xy()))) continue;
    nav::ForEachCellUnder(grid, approach, world.task_map().profile(profile).footprint(),
                          [&](Cell cell) { free[grid.Index(cell)] = false; });
  }
  // The largest free square with each corner, from those of its three neighbours farther on.
  std::vector<int> above(grid.columns + 1);
  std::vector<int> largest(grid.columns + 1);
  for (int y = grid.rows - 1; y >= 0; --y) {
    for (int x = grid.columns - 1; x >= 0; --x) {
      largest[x] =
          free[grid.Index({x, y})] ? 1 + std::min({largest[x + 1], above[x], above[x + 1]}) : 0;
      free[grid.Index({x, y})] = largest[x] >= side;
    }
    above.swap(largest);
  }
  return free;
}

// The cells of the cheapest routes of some trips, once for each route that passes.
std::vector<Cell> RouteCells(const World& world, const ScenarioAgents& scenario_agents) {
  const auto map = std::make_shared<const nav::NavMap>(world.first_task_map());
  nav::Sweeper sweeper;
  nav::AStar search;
  std::vector<Cell> cells;
  for (const auto& [start, goal, profile] : scenario_agents.SampleTrips(kSampledTrips)) {
    const std::optional<nav::Location> entry =
        nav::FindEntry(*map, world.collision(), profile, start, sweeper);
    const std::optional<nav::Exit> exit =
        nav::FindExit(*map, profile, goal, nav::kArrivalRadius, sweeper);
    if (!entry || !exit) continue;
    for (const nav::Waypoint& waypoint : nav::Solve(search, {map, profile, *entry, exit->node})) {
      cells.push_back(map->grid().CellAt(waypoint.position.xy()));
    }
  }
  return cells;
}

// The lesser extent of the ground through a cell, along X and along Y.
int PassageWidth(const World& world, Cell cell) {
  const auto run = [&](Cell step) {
    int length = 0;
    for (Cell next = cell + step; world.IsGround(next); next = next + step) ++length;
    return length;
  };
  return 1 + std::min(run({1, 0}) + run({-1, 0}), run({0, 1}) + run({0, -1}));
}

void KeepNarrowest(const World& world, std::vector<Cell>& cells) {
  if (cells.empty()) return;
  std::vector<int> widths(cells.size());
  std::ranges::transform(cells, widths.begin(),
                         [&](Cell cell) { return PassageWidth(world, cell); });
  std::ranges::sort(widths);
  const int widest =
      widths[static_cast<size_t>(kNarrowestShare * static_cast<double>(widths.size()))];
  SortAndDeduplicate(cells);
  std::erase_if(cells, [&](Cell cell) { return PassageWidth(world, cell) > widest; });
}

size_t NearestDoor(const World& world, Cell cell) {
  return std::ranges::min_element(world.doors(), {},
                                  [&](const World::Door& door) {
                                    return std::abs(door.cells.min.x - cell.x) +
                                           std::abs(door.cells.min.y - cell.y);
                                  }) -
         world.doors().begin();
}

}  // namespace

ChurnSites FindChurnSites(const v1::Churn& churn, const World& world,
                          const ScenarioAgents& scenario_agents) {
  const nav::Grid& grid = world.map().grid();
  ChurnSites sites = {.side = ChurnSide(churn, grid.cell_size)};
  const std::vector<bool> fits = FittingCorners(world, scenario_agents, sites.side);
  const auto add = [&](Cell corner) {
    if (grid.Contains(corner) && fits[grid.Index(corner)]) sites.corners.push_back(corner);
  };
  if (churn.placement() == v1::Churn::ANYWHERE) {
    grid.all().ForEach(add);
    sites.doors.resize(world.doors().size());
    std::iota(sites.doors.begin(), sites.doors.end(), 0);
    return sites;
  }
  std::vector<Cell> cells = RouteCells(world, scenario_agents);
  if (churn.placement() == v1::Churn::CHOKEPOINTS) KeepNarrowest(world, cells);
  for (const Cell cell : cells) {
    // Routes hug walls, so a square that covers the cell may fit only off its centre.
    const size_t before = sites.corners.size();
    const int last = sites.side - 1;
    for (const Cell offset :
         {Cell{last / 2, last / 2}, Cell{0, 0}, Cell{last, 0}, Cell{0, last}, Cell{last, last}}) {
      if (sites.corners.size() == before) add(cell - offset);
    }
    if (!world.doors().empty()) sites.doors.push_back(NearestDoor(world, cell));
  }
  return sites;
}

}  // namespace foothold::sim
