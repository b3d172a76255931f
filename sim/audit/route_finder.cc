#include "sim/audit/route_finder.h"

#include <algorithm>
#include <cstdlib>
#include <set>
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

  const nav::Cell first = grid.CellAt(start.xy());
  const bool fits = finder.CanStandAt(profile, start);
  nav::CellRect{first, first}.Grown(1).ForEach([&](nav::Cell cell) { walk(start, cell, !fits); });
  for (size_t next = 0; next < open.size(); ++next) {
    const nav::Location at = open[next];
    const nav::Cell away = grid.CellAt(goal.xy()) - at.cell;
    if (std::max(std::abs(away.x), std::abs(away.y)) <= 1 &&
        !finder.FirstBlocked(profile, {map.Centre(at), goal}))
      return true;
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
