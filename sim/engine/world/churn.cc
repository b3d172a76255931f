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

ChurnSites FindChurnSites(const v1::Churn& churn, const World& world,
                          const ScenarioAgents& scenario_agents) {
  const nav::Grid& grid = world.map().grid();
  ChurnSites sites = {.side = ChurnSide(churn, grid.cell_size)};
  const std::vector<bool> fits = FittingCorners(world, scenario_agents, sites.side);
  const auto add = [&](Cell corner) {
    if (grid.Contains(corner) && fits[grid.Index(corner)]) sites.corners.push_back(corner);
  };
  if (churn.placement() == v1::Churn::ANYWHERE) {
    // On finer cells, obstacles could otherwise stand in more places, and would block more ways.
    const int stride = churn.has_size_m() ? std::max(1, sites.side / 2) : 1;
    grid.all().ForEach([&](Cell corner) {
      if (corner.x % stride == 0 && corner.y % stride == 0) add(corner);
    });
    if (sites.corners.empty()) grid.all().ForEach(add);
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

constexpr uint8_t kOnRim = 1;
constexpr uint8_t kReached = 2;

}  // namespace

Connectivity::Connectivity(const nav::NavMap& map, nav::ProfileId profile)
    : map_(map),
      profile_(profile),
      cover_(map.grid().size()),
      marks_(map.grid().size() * map.layers()) {}

template <typename Visit>
void Connectivity::ForEachCentreNear(const nav::CellRect& box, Visit visit) const {
  const nav::Grid& grid = map_.grid();
  const double radius = map_.profile(profile_).footprint();
  grid.Clip(box.Grown(map_.CellsTouched(profile_) + 1)).ForEach([&](Cell cell) {
    // The moves of a shifted node may pass anywhere in its cell.
    const Vec2 centre = grid.Centre(cell);
    const Rect place =
        map_.node(profile_, {cell, 0}).shifted ? grid.Area({cell, cell}) : Rect{centre, centre};
    if (nav::Gap(place, grid.Area(box)) < radius - nav::kTouchMargin) visit(cell);
  });
}

// Between even nodes, diagonal moves join nothing that straight ones do not.
template <typename Visit>
void Connectivity::ForEachFreeNeighbour(Location from, Visit visit) const {
  const nav::Node node = map_.node(profile_, from);
  const auto is_free = [&](Cell step) { return cover_[map_.grid().Index(from.cell + step)] == 0; };
  for (int direction = 0; direction < nav::kDirections; direction += node.even ? 2 : 1) {
    const Cell step = nav::kSteps[direction];
    if (!node.CanMove(direction) || !is_free(step) ||
        (direction % 2 == 1 && !(is_free({step.x, 0}) && is_free({0, step.y}))))
      continue;
    visit(node.simple ? Location{from.cell + step, from.layer}
                      : map_.Neighbour(profile_, from, direction));
  }
}

void Connectivity::Cover(const nav::CellRect& box, int change) {
  ForEachCentreNear(box, [&](Cell cell) { cover_[map_.grid().Index(cell)] += change; });
}

bool Connectivity::Survives(const nav::CellRect& box) {
  AddBox(box);
  rim_.clear();
  ForEachCentreNear(box, [&](Cell cell) {
    if (cover_[map_.grid().Index(cell)] > 1) return;
    ForEachFreeNeighbour({cell, 0}, [&](Location at) {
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
  const double per_second =
      by_area > 0 ? by_area * world_.GroundArea() / 100 : spec_.obstacles_per_second();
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
  sites_ = FindChurnSites(spec_, world_, scenario_agents);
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
    return obstacle.effect == Effect::kOpen ? DoorOf(other) == DoorOf(obstacle)
                                            : CellsOf(other).min == CellsOf(obstacle).min;
  };
  if (std::ranges::any_of(obstacles_, repeats)) return false;
  return obstacle.effect != Effect::kBlock ||
         std::ranges::all_of(
             connectivity_, [&](Connectivity& floor) { return floor.Survives(CellsOf(obstacle)); });
}

void Churn::Begin(Obstacle& obstacle) {
  ++scheduled_;
  switch (obstacle.effect) {
    case Effect::kBlock:
      for (Connectivity& floor : connectivity_) floor.AddBox(CellsOf(obstacle));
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
      for (Connectivity& floor : connectivity_) floor.RemoveBox(CellsOf(obstacle));
      if (obstacle.box) world_.physics().RemoveObstacle(obstacle.box);
      return;
    case Effect::kOpen:
      return spawner_.Spawn(DoorOf(obstacle));
    case Effect::kRaiseCost:
      return CellsOf(obstacle).ForEach([&](nav::Cell cell) { world_.RemoveSurcharge(cell); });
  }
}

void Churn::TryPlace(Obstacle& obstacle) {
  const Aabb box = Block(world_.map().grid(), CellsOf(obstacle), world_.wall_height());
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
    for (Connectivity& floor : connectivity_) floor.AddBox(CellsOf(obstacle));
  }
}

}  // namespace foothold::sim
