#include "sim/engine/world/churn.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <format>
#include <memory>
#include <numeric>

#include "foothold/nav/footprint.h"
#include "foothold/nav/tile_index.h"
#include "runtime/core/sorting.h"
#include "runtime/nav/search/astar.h"
#include "runtime/nav/search/endpoints.h"
#include "scenarios/schema/limits.h"

namespace foothold::sim {
namespace {

using nav::Location;

using nav::Cell;

constexpr int kTriesForASite = 16;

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

constexpr uint8_t kOnRim = 1;
constexpr uint8_t kReached = 2;

}  // namespace

Connectivity::Connectivity(const nav::NavMap& map, nav::ProfileId profile)
    : map_(map),
      profile_(profile),
      cover_(map.grid().size() * map.layers()),
      marks_(map.grid().size() * map.layers()) {}

template <typename Visit>
void Connectivity::ForEachCentreNear(const Box& box, Visit visit) const {
  const nav::Grid& grid = map_.grid();
  const nav::Profile& profile = map_.profile(profile_);
  grid.Clip(box.cells.Grown(map_.CellsTouched(profile_) + 1)).ForEach([&](Cell cell) {
    for (Location at = {cell, 0}; map_.surface(at) != nullptr; ++at.layer) {
      const Vec3 centre = map_.Centre(at);
      if (centre.z > box.top || centre.z + profile.body.height <= box.bottom) continue;
      // The moves of a shifted node may pass anywhere in its cell.
      const Rect place = map_.node(profile_, at).shifted ? grid.Area({cell, cell})
                                                         : Rect{centre.xy(), centre.xy()};
      if (nav::Gap(place, grid.Area(box.cells)) < profile.footprint() - nav::kTouchMargin)
        visit(at);
    }
  });
}

// Between even nodes, diagonal moves join nothing that straight ones do not.
template <typename Visit>
void Connectivity::ForEachFreeNeighbour(Location from, Visit visit) const {
  const nav::Node node = map_.node(profile_, from);
  const auto end_of = [&](int direction) {
    return node.simple || !node.CanMove(direction)
               ? Location{from.cell + nav::kSteps[direction & 7], from.layer}
               : map_.Neighbour(profile_, from, direction & 7);
  };
  const auto is_free = [&](int direction) { return cover_[Index(end_of(direction))] == 0; };
  for (int direction = 0; direction < nav::kDirections; direction += node.even ? 2 : 1) {
    if (node.CanMove(direction) && is_free(direction) &&
        (direction % 2 == 0 || (is_free(direction - 1) && is_free(direction + 1))))
      visit(end_of(direction));
  }
}

void Connectivity::Cover(const Box& box, int change) {
  ForEachCentreNear(box, [&](Location at) { cover_[Index(at)] += change; });
}

bool Connectivity::Survives(const Box& box) {
  AddBox(box);
  rim_.clear();
  ForEachCentreNear(box, [&](Location covered) {
    if (cover_[Index(covered)] > 1) return;
    ForEachFreeNeighbour(covered, [&](Location at) {
      if (marks_[Index(at)] == 0) rim_.push_back(at);
      marks_[Index(at)] = kOnRim;
    });
  });

  size_t rim_left = rim_.size();
  reached_.clear();
  const auto reach = [&](Location at) {
    uint8_t& mark = marks_[Index(at)];
    if (mark == kReached) return;
    rim_left -= mark == kOnRim ? 1 : 0;
    mark = kReached;
    reached_.push_back(at);
  };
  if (!rim_.empty()) reach(rim_.front());
  for (size_t next = 0; next < reached_.size() && rim_left > 0; ++next)
    ForEachFreeNeighbour(reached_[next], reach);

  for (const Location at : rim_) marks_[Index(at)] = 0;
  for (const Location at : reached_) marks_[Index(at)] = 0;
  RemoveBox(box);
  return rim_left == 0;
}

Status Churn::Bind(const ScenarioAgents& scenario_agents) {
  const double by_area = spec_.obstacles_per_second_per_100_m2();
  if (by_area == 0 && spec_.obstacles_per_second() == 0) return {};
  const UsedFloors& floors = floors_.emplace(world_, scenario_agents.places());
  const double per_second =
      by_area > 0 ? by_area * floors.Area() / 100 : spec_.obstacles_per_second();
  if (per_second == 0) return {};
  const double seconds = 1.0 * scenario_.spec.max_ticks() / scenario_.spec.tick_rate_hz();
  if (const double alive = per_second * std::min(spec_.mean_lifetime_seconds(), seconds);
      alive > scenarios::kMostBodies) {
    return BindingError(
        scenario_, "churn",
        std::format("about {:.0f} obstacles at a time are past the limit of {} bodies", alive,
                    scenarios::kMostBodies));
  }
  obstacles_per_tick_ = per_second / scenario_.spec.tick_rate_hz();
  sites_ = FindChurnSites(spec_, world_, floors, scenario_agents);
  const char* where =
      spec_.placement() == v1::Churn::ANYWHERE ? "on the floor" : "on the agents' routes";
  if (sites_.corners.empty() && spec_.mix().block() + spec_.mix().raise_cost() > 0) {
    return BindingError(
        scenario_, "churn",
        std::format(
            "with seed {}, there is no room {} for an obstacle of {} x {} cells that spares "
            "every start and goal",
            seed_, where, sites_.side, sites_.side));
  }
  if (sites_.doors.empty() && spec_.mix().open() > 0) {
    return BindingError(
        scenario_, "churn.mix.open",
        std::format("with seed {}, no wall of the grid can be opened: it must be at most {} m "
                    "thick, with floor on both sides for {} cells",
                    seed_, kThickestDoorway, sites_.side));
  }
  if (!spec_.keep_connected()) return {};
  for (nav::ProfileId profile = 0; profile < world_.map().profiles().size(); ++profile)
    connectivity_.emplace_back(world_.first_task_map(), profile);
  return {};
}

void Churn::Run(Tick now) {
  if (obstacles_per_tick_ == 0) return;
  spawner_.Retry();
  const bool over = spec_.until_tick() > 0 && now >= spec_.until_tick();
  for (Obstacle& obstacle : obstacles_) {
    if (over) obstacle.ends_at = now;
    if (obstacle.ends_at <= now) {
      End(obstacle);
    } else if (obstacle.effect == Effect::kBlock && !obstacle.box) {
      TryPlace(obstacle);
    }
  }
  std::erase_if(obstacles_, [now](const Obstacle& obstacle) { return obstacle.ends_at <= now; });
  if (over) return;

  const int64_t arrivals = RandomStream(seed_, "churn arrivals", now).Poisson(obstacles_per_tick_);
  for (int64_t i = 0; i < arrivals; ++i) {
    RandomStream random(seed_, "churn obstacle", now, i);
    if (const std::optional<Obstacle> drawn = Draw(random, now))
      Begin(obstacles_.emplace_back(*drawn));
  }
}

std::optional<Churn::Obstacle> Churn::Draw(RandomStream& random, Tick now) {
  const v1::Churn::Mix& mix = spec_.mix();
  const double share = random.Uniform() * (mix.block() + mix.open() + mix.raise_cost());
  const double lifetime =
      random.Exponential(spec_.mean_lifetime_seconds()) * scenario_.spec.tick_rate_hz();
  Obstacle obstacle = {.ends_at = now + std::max<Tick>(1, std::llround(lifetime))};
  if (share >= mix.block())
    obstacle.effect = share < mix.block() + mix.open() ? Effect::kOpen : Effect::kRaiseCost;
  for (int attempt = 0; attempt < kTriesForASite; ++attempt) {
    obstacle.site = random.Below(obstacle.effect == Effect::kOpen ? sites_.doors.size()
                                                                  : sites_.corners.size());
    if (IsUsable(obstacle)) return obstacle;
  }
  ++left_out_;
  return std::nullopt;
}

bool Churn::IsUsable(const Obstacle& obstacle) {
  // A second obstacle in the same place would change nothing, and still be counted.
  const auto repeats = [&](const Obstacle& other) {
    if (other.effect != obstacle.effect) return false;
    return obstacle.effect == Effect::kOpen
               ? DoorOf(other) == DoorOf(obstacle)
               : sites_.corners[other.site] == sites_.corners[obstacle.site];
  };
  if (std::ranges::any_of(obstacles_, repeats)) return false;
  return obstacle.effect != Effect::kBlock ||
         std::ranges::all_of(connectivity_,
                             [&](Connectivity& floor) { return floor.Survives(BoxOf(obstacle)); });
}

void Churn::Begin(Obstacle& obstacle) {
  ++scheduled_;
  switch (obstacle.effect) {
    case Effect::kBlock:
      for (Connectivity& floor : connectivity_) floor.AddBox(BoxOf(obstacle));
      TryPlace(obstacle);
      boxes_deferred_ += obstacle.box ? 0 : 1;
      return;
    case Effect::kOpen:
      return spawner_.Remove(DoorOf(obstacle));
    case Effect::kRaiseCost:
      return CellsOf(obstacle).ForEach(
          [&](nav::Cell cell) { world_.AddSurcharge(cell, spec_.cost_factor()); });
  }
}

void Churn::End(const Obstacle& obstacle) {
  switch (obstacle.effect) {
    case Effect::kBlock:
      for (Connectivity& floor : connectivity_) floor.RemoveBox(BoxOf(obstacle));
      if (obstacle.box) world_.physics().RemoveObstacle(obstacle.box);
      return;
    case Effect::kOpen:
      return spawner_.Spawn(DoorOf(obstacle));
    case Effect::kRaiseCost:
      return CellsOf(obstacle).ForEach([&](nav::Cell cell) { world_.RemoveSurcharge(cell); });
  }
}

Connectivity::Box Churn::BoxOf(const Obstacle& obstacle) const {
  const nav::NavMap& map = world_.first_task_map();
  int32_t lowest_mm = INT32_MAX;
  int32_t highest_mm = INT32_MIN;
  int32_t ceiling_mm = nav::Surface::kSky;
  std::optional<Location> row = sites_.corners[obstacle.site];
  for (int y = 0; row && y < sites_.side; ++y, row = floors_->Beside(*row, {0, 1})) {
    std::optional<Location> at = row;
    for (int x = 0; at && x < sites_.side; ++x, at = floors_->Beside(*at, {1, 0})) {
      const nav::Surface& floor = *map.surface(*at);
      lowest_mm = std::min(lowest_mm, floor.floor_mm - floor.tilt_mm());
      highest_mm = std::max(highest_mm, floor.floor_mm + floor.tilt_mm());
      if (floors_->Has({at->cell, at->layer + 1}))
        ceiling_mm = std::min(ceiling_mm, floor.ceiling_mm);
    }
  }
  // A ceiling may be the very sheet that is the next floor, and both heights are rounded.
  const double under_ceiling = nav::Metres(std::max(ceiling_mm - 2, lowest_mm + 1));
  return {CellsOf(obstacle), nav::Metres(lowest_mm),
          std::min(nav::Metres(highest_mm) + world_.wall_height(), under_ceiling)};
}

void Churn::TryPlace(Obstacle& obstacle) {
  const auto [cells, bottom, top] = BoxOf(obstacle);
  const Rect area = world_.map().grid().Area(cells);
  const Aabb box = {WithZ(area.min, bottom), WithZ(area.max, top)};
  if (spawner_.HasRoomFor(BoxFilling(box))) obstacle.box = world_.physics().AddObstacle(box);
}

void Churn::Persist(Archive& archive) {
  archive.Field("obstacles", obstacles_)
      .Field("scheduled", scheduled_)
      .Field("left_out", left_out_);
  archive.Field("boxes_deferred", boxes_deferred_).Field("spawner", spawner_);
  if (!archive.restoring()) return;
  for (const Obstacle& obstacle : obstacles_) {
    const size_t sites =
        obstacle.effect == Effect::kOpen ? sites_.doors.size() : sites_.corners.size();
    if (!archive.Require(obstacle.effect <= Effect::kRaiseCost && obstacle.site < sites,
                         "an obstacle's effect or site does not exist"))
      return;
    if (obstacle.effect != Effect::kBlock) continue;
    for (Connectivity& floor : connectivity_) floor.AddBox(BoxOf(obstacle));
  }
}

}  // namespace foothold::sim
