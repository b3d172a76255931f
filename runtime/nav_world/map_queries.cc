#include "runtime/nav_world/map_queries.h"

#include <optional>
#include <string>
#include <utility>

#include "runtime/core/substitute.h"

namespace foothold::nav {
namespace {

std::string PointText(const Vec3& point) {
  const auto text = [](double metres) { return NumberText(metres, std::chars_format::fixed, 2); };
  return Substitute("({}, {}, {})", text(point.x), text(point.y), text(point.z));
}

}  // namespace

MapQueries::MapQueries(const NavMap& map, const CollisionWorld& world,
                       std::unique_ptr<Planner> planner)
    : map_(map), world_(world), planner_(std::move(planner)), search_(planner_->NewSearch()) {
  for (ProfileId profile = 0; profile < map.profiles().size(); ++profile)
    reachability_.emplace_back(map, profile);
}

void MapQueries::OnCommit(std::span<const CellChange> changes) {
  if (changes.empty()) return;
  for (Reachability& reachability : reachability_) reachability.OnCommit(changes);
}

Vec3 MapQueries::OnFloor(ProfileId profile, const Vec3& point) const {
  const Surface* floor = map_.FloorUnder(profile, point);
  return floor != nullptr ? WithZ(point.xy(), Metres(floor->floor_mm)) : point;
}

Route MapQueries::EndOfPath(ProfileId profile, const Vec3& goal) {
  const Vec3 point = OnFloor(profile, goal);
  return trusts_map_ ? EndOfPathTo(map_, profile, point, kArrivalRadius, sweeper_)
                     : EndOfPathTo(map_, world_, profile, point, kArrivalRadius, sweeper_);
}

Result<Route> MapQueries::FindPath(ProfileId profile, const Vec3& start, const Vec3& goal) {
  const Vec3 from = OnFloor(profile, start);
  const Route end = EndOfPath(profile, goal);
  if (end.empty())
    return Error{"nav.no_path_to_goal", "goal", "the profile cannot stand at " + PointText(goal)};
  const std::optional<Exit> exit = FindExit(map_, profile, end[0].position, 0, sweeper_);
  const std::optional<Location> entry = FindEntry(map_, world_, profile, from, sweeper_);
  Route route;
  if (entry && exit)
    route = Solve(*search_, {std::make_shared<const NavMap>(map_), profile, *entry, exit->node});
  // If no search finds a route, a straight line may still pass where no standing point lies.
  route.insert(route.begin(), {from});
  route.insert(route.end(), end.begin(), end.end());
  if (smoother_.Smooth(map_, profile, route)) return route;
  if (!entry) {
    return Error{"nav.no_path_from_start", "start",
                 "the profile cannot set out from " + PointText(start)};
  }
  return Error{"nav.no_path_between", "",
               Substitute("no way leads from {} to {}", PointText(start), PointText(goal))};
}

bool MapQueries::Connects(ProfileId profile, const Vec3& start, const Vec3& goal) {
  const Route end = EndOfPath(profile, goal);
  return !end.empty() &&
         AnyRouteJoins(map_, world_, profile, {OnFloor(profile, start), end[0].position},
                       reachability_[profile], sweeper_);
}

Result<Vec3> MapQueries::NearestStandable(ProfileId profile, const Vec3& point,
                                          double max_distance) {
  std::optional<Vec3> nearest;
  double least = max_distance;
  const auto consider = [&](const Vec3& place) {
    const double distance = Distance(place, point);
    if (nearest ? distance >= least : distance > least) return;
    nearest = place;
    least = distance;
  };
  const Grid& grid = map_.grid();
  const PatchView own = map_.PatchAt(point.xy());
  for (int layer = 0; layer < own.size(); ++layer) {
    const Vec3 place = WithZ(point.xy(), Metres(own[layer].floor_mm));
    if (sweeper_.Stand(map_, profile, place).clear()) consider(place);
  }
  const Vec2 corner = {least, least};
  const CellRect near = {grid.CellAt(point.xy() - corner), grid.CellAt(point.xy() + corner)};
  grid.Clip(near).ForEach([&](Cell cell) {
    for (int layer = 0; map_.surface({cell, layer}) != nullptr; ++layer) {
      if (map_.node(profile, {cell, layer}).standable)
        consider(map_.StandingPoint(profile, {cell, layer}));
    }
  });
  if (nearest) return *nearest;
  return Error{
      "nav.no_standable_point", "point",
      Substitute("the profile fits nowhere within {} m of {}", max_distance, PointText(point))};
}

Result<Route> MapQueries::RouteThrough(ProfileId profile, const Vec3& start,
                                       std::span<const Vec3> points) {
  Route route = {{OnFloor(profile, start)}};
  for (size_t i = 0; i < points.size(); ++i) {
    const Leg leg = {route.back().position, OnFloor(profile, points[i])};
    const auto refuse = [&](const char* code, const std::string& cause) {
      return Error{
          code, Substitute("points[{}]", i),
          Substitute("the leg from {} to {} {}", PointText(leg.from), PointText(points[i]), cause)};
    };
    const Grid& grid = map_.grid();
    if (!grid.Contains(grid.CellAt(leg.from.xy())) || !grid.Contains(grid.CellAt(leg.to.xy())))
      return refuse("nav.leg_off_map", "begins or ends outside the map");
    if (map_.FloorUnder(profile, leg.to) == nullptr) {
      return refuse("nav.leg_without_floor",
                    "ends inside an obstacle, or more than a step from any floor");
    }
    if (const Sweep sweep = sweeper_.Check(map_, profile, leg); !sweep.clear()) {
      const double share = leg.length() > 0 ? *sweep.blocked_at / leg.length() : 0;
      return refuse("nav.leg_blocked",
                    Substitute("is blocked at {}, where the body meets an obstacle, a hole or too "
                               "high a step",
                               PointText(leg.from + (leg.to - leg.from) * share)));
    }
    route.push_back({leg.to});
  }
  return route;
}

}  // namespace foothold::nav
