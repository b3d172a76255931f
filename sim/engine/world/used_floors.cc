#include "sim/engine/world/used_floors.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "foothold/nav/footprint.h"
#include "foothold/nav/tile_index.h"
#include "runtime/nav/search/endpoints.h"
#include "runtime/nav/search/lattice.h"

namespace foothold::sim {

using nav::Cell;
using nav::Location;

UsedFloors::UsedFloors(const World& world, std::span<const Place> places)
    : world_(world), map_(world.first_task_map()), raised_(map_.grid().size() * map_.layers()) {
  nav::Sweeper sweeper;
  bool any = false;
  for (nav::ProfileId profile = 0; profile < map_.profiles().size(); ++profile) {
    const nav::Lattice lattice(map_, profile, sweeper);
    std::vector<bool> seen(lattice.size());
    std::vector<Location> open;
    const auto reach = [&](Location at, auto... /*direction and cost*/) {
      if (!seen[lattice.Id(at)]) open.push_back(at);
      seen[lattice.Id(at)] = true;
    };
    for (const Place& place : places) {
      if (place.profile != profile) continue;
      const Vec3 point = nav::OnFloorBelow(map_, profile, place.point);
      const auto exit =
          nav::FindExit(map_, profile, point, map_.profile(profile).footprint(), sweeper);
      if (exit) reach(exit->node);
    }
    any = any || !open.empty();
    while (!open.empty()) {
      const Location at = open.back();
      open.pop_back();
      Add(profile, at);
      lattice.ForEachWalk(at, reach);
    }
  }
  if (!any) on_ground_ = true;
}

UsedFloors::UsedFloors(const World& world, nav::ProfileId profile, std::span<const uint32_t> region)
    : world_(world),
      map_(world.first_task_map()),
      on_ground_(region.empty()),
      raised_(map_.grid().size() * map_.layers()) {
  nav::Sweeper sweeper;
  const nav::Lattice lattice(map_, profile, sweeper);
  for (const uint32_t id : region) Add(profile, lattice.At(id));
}

void UsedFloors::Add(nav::ProfileId profile, Location at) {
  constexpr uint8_t kEveryMove = 0xff;
  const auto is_raised = [&](Location floor) {
    return map_.surface(floor)->floor_mm != world_.ground_mm();
  };
  if (!is_raised(at)) {
    on_ground_ = true;
    return;
  }
  raised_[Index(at)] = true;
  if (map_.node(profile, at).moves == kEveryMove) return;
  // Centres alone would leave out the strip along each wall.
  const Vec3 feet = map_.StandingPoint(profile, at);
  const double reach = map_.profile(profile).footprint();
  nav::ForEachCellUnder(map_.grid(), {feet, feet}, reach, [&](Cell cell) {
    const auto floor = map_.Locate(profile, WithZ(map_.grid().Centre(cell), feet.z));
    if (floor && is_raised(*floor)) raised_[Index(*floor)] = true;
  });
}

std::optional<Location> UsedFloors::Near(Cell cell, double z, int cells) const {
  // A stair rises faster than a slope may.
  constexpr double kSteepest = 1.5;
  double most = 0;
  for (const nav::Profile& profile : map_.profiles())
    most = std::max(most, profile.body.step_height);
  most += kSteepest * cells * map_.grid().cell_size;
  std::optional<Location> nearest;
  for (Location at = {cell, 0}; map_.surface(at) != nullptr; ++at.layer) {
    const double rise = std::abs(nav::Metres(map_.surface(at)->floor_mm) - z);
    if (rise > most || !Has(at)) continue;
    most = rise;
    nearest = at;
  }
  return nearest;
}

std::optional<Location> UsedFloors::Beside(Location from, Cell step) const {
  if (const Location level = {from.cell + step, 0}; IsGround(from))
    return IsGround(level) ? std::optional(level) : std::nullopt;
  const std::optional<Location> next =
      Near(from.cell + step, map_.Centre(from).z, std::max(std::abs(step.x), std::abs(step.y)));
  return next && !IsGround(*next) ? next : std::nullopt;
}

double UsedFloors::Area() const {
  int64_t floors = std::ranges::count(raised_, true);
  map_.grid().all().ForEach([&](Cell cell) { floors += IsGround({cell, 0}) ? 1 : 0; });
  return static_cast<double>(floors) * map_.grid().cell_size * map_.grid().cell_size;
}

}  // namespace foothold::sim
