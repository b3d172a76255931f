// Moves agents along their paths, one guarded step a tick.
#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_FOLLOWER_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_FOLLOWER_H_

#include <cstdint>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/link_driver.h"
#include "foothold/nav/settings.h"
#include "runtime/nav/roster.h"

namespace foothold::nav {

// An agent gains and loses speed as its profile says, but turns at once, so that it stays on the
// line that was checked.
class Follower {
 public:
  enum class Outcome : uint8_t {
    kOnItsWay,   // Also when it stands and waits.
    kGuardStop,  // The guard has just found the way blocked.
    kSnagged,    // The guard still holds it, and the map has found no reason.
    kBumped,     // The mover stopped it.
    kOffPath,    // Something moved it away from its path.
    kPathUsedUp,
    kBarred,   // A hazard keeps it from getting back onto its path, or its link is gone.
    kQueued,   // It waits for its turn at a link.
    kCrossed,  // It has just come to the end of a link.
    kFailed,   // Its link has just failed it.
    kFalling,  // After that, up to the tick on which it has its footing again.
  };

  // All must outlive the follower.
  Follower(const NavMap& map, const CollisionWorld& world, const Settings& settings, Roster& roster)
      : map_(map), world_(world), settings_(settings), roster_(roster) {}

  // `driver` must outlive the follower. Without one, agents stay where they are at and on links.
  void set_driver(LinkDriver& driver) { driver_ = &driver; }
  void set_now(Tick now) { now_ = now; }
  // Takes the agent off its link, if it is on one, and leaves its body where it is.
  void LeaveLink(AgentId id);

  // Each is one tick for one agent, which must be able to stop within `room`.
  // Along its path or its link. Without either it stands.
  Outcome Advance(AgentId id, double room = kInfinity);
  // Along a detour, which nobody else watches. Returns false if that is blocked, or it is off it.
  bool AdvanceAside(AgentId id, Journey& detour, double room);
  // It only falls, or is carried.
  void Stand(AgentId id);

 private:
  // The link at whose start it stands, if it may go to the other end.
  const Path::Segment* LinkToEnter(AgentId id, double room) const;
  Outcome Enter(AgentId id, const Path::Segment& segment);
  Outcome Cross(AgentId id);
  // Remembers the link that has just failed it, unless the map shows why.
  void PenaliseLink(Agent& agent) const;
  // One tick after a failure. Returns true once the agent is where it can plan from, or never will
  // be.
  bool Recover(AgentId id);

  // How far along its path it may go, before the guard has looked.
  double Limit(AgentId id);
  // Lowers `limit` to what the guard allows. Returns kGuardStop, kSnagged or kOnItsWay.
  Outcome ConsultGuard(AgentId id, double& limit);
  // Sets its speed, and steps. Both return false if the mover stopped it.
  bool Drive(AgentId id, Journey& journey, double room);
  bool Step(AgentId id, Journey& journey, double distance);
  MoveResult Move(AgentId id, Vec2 displacement, double seconds);

  const NavMap& map_;
  const CollisionWorld& world_;
  const Settings& settings_;
  Roster& roster_;
  Sweeper sweeper_;
  LinkDriver* driver_ = nullptr;
  Tick now_ = 0;
};

// Counts a straight move that ended at the agent's feet.
void AddToStride(const NavMap& map, const MoveResult& move, Agent& agent);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_FOLLOWER_H_
