#include "runtime/nav/search/endpoints.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "foothold/core/math.h"
#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

template <typename Accept>
std::optional<Location> NearestNode(const NavMap& map, ProfileId profile, const Vec3& point,
                                    Accept accept) {
  const std::optional<Location> own = map.Locate(profile, point);
  if (own && map.node(profile, *own).moves != 0 && accept(*own)) return own;

  const Cell middle = map.grid().CellAt(point.xy());
  const int reach = EntryReach(map, profile);
  // A shifted node without a move comes last, since it is likely to lead nowhere.
  std::vector<std::tuple<bool, double, Cell, int>> nearby;
  map.grid().Clip(CellRect{middle, middle}.Grown(reach)).ForEach([&](Cell cell) {
    for (int layer = 0; map.surface({cell, layer}) != nullptr; ++layer) {
      if (const Node node = map.node(profile, {cell, layer}); node.standable) {
        nearby.emplace_back(node.moves == 0 && node.shifted,
                            Distance(point, map.StandingPoint(profile, {cell, layer})), cell,
                            layer);
      }
    }
  });
  std::ranges::sort(nearby);
  for (const auto& [isolated, distance, cell, layer] : nearby) {
    if (accept({cell, layer})) return Location{cell, layer};
  }
  return std::nullopt;
}

// The end of a path by way of an approach to `point`. can_walk(place) says whether the body could
// walk there from `place`.
template <typename CanWalk>
Route Approach(const NavMap& map, ProfileId profile, const Vec3& point, Sweeper& sweeper,
               CanWalk can_walk) {
  constexpr int kRings = 8;
  constexpr int kHeadings = 16;
  // From the corner of a floor, the footprint fits a diagonal away.
  const WalkLimits& limits = map.walk_limits(profile);
  const double longest = 1.5 * (limits.radius + limits.least_patch);
  for (int ring = 1; ring <= kRings; ++ring) {
    for (int heading = 0; heading < kHeadings; ++heading) {
      const double angle = 2 * kPi * heading / kHeadings;
      const Vec3 place = point + Vec3{Cos(angle), Sin(angle), 0} * (longest * ring / kRings);
      if (sweeper.Stand(map, profile, place).clear() &&
          sweeper.Probe(map, profile, {place, point, Travel::kApproach}).clear() && can_walk(place))
        return {{place}, {point, Travel::kApproach}};
    }
  }
  return {};
}

// Whether the map shows nothing in the way of a body at `feet`. It need not have a floor all round.
bool HasRoomAt(const NavMap& map, ProfileId profile, const Vec3& feet) {
  const WalkLimits& limits = map.walk_limits(profile);
  const int32_t feet_mm = Millimetres(feet.z);
  const auto is_open = [&](const Surface& floor) {
    return floor.floor_mm <= feet_mm + limits.step_mm &&
           floor.ceiling_mm >= feet_mm + limits.height_mm;
  };
  const Vec2 centre = map.grid().ToCells(feet.xy());
  const Cell cell = map.grid().CellAt(feet.xy());
  bool has_room = true;
  CellRect{cell, cell}.Grown(map.CellsTouched(profile) + 1).ForEach([&](Cell near) {
    map.ForEachPatch(near, [&](const PatchView& patch) {
      if (Distance(centre, NearestIn(patch.area(), centre)) < map.FootprintInCells(profile))
        has_room = has_room && (patch.size() == 0 || patch.Find(is_open) != nullptr);
    });
  });
  return has_room;
}

}  // namespace

std::optional<Vec3> FittingPlace(const NavMap& map, ProfileId profile, const Vec3& point,
                                 double tolerance, Sweeper& sweeper,
                                 const std::function<bool(const Vec3&)>& suits) {
  if (sweeper.Stand(map, profile, point).clear()) return point;
  for (const double share : {0.3, 0.6, 0.95}) {
    for (int direction = 0; tolerance > 0 && direction < kDirections; ++direction) {
      const Vec2 heading = Normalized(Vec2{kSteps[direction].x * 1.0, kSteps[direction].y * 1.0});
      const Vec3 place = point + WithZ(heading * (share * tolerance), 0);
      if (sweeper.Stand(map, profile, place).clear() && (!suits || suits(place))) return place;
    }
  }
  return std::nullopt;
}

