#include "runtime/nav/following/evasion.h"

#include "foothold/core/math.h"
#include "runtime/nav/following/guard.h"

namespace foothold::nav {

std::optional<Path> FindEvasivePath(const NavMap& map, const MotionGuard& guard, const Path& path,
                                    Sweeper& sweeper) {
  const Route direct = path.Between(0, kInfinity);
  const Vec3 feet = direct[0].position;
  const Vec2 ahead = Normalized(direct[1].position.xy() - feet.xy());
  const Vec2 left = {-ahead.y, ahead.x};
  for (const double footprints : {3, 6}) {
    for (const double degrees : {45, -45, 90, -90, 135, -135}) {
      const Vec2 heading = ahead * Cos(Radians(degrees)) + left * Sin(Radians(degrees));
      const Vec2 aside =
          feet.xy() + heading * (footprints * map.profile(path.profile()).footprint());
      if (!sweeper.Probe(map, path.profile(), {feet, WithZ(aside, feet.z)}).clear()) continue;
      const std::optional<int32_t> floor_mm = sweeper.FloorMm(aside);
      if (!floor_mm) continue;
      Route route = direct;
      // Only a walk can begin somewhere else.
      if (route[1].travel != Travel::kWalk) route.insert(route.begin(), {feet});
      route.insert(route.begin() + 1, {WithZ(aside, Metres(*floor_mm))});
      std::optional<Path> evasive =
          Path::Make(map, path.profile(), route, path.stamp(), path.applied_at(), sweeper);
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
