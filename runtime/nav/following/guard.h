// The last check before a step: sweeps the agent's capsule through the physical world.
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

  // How far the guard looks ahead of an agent that will move at full speed for `seconds`.
  static double Reach(const Profile& profile, double seconds);

  Clearance Look(const Vec3& feet, Vec2 to) const {
    return ClearDistance(world_, body_, feet, to - feet.xy());
  }
  // The distance along `path`, from `begin` to `end`, at which a body starting at `feet` would be
  // stopped. Looks no farther than the start of a link.
  std::optional<double> LookAlong(const Vec3& feet, const Path& path, double begin,
                                  double end) const;

 private:
  const CollisionWorld& world_;
  MoverSettings body_;
};

inline double BrakingDistance(const MoverSettings& body, double speed) {
  return speed * speed / (2 * body.braking);
}

// The distance to stop from full speed, if braking begins after `seconds`.
inline double StoppingDistance(const Profile& profile, double seconds) {
  return profile.speed * seconds + BrakingDistance(profile.body, profile.speed);
}

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_GUARD_H_
