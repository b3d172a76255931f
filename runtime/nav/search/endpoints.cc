#include "runtime/nav/search/endpoints.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

template <typename Accept>
std::optional<Location> NearestNode(const NavMap& map, ProfileId profile, const Vec3& point,
                                    double extra_reach, Accept accept) {
  const auto standable = [&](Location at) { return map.node(profile, at).standable; };
  const std::optional<Location> own = map.Locate(profile, point);
  if (own && standable(*own) && accept(*own)) return own;

  const Cell middle = map.grid().CellAt(point.xy());
  const int reach =
      Floor((map.profile(profile).footprint() + extra_reach) / map.grid().cell_size) + 2;
  std::vector<std::tuple<double, Cell, int>> nearby;
  map.grid().Clip(CellRect{middle, middle}.Grown(reach)).ForEach([&](Cell cell) {
    for (int layer = 0; map.surface({cell, layer}) != nullptr; ++layer) {
      if (standable({cell, layer}))
        nearby.emplace_back(Distance(point, map.Centre({cell, layer})), cell, layer);
    }
  });
  std::ranges::sort(nearby);
  for (const auto& [distance, cell, layer] : nearby) {
    if (accept({cell, layer})) return Location{cell, layer};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Location> FindEntry(const NavMap& map, const CollisionWorld& world, ProfileId profile,
                                  const Vec3& feet, Sweeper& sweeper) {
  return NearestNode(map, profile, feet, 0, [&](Location at) {
    const Leg leg = {feet, map.Centre(at)};
    const Sweep sweep = sweeper.Probe(map, profile, leg);
    if (!sweep.clear() || !sweep.starts_overlapping) return sweep.clear();
    return !Guard(world, map.profile(profile)).Look(feet, leg.to.xy()).blocked;
  });
}

std::optional<Exit> FindExit(const NavMap& map, ProfileId profile, const Vec3& goal,
                             double tolerance, Sweeper& sweeper) {
  const bool fits = sweeper.Stand(map, profile, goal).clear();
  const std::optional<Location> node = NearestNode(map, profile, goal, tolerance, [&](Location at) {
    if (fits) return sweeper.Probe(map, profile, {map.Centre(at), goal}).clear();
    return Distance(map.Centre(at), goal) < tolerance;
  });
  if (!node) return std::nullopt;
  return Exit{*node, fits ? goal : map.Centre(*node)};
}

}  // namespace foothold::nav
