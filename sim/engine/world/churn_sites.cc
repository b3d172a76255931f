#include "sim/engine/world/churn_sites.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "foothold/nav/footprint.h"
#include "foothold/nav/tile_index.h"
#include "runtime/core/sorting.h"
#include "runtime/nav/search/astar.h"
#include "runtime/nav/search/endpoints.h"

namespace foothold::sim {
namespace {

using nav::Cell;
using nav::Location;

constexpr size_t kSampledTrips = 64;
constexpr double kNarrowestShare = 0.05;  // Of the routes' length, that counts as chokepoints.

// By location: whether it is a used floor on which an obstacle would spare every place.
std::vector<bool> FreeFloors(const World& world, const UsedFloors& floors,
                             const ScenarioAgents& scenario_agents) {
  const nav::NavMap& map = world.first_task_map();
  const nav::Grid& grid = map.grid();
  std::vector<bool> free;
  for (int layer = 0; layer < map.layers(); ++layer)
    grid.all().ForEach([&](Cell cell) { free.push_back(floors.Has({cell, layer})); });
  for (const auto& [point, profile] : scenario_agents.places()) {
    // With the step to the centre of its cell, by which paths reach it.
    const nav::Leg approach = {point, WithZ(grid.Centre(grid.CellAt(point.xy())), point.z)};
    if (!grid.Contains(grid.CellAt(point.xy()))) continue;
    const nav::Profile& body = world.task_map().profile(profile);
    nav::ForEachCellUnder(grid, approach, body.footprint(), [&](Cell cell) {
      for (Location at = {cell, 0}; map.surface(at) != nullptr; ++at.layer) {
        const double above = point.z - map.Centre(at).z;
        const bool upstairs =
            floors.Has({cell, at.layer + 1}) && point.z >= nav::Metres(map.surface(at)->ceiling_mm);
        if (above > -body.body.height && above < world.wall_height() && !upstairs)
          free[floors.Index(at)] = false;
      }
    });
  }
  return free;
}

// By location: whether an obstacle with that corner would stand on free floors.
std::vector<bool> FittingCorners(const nav::NavMap& map, const UsedFloors& floors,
                                 std::vector<bool> free, int side) {
  // The largest free square with each corner, from those of its three neighbours farther on.
  const nav::Grid& grid = map.grid();
  std::vector<int> above(static_cast<size_t>(grid.columns) * map.layers());
  std::vector<int> largest = above;
  const auto slot = [&](Location at) { return at.cell.x * map.layers() + at.layer; };
  for (int y = grid.rows - 1; y >= 0; --y) {
    for (int x = grid.columns - 1; x >= 0; --x) {
      for (Location at = {{x, y}, 0}; at.layer < map.layers(); ++at.layer) {
        const auto beside = [&](Cell step) {
          const std::optional<Location> next = floors.Beside(at, step);
          return next ? (step.y == 0 ? largest : above)[slot(*next)] : 0;
        };
        largest[slot(at)] = free[floors.Index(at)]
                                ? 1 + std::min({beside({1, 0}), beside({0, 1}), beside({1, 1})})
                                : 0;
        free[floors.Index(at)] = largest[slot(at)] >= side;
      }
    }
    above.swap(largest);
  }
  return free;
}

// Where a route passes.
struct RouteCell {
  auto operator<=>(const RouteCell&) const = default;

