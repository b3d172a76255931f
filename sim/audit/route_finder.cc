#include "sim/audit/route_finder.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/oracle/contact_audit.h"
#include "sim/oracle/hazard_finder.h"

namespace foothold::sim {
namespace {

bool MeetsShape(const Scenery& scenery, const nav::Profile& profile, const Vec3& from,
                const Vec3& to) {
  constexpr int kSamples = 32;
  for (int sample = 1; sample <= kSamples; ++sample) {
    const Vec3 feet = Lerp(from, to, 1.0 * sample / kSamples);
    const Capsule body = {feet, profile.footprint(), profile.body.height + profile.body.skin};
    if (scenery.Nearest(body, -ContactAudit::kTolerance) != nullptr) return true;
  }
  return false;
}

// From the nearest.
std::vector<nav::Cell> CellsAround(const nav::Grid& grid, Vec2 point) {
  const nav::Cell own = grid.CellAt(point);
  std::vector<nav::Cell> cells;
  nav::CellRect{own, own}.Grown(1).ForEach([&](nav::Cell cell) { cells.push_back(cell); });
  std::ranges::sort(cells, {}, [&](nav::Cell cell) {
    return std::tuple(cell != own, Distance(point, grid.Centre(cell)), cell);
  });
  return cells;
}

}  // namespace

bool HasRoute(const nav::NavMap& map, const Scenery& scenery, nav::ProfileId profile,
              const Vec3& start, const Vec3& goal, std::span<const Capsule> others) {
  const nav::Grid& grid = map.grid();
  const nav::Profile& body = map.profile(profile);
  HazardFinder finder(map);
  const auto is_crowded = [&](const Vec3& feet) {
    return std::ranges::any_of(others, [&](const Capsule& other) {
      return OverlapDepth({feet, body.footprint(), body.body.height}, other) > -grid.cell_size;
    });
  };
  if (!grid.Contains(grid.CellAt(start.xy())) || !grid.Contains(grid.CellAt(goal.xy())) ||
      !finder.CanStandAt(profile, goal) || is_crowded(goal))
    return false;

  std::set<std::pair<nav::Cell, int>> reached;
  std::vector<nav::Location> open;
  const auto enter = [&](nav::Location at, const auto& is_clear) {
    if (reached.contains({at.cell, at.layer})) return;
    const Vec3 centre = map.Centre(at);
    if (!finder.CanStandAt(profile, centre) || is_crowded(centre) || !is_clear(centre)) return;
    reached.emplace(at.cell, at.layer);
    open.push_back(at);
  };
  const auto walk = [&](const Vec3& from, nav::Cell cell, bool from_blocked_cells) {
    for (int layer = 0; map.surface({cell, layer}) != nullptr; ++layer) {
      enter({cell, layer}, [&](const Vec3& to) {
        return !finder.FirstBlocked(profile, {from, to}) &&
               !(from_blocked_cells && MeetsShape(scenery, body, from, to));
      });
    }
  };

  // Enters the nearest centre that can be walked to from `point`, if there is one.
  const auto join = [&](const Vec3& point) {
    const size_t before = open.size();
    const bool fits = finder.CanStandAt(profile, point);
    for (const nav::Cell cell : CellsAround(grid, point.xy())) {
      if (open.size() == before) walk(point, cell, !fits);
    }
    return open.size() > before;
  };
  if (!join(goal)) return false;
  const nav::Location last = open.back();
  open.clear();
  reached.clear();
  join(start);
  while (!open.empty()) {
    const nav::Location at = open.back();
    open.pop_back();
    if (at == last) return true;
    for (int side = 0; side < nav::kDirections; side += 2)
      walk(map.Centre(at), at.cell + nav::kSteps[side], false);
    for (const nav::SharedLink& link : map.LinksFrom(at.cell)) {
      if (link->profile == profile && link->from == at)
        enter(link->to, [](const Vec3&) { return true; });
    }
  }
  return false;
}

}  // namespace foothold::sim
