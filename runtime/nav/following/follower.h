// Moves agents along their paths, one guarded step a tick.
#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_FOLLOWER_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_FOLLOWER_H_

#include <cstdint>

#include "runtime/geometry/collision_world.h"
#include "runtime/nav/roster.h"
#include "runtime/nav/settings.h"

namespace foothold::nav {

// An agent gains and loses speed as its profile says, but turns at once, so that it stays on the
// line that was checked.
class Follower {
 public:
  enum class Outcome : uint8_t {
    kOnItsWay,   // Also when it stands and waits.
    kGuardStop,  // The guard has just found the way blocked.
    kBumped,     // The mover stopped it.
    kOffPath,    // Something moved it away from its path.
    kPathUsedUp,
  };

  // All must outlive the follower.
  Follower(const NavMap& map, const CollisionWorld& world, const Settings& settings, Roster& roster)
      : map_(map), world_(world), settings_(settings), roster_(roster) {}

  // One tick for one agent. Without a path it only stands, falls or is carried.
  Outcome Advance(AgentId id);

 private:
  // How far along its path it may go, before the guard has looked.
  double Limit(AgentId id);
  // Lowers `limit` to what the guard allows. Returns whether the way has just become blocked.
  bool ConsultGuard(AgentId id, double& limit);
  // Returns false if the mover stopped it.
  bool Step(AgentId id, double distance);
  MoveResult Move(AgentId id, Vec2 displacement, double seconds);

  const NavMap& map_;
  const CollisionWorld& world_;
  const Settings& settings_;
  Roster& roster_;
};

// Counts a straight move that ended at the agent's feet.
void AddToStride(const NavMap& map, const Vec3& moved, Agent& agent);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_FOLLOWER_H_
