#include "runtime/nav/scheduling/evasion.h"

#include "foothold/core/math.h"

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

}  // namespace foothold::nav
