#include "runtime/nav/search/endpoints.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

template <typename Accept>
std::optional<Location> NearestNode(const NavMap& map, ProfileId profile, const Vec3& point,
                                    Accept accept) {
  const auto standable = [&](Location at) { return map.node(profile, at).standable; };
  const std::optional<Location> own = map.Locate(profile, point);
  if (own && standable(*own) && accept(*own)) return own;

  const Cell middle = map.grid().CellAt(point.xy());
  const int reach = Floor(map.FootprintInCells(profile)) + 2;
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

std::optional<Vec3> FittingPlace(const NavMap& map, ProfileId profile, const Vec3& point,
                                 double tolerance, Sweeper& sweeper) {
  if (sweeper.Stand(map, profile, point).clear()) return point;
  for (const double share : {0.3, 0.6, 0.95}) {
    for (int direction = 0; tolerance > 0 && direction < kDirections; ++direction) {
      const Vec2 heading = Normalized(Vec2{kSteps[direction].x * 1.0, kSteps[direction].y * 1.0});
      const Vec3 place = point + WithZ(heading * (share * tolerance), 0);
      if (sweeper.Stand(map, profile, place).clear()) return place;
    }
  }
  return std::nullopt;
}

std::optional<Location> FindEntry(const NavMap& map, const CollisionWorld& world, ProfileId profile,
                                  const Vec3& feet, Sweeper& sweeper) {
  return NearestNode(map, profile, feet, [&](Location at) {
    const Leg leg = {feet, map.Centre(at)};
    const Sweep sweep = sweeper.Probe(map, profile, leg);
    if (!sweep.clear() || !sweep.starts_overlapping) return sweep.clear();
    return !Guard(world, map.profile(profile)).Look(feet, leg.to.xy()).blocked;
  });
}

std::optional<Location> FindSafeGround(const NavMap& map, const CollisionWorld& world,
                                       ProfileId profile, const Vec3& feet) {
  return NearestNode(map, profile, feet, [&](Location at) {
    const Clearance way = Guard(world, map.profile(profile)).Look(feet, map.Centre(at).xy());
    return !way.blocked && map.Locate(profile, way.feet) == at;
  });
}

std::optional<Exit> FindExit(const NavMap& map, ProfileId profile, const Vec3& goal,
                             double tolerance, Sweeper& sweeper) {
  const std::optional<Vec3> end = FittingPlace(map, profile, goal, tolerance, sweeper);
  if (!end) return std::nullopt;
  const std::optional<Location> node = NearestNode(map, profile, *end, [&](Location at) {
    return sweeper.Probe(map, profile, {map.Centre(at), *end}).clear();
  });
  return node ? std::optional(Exit{*node, *end}) : std::nullopt;
}

bool AnyRouteJoins(const NavMap& map, const CollisionWorld& world, ProfileId profile,
                   const Leg& line, Reachability& regions, Sweeper& sweeper) {
  if (sweeper.Probe(map, profile, line).clear()) return true;
  const std::optional<Exit> exit = FindExit(map, profile, line.to, 0, sweeper);
  if (!exit) return false;
  const std::optional<Location> entry = FindEntry(map, world, profile, line.from, sweeper);
  return entry && regions.Connects(*entry, exit->node);
}

}  // namespace foothold::nav
