// The last check before a step: the real body through the real world, whatever the map says.
#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_GUARD_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_GUARD_H_

#include <optional>

#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"
#include "foothold/nav/path.h"
#include "foothold/nav/profile.h"

namespace foothold::nav {

class Guard {
 public:
  static constexpr double kLeastReach = 0.5;

  // `world` must outlive the guard.
  Guard(const CollisionWorld& world, const Profile& profile);

  // How far ahead it looks for an agent that is about to move at full speed for `seconds`.
  static double Reach(const Profile& profile, double seconds);

  Clearance Look(const Vec3& feet, Vec2 to) const {
    return ClearDistance(world_, body_, feet, to - feet.xy());
  }
  // Where between two places on a path the body, starting at `feet`, would be stopped. It looks no
  // farther than the start of a link.
  std::optional<double> LookAlong(const Vec3& feet, const Path& path, double begin,
                                  double end) const;

 private:
  const CollisionWorld& world_;
  MoverSettings body_;
};

inline double BrakingDistance(const MoverSettings& body, double speed) {
  return speed * speed / (2 * body.braking);
}

// From full speed, if it begins to brake after `seconds`.
inline double StoppingDistance(const Profile& profile, double seconds) {
  return profile.speed * seconds + BrakingDistance(profile.body, profile.speed);
}

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_GUARD_H_