Vec3 OnFloorBelow(const NavMap& map, ProfileId profile, const Vec3& goal) {
  const WalkLimits& limits = map.walk_limits(profile);
  const int32_t goal_mm = Millimetres(goal.z);
  const PatchView patch = map.PatchAt(goal.xy());
  if (patch.Find([&](const Surface& floor) { return limits.IsOn(floor, goal_mm); })) return goal;
  for (int layer = 0; layer < patch.size(); ++layer) {
    const double floor_mm = patch[layer].HeightMm(patch.area(), map.grid().ToCells(goal.xy()));
    if (limits.CanStand(patch[layer]) && floor_mm < goal_mm &&
        goal_mm - floor_mm <= Millimetres(map.profile(profile).body.height))
      return WithZ(goal.xy(), floor_mm / 1000);
  }
  return goal;
}

Route EndOfPathTo(const NavMap& map, const CollisionWorld& world, ProfileId profile,
                  const Vec3& goal, double tolerance, Sweeper& sweeper) {
  const Vec3 point = OnFloorBelow(map, profile, goal);
  if (const std::optional<Vec3> place = FittingPlace(map, profile, point, tolerance, sweeper))
    return {{*place}};
  if (map.FloorUnder(profile, point) == nullptr) return {};
  const MoverSettings& body = map.profile(profile).body;
  const MoverState there = PlaceMover(world, body, point);
  if (!there.grounded || Distance(there.feet.xy(), point.xy()) > kTouchMargin ||
      std::abs(there.feet.z - point.z) > body.step_height)
    return {};
  const Guard guard(world, map.profile(profile));
  return Approach(map, profile, point, sweeper, [&](const Vec3& place) {
    return !guard.Look(PlaceMover(world, body, place).feet, point.xy()).blocked;
  });
}

Route EndOfPathTo(const NavMap& map, ProfileId profile, const Vec3& goal, double tolerance,
                  Sweeper& sweeper) {
  const Vec3 point = OnFloorBelow(map, profile, goal);
  if (const std::optional<Vec3> place = FittingPlace(map, profile, point, tolerance, sweeper))
    return {{*place}};
  const Surface* floor = map.FloorUnder(profile, point);
  if (floor == nullptr) return {};
  const double height = Metres(floor->floor_mm);
  if (!HasRoomAt(map, profile, WithZ(point.xy(), height))) return {};
  return Approach(map, profile, point, sweeper, [&](const Vec3& place) {
    return HasRoomAt(map, profile, WithZ(Lerp(place, point, 0.5).xy(), height));
  });
}

std::optional<Location> FindEntry(const NavMap& map, const CollisionWorld& world, ProfileId profile,
                                  const Vec3& feet, Sweeper& sweeper) {
  return NearestNode(map, profile, feet, [&](Location at) {
    const Leg leg = {feet, map.StandingPoint(profile, at)};
    const Sweep sweep = sweeper.Probe(map, profile, leg);
    if (!sweep.clear() || !sweep.starts_overlapping) return sweep.clear();
    return !Guard(world, map.profile(profile)).Look(feet, leg.to.xy()).blocked;
  });
}

std::optional<Location> FindSafeGround(const NavMap& map, const CollisionWorld& world,
                                       ProfileId profile, const Vec3& feet) {
  return NearestNode(map, profile, feet, [&](Location at) {
    const Clearance way =
        Guard(world, map.profile(profile)).Look(feet, map.StandingPoint(profile, at).xy());
    return !way.blocked && map.Locate(profile, way.feet) == at;
  });
}

std::optional<Exit> FindExit(const NavMap& map, ProfileId profile, const Vec3& goal,
                             double tolerance, Sweeper& sweeper) {
  const std::optional<Vec3> end = FittingPlace(map, profile, goal, tolerance, sweeper);
  if (!end) return std::nullopt;
  const std::optional<Location> node = NearestNode(map, profile, *end, [&](Location at) {
    return sweeper.Probe(map, profile, {map.StandingPoint(profile, at), *end}).clear();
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