  Cell cell;
  int32_t floor_mm = 0;
};

// The cells of the cheapest routes of some trips, once for each route that passes.
std::vector<RouteCell> RouteCells(const World& world, const ScenarioAgents& scenario_agents) {
  const auto map = std::make_shared<const nav::NavMap>(world.first_task_map());
  nav::Sweeper sweeper;
  nav::AStar search;
  std::vector<RouteCell> cells;
  for (const auto& [start, goal, profile] : scenario_agents.SampleTrips(kSampledTrips)) {
    const std::optional<nav::Location> entry =
        nav::FindEntry(*map, world.collision(), profile, start, sweeper);
    const std::optional<nav::Exit> exit =
        nav::FindExit(*map, profile, goal, nav::kArrivalRadius, sweeper);
    if (!entry || !exit) continue;
    for (const nav::Waypoint& waypoint : nav::Solve(search, {map, profile, *entry, exit->node})) {
      cells.push_back(
          {map->grid().CellAt(waypoint.position.xy()), nav::Millimetres(waypoint.position.z)});
    }
  }
  return cells;
}

// The lesser extent of the floor through a cell, along X and along Y.
int PassageWidth(const nav::NavMap& map, const UsedFloors& floors, const RouteCell& through) {
  const auto run = [&](Cell step) {
    int length = 0;
    for (auto at = floors.Near(through.cell + step, nav::Metres(through.floor_mm), 1); at;
         at = floors.Near(at->cell + step, map.Centre(*at).z, 1))
      ++length;
    return length;
  };
  return 1 + std::min(run({1, 0}) + run({-1, 0}), run({0, 1}) + run({0, -1}));
}

void KeepNarrowest(const nav::NavMap& map, const UsedFloors& floors,
                   std::vector<RouteCell>& cells) {
  if (cells.empty()) return;
  const auto width = [&](const RouteCell& cell) { return PassageWidth(map, floors, cell); };
  std::vector<int> widths(cells.size());
  std::ranges::transform(cells, widths.begin(), width);
  std::ranges::sort(widths);
  const int widest =
      widths[static_cast<size_t>(kNarrowestShare * static_cast<double>(widths.size()))];
  SortAndDeduplicate(cells);
  std::erase_if(cells, [&](const RouteCell& cell) { return width(cell) > widest; });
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

ChurnSites FindChurnSites(const v1::Churn& churn, const World& world, const UsedFloors& floors,
                          const ScenarioAgents& scenario_agents) {
  const nav::NavMap& map = world.first_task_map();
  const nav::Grid& grid = map.grid();
  ChurnSites sites = {.side = ChurnSide(churn, grid.cell_size)};
  const std::vector<bool> fits =
      FittingCorners(map, floors, FreeFloors(world, floors, scenario_agents), sites.side);
  const auto add = [&](Location corner) {
    if (fits[floors.Index(corner)]) sites.corners.push_back(corner);
  };
  if (churn.placement() == v1::Churn::ANYWHERE) {
    const auto add_every = [&](int stride) {
      grid.all().ForEach([&](Cell corner) {
        if (corner.x % stride != 0 || corner.y % stride != 0) return;
        for (int layer = 0; layer < map.layers(); ++layer) add({corner, layer});
      });
    };
    // On finer cells, obstacles could otherwise stand in more places, and would block more ways.
    add_every(churn.has_size_m() ? std::max(1, sites.side / 2) : 1);
    if (sites.corners.empty()) add_every(1);
    sites.doors.resize(world.doors().size());
    std::iota(sites.doors.begin(), sites.doors.end(), 0);
    return sites;
  }
  std::vector<RouteCell> cells = RouteCells(world, scenario_agents);
  if (churn.placement() == v1::Churn::CHOKEPOINTS) KeepNarrowest(map, floors, cells);
  for (const auto& [cell, floor_mm] : cells) {
    // Routes hug walls, so a square that covers the cell may fit only off its centre.
    const size_t before = sites.corners.size();
    const int last = sites.side - 1;
    for (const Cell offset :
         {Cell{last / 2, last / 2}, Cell{0, 0}, Cell{last, 0}, Cell{0, last}, Cell{last, last}}) {
      const auto corner =
          floors.Near(cell - offset, nav::Metres(floor_mm), std::max(offset.x, offset.y));
      if (corner && sites.corners.size() == before) add(*corner);
    }
    if (!world.doors().empty()) sites.doors.push_back(NearestDoor(world, cell));
  }
  return sites;
}

}  // namespace foothold::sim
