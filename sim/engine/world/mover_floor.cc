#include "sim/engine/world/mover_floor.h"

#include <algorithm>
#include <utility>

#include "foothold/nav/planner.h"
#include "runtime/nav/search/endpoints.h"
#include "runtime/nav/smoothing/smoother.h"
#include "runtime/nav_world/map_tracker.h"

namespace foothold::sim {
namespace {

constexpr nav::ProfileId kOnlyProfile = 0;

std::shared_ptr<const nav::NavMap> SurveyFor(const World& world, double radius, double height) {
  nav::Profile profile;
  profile.body.radius = radius;
  profile.body.height = std::max(height, 2 * radius);
  profile.body.step_height = std::min(profile.body.step_height, height / 3);
  const nav::MapTracker tracker(
      {.world = &world.collision(), .grid = world.map().grid(), .profiles = {profile}}, {});
  return std::make_shared<const nav::NavMap>(tracker.map());
}

double DistanceToEdge(const Rect& area, Vec2 from, Vec2 heading) {
  const auto along = [](double low, double high, double rate) {
    return rate == 0 ? kInfinity : (rate > 0 ? high : low) / rate;
  };
  return std::min(along(area.min.x - from.x, area.max.x - from.x, heading.x),
                  along(area.min.y - from.y, area.max.y - from.y, heading.y));
}

}  // namespace

MoverFloor::MoverFloor(const World& world, double radius, double height)
    : map_(SurveyFor(world, radius, height)), lattice_(*map_, kOnlyProfile, sweeper_) {}

std::vector<MoverFloor::Region> MoverFloor::RegionsOn(const UsedFloors& floors) {
  std::vector<Region> regions;
  std::vector<bool> seen(lattice_.size());
  for (PlaceId first = 0; first < lattice_.size(); ++first) {
    if (seen[first] || map_->node(kOnlyProfile, lattice_.At(first)).moves == 0) continue;
    Region region = {first};
    seen[first] = true;
    for (size_t next = 0; next < region.size(); ++next) {
      lattice_.ForEachWalk(lattice_.At(region[next]), [&](nav::Location to, int, double) {
        if (!seen[lattice_.Id(to)]) region.push_back(lattice_.Id(to));
        seen[lattice_.Id(to)] = true;
      });
    }
    std::erase_if(region, [&](PlaceId place) {
      return !floors.Near(lattice_.At(place).cell, PointOf(place).z, 0);
    });
    if (region.size() >= 2) regions.push_back(std::move(region));
  }
  return regions;
}

std::optional<MoverFloor::PlaceId> MoverFloor::PlaceAt(const Vec3& point) {
  const std::optional<nav::Exit> exit =
      nav::FindExit(*map_, kOnlyProfile, nav::OnFloorBelow(*map_, kOnlyProfile, point),
                    nav::kArrivalRadius, sweeper_);
  return exit ? std::optional(lattice_.Id(exit->node)) : std::nullopt;
}

Vec3 MoverFloor::PointOf(PlaceId place) const {
  return map_->StandingPoint(kOnlyProfile, lattice_.At(place));
}

std::optional<Timetable> MoverFloor::Walk(PlaceId from, PlaceId to, double speed) {
  nav::Route route = nav::Solve(search_, {map_, kOnlyProfile, lattice_.At(from), lattice_.At(to)});
  if (route.empty()) return std::nullopt;
  nav::Smoother().Smooth(*map_, kOnlyProfile, route);
  Timetable timetable(route[0].position);
  for (size_t i = 1; i < route.size(); ++i) WalkTo(route[i].position, speed, timetable);
  return timetable;
}

std::optional<Timetable> MoverFloor::Shuttle(const Vec3& point, Vec2 heading, double speed) {
  const Vec3 start = nav::OnFloorBelow(*map_, kOnlyProfile, point);
  if (!sweeper_.Stand(*map_, kOnlyProfile, start).clear()) return std::nullopt;
  Timetable timetable(start);
  for (const Vec3& end : {EndOfLine(start, heading), EndOfLine(start, -heading)}) {
    WalkTo(end, speed, timetable);
    WalkTo(start, speed, timetable);
  }
  timetable.Repeat();
  return timetable.duration() > 0 ? std::optional(timetable) : std::nullopt;
}

Vec3 MoverFloor::EndOfLine(const Vec3& from, Vec2 heading) {
  constexpr double kShortOfWall = 0.01;
  // A leg must end inside the grid.
  const double reach =
      DistanceToEdge(map_->grid().Area(map_->grid().all()), from.xy(), heading) - kShortOfWall;
  const nav::Leg leg = {from, from + WithZ(heading * reach, 0)};
  const double length =
      sweeper_.Check(*map_, kOnlyProfile, leg).blocked_at.value_or(reach) - kShortOfWall;
  if (length <= 0) return from;
  const Vec2 end = from.xy() + heading * length;
  const std::optional<int32_t> floor_mm = sweeper_.FloorMm(end);
  return floor_mm ? WithZ(end, nav::Metres(*floor_mm)) : from;
}

void MoverFloor::WalkTo(const Vec3& to, double speed, Timetable& timetable) {
  const nav::Leg leg = {timetable.end(), to};
  const nav::Sweep sweep = sweeper_.Check(*map_, kOnlyProfile, leg);
  if (sweep.clear() && !sweep.level && leg.length() > 0) {
    // A stretch's height is that of its middle, so on a ramp the middles lie on the slope.
    std::optional<std::pair<double, int32_t>> last;
    sweeper_.ForEachFloor(*map_, leg, [&](nav::Cell, double begin, int32_t floor_mm) {
      if (last) {
        const double share = (last->first + begin) / 2 / leg.length();
        timetable.Go(WithZ(Lerp(leg.from.xy(), to.xy(), share), nav::Metres(last->second)), speed);
      }
      last = {begin, floor_mm};
    });
  }
  timetable.Go(to, speed);
}

}  // namespace foothold::sim
