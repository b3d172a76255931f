#include "runtime/nav/following/evasion.h"

#include <algorithm>
#include <utility>

#include "foothold/core/math.h"
#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

// Adds a straight walk to `place`, on whatever floor it comes to. Returns false if that is blocked.
bool AddWalkTo(const NavMap& map, ProfileId profile, Vec2 place, Sweeper& sweeper, Route& route) {
  const Vec3 from = route.back().position;
  if (!sweeper.Probe(map, profile, {from, WithZ(place, from.z)}).clear()) return false;
  const std::optional<int32_t> floor_mm = sweeper.FloorMm(place);
  if (floor_mm) route.push_back({WithZ(place, Metres(*floor_mm))});
  return floor_mm.has_value();
}

// `start`, and then what is left of `path` after the distance `along`.
std::optional<Path> Rejoined(const NavMap& map, Route start, const Path& path, double along,
                             Sweeper& sweeper) {
  const Route rest = path.Between(along, kInfinity);
  // Only a walk can begin somewhere else.
  const bool cuts_across = rest.size() > 1 && rest[1].travel == Travel::kWalk;
  start.insert(start.end(), rest.begin() + (cuts_across ? 1 : 0), rest.end());
  return Path::Make(map, path.profile(), start, path.stamp(), path.applied_at(), sweeper);
}

}  // namespace

std::optional<Path> FindWiderPath(const NavMap& map, const MotionGuard& guard, const Path& path,
                                  double closes_at, double most_added, Sweeper& sweeper) {
  const ProfileId profile = path.profile();
  std::optional<Path> best;
  for (const double footprints : {2, 4, 8, 16}) {
    const double width = footprints * map.profile(profile).footprint();
    const double begin = std::max(0.0, closes_at - width);
    for (const double widths_long : {2, 4}) {
      const double end = std::min(path.EndOfWalk(0), closes_at + widths_long * width);
      const Vec2 leaves = path.PointAt(begin).xy();
      const Vec2 returns = path.PointAt(end).xy();
      const Vec2 ahead = Normalized(returns - leaves);
      for (const double side : {-width, width}) {
        const Vec2 aside = Vec2{-ahead.y, ahead.x} * side;
        Route route = {{path.PointAt(0)}};
        if (!AddWalkTo(map, profile, leaves + aside, sweeper, route) ||
            !AddWalkTo(map, profile, returns + aside, sweeper, route))
          continue;
        std::optional<Path> wider = Rejoined(map, std::move(route), path, end, sweeper);
        if (!wider || wider->length() >= (best ? best->length() : path.length() + most_added))
          continue;
        const MotionGuard::Advice advice = guard.Advise(*wider, 0, kInfinity);
        if (advice.safe && advice.limit == kInfinity) best = std::move(wider);
      }
    }
    if (best) break;
  }
  return best;
}

std::optional<Path> FindEvasivePath(const NavMap& map, const MotionGuard& guard, const Path& path,
                                    Sweeper& sweeper) {
  const Vec3 feet = path.PointAt(0);
  const Vec2 ahead = Normalized(path.segments().front().leg.to.xy() - feet.xy());
  const Vec2 left = {-ahead.y, ahead.x};
  for (const double footprints : {3, 6}) {
    for (const double degrees : {45, -45, 90, -90, 135, -135}) {
      const Vec2 heading = ahead * Cos(Radians(degrees)) + left * Sin(Radians(degrees));
      const Vec2 aside =
          feet.xy() + heading * (footprints * map.profile(path.profile()).footprint());
      Route route = {{feet}};
      if (!AddWalkTo(map, path.profile(), aside, sweeper, route)) continue;
      std::optional<Path> evasive = Rejoined(map, std::move(route), path, 0, sweeper);
      if (evasive && guard.Advise(*evasive, 0, kInfinity).safe) return evasive;
    }
  }
  return std::nullopt;
}

std::optional<Vec2> FindPlaceToDodge(const CollisionWorld& world, const NavMap& map,
                                     const Agent& agent, const MotionGuard& guard,
                                     Sweeper& sweeper) {
  constexpr int kRings = 12;
  constexpr int kHeadings = 16;
  const Vec3& feet = agent.body.feet;
  if (!guard.IsThreatened(feet)) return std::nullopt;
  const Profile& profile = map.profile(agent.profile);
  for (int ring = 1; ring <= kRings; ++ring) {
    for (int heading = 0; heading < kHeadings; ++heading) {
      const double angle = 2 * kPi * heading / kHeadings;
      const Vec3 place = feet + Vec3{Cos(angle), Sin(angle), 0} * (ring * profile.footprint() / 2);
      if (!guard.IsThreatened(place) && sweeper.Probe(map, agent.profile, {feet, place}).clear() &&
          !Guard(world, profile).Look(feet, place.xy()).blocked)
        return place.xy();
    }
  }
  return std::nullopt;
}

}  // namespace foothold::nav
