// Forecasts where an agent would meet a moving body, and where it could safely wait. Bodies are
// taken to keep their present velocities.
#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_MOTION_GUARD_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_MOTION_GUARD_H_

#include <optional>
#include <span>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/agent.h"
#include "foothold/nav/path.h"

namespace foothold::nav {

// It is made for one question about one agent, and stores nothing.
class MotionGuard {
 public:
  // All must outlive the guard.
  MotionGuard(const CollisionWorld& world, const NavMap& map, const Agent& agent,
              std::span<const MovingBody> moving);

  struct Advice {
    double limit = kInfinity;  // Along the path: the last place that is out of the body's way.
    bool safe = true;          // False if a body is coming, and to stop would not help.
  };
  // For an agent at `progress` that would otherwise go on to `end`, and stand there.
  Advice Advise(const Path& path, double progress, double end) const;
  // Where an agent that set out along `path` would meet a body, within the next few seconds.
  std::optional<double> ClosesAt(const Path& path) const;
  // About how long the agent would have to wait for `path` to be open. Infinite if that is long.
  double SecondsUntilOpen(const Path& path) const;
  // Whether a body would soon hit an agent that walked straight to `feet`, and stood there.
  bool IsThreatened(const Vec3& feet) const;
  // Whether a moving body may be what the map shows in the way of the footprint at `feet`.
  bool IsNearMovingBody(const Vec3& feet) const;

 private:
  struct Encounter {
    double at = 0;  // Along the path.
    const MovingBody* body = nullptr;
  };

  // What a body must hit to shove an agent at `feet`. The agent steps onto anything lower.
  Capsule CapsuleAt(const Vec3& feet, double margin) const;
  double SecondsToWalk(double distance) const;
  // For an agent that sets out after `delay` seconds.
  std::optional<Encounter> FirstEncounter(const Path& path, double begin, double end,
                                          double delay = 0) const;
  // Whether `body` would hit an agent that stands at `feet` for `seconds`, from the time `from`.
  bool WouldHit(const MovingBody& body, const Vec3& feet, double margin, double from,
                double seconds) const;
  // The first body that would soon hit an agent that stands at `feet` from the time `from`.
  const MovingBody* ThreatAt(const Vec3& feet, double margin, double from) const;

  const CollisionWorld& world_;
  const Profile& profile_;
  const Agent& agent_;
  std::span<const MovingBody> moving_;
  double cell_size_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_MOTION_GUARD_H_
