// Moves agents along their paths, one guarded step a tick.
#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_FOLLOWER_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_FOLLOWER_H_

#include <cstdint>
#include <optional>
#include <span>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/link_driver.h"
#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"

namespace foothold::nav {

// An agent gains and loses speed as its profile says, but turns at once, so that it stays on the
// line that was checked.
class Follower {
 public:
  enum class Outcome : uint8_t {
    kOnItsWay,    // Also when the agent stands and waits.
    kGuardStop,   // The guard has just found the way blocked.
    kBumped,      // The mover stopped the agent.
    kOffPath,     // Something moved the agent away from its path.
    kPathUsedUp,  // The agent is at the end of its path.
    kBarred,      // A hazard keeps the agent from getting back to its path, or its link is gone.
    kQueued,      // The agent waits for its turn at a link.
    kCrossed,     // The agent has just come to the end of a link.
    kFailed,      // The agent has just lost its hold on a link.
    kFalling,     // After kFailed, up to the tick on which the agent can plan again.
  };

  // All must outlive the follower.
  Follower(const NavMap& map, const CollisionWorld& world, const Settings& settings, Roster& roster)
      : map_(map), world_(world), settings_(settings), roster_(roster) {}

  // `driver` must outlive the follower. Without a driver, agents stand still at and on links.
  void set_driver(LinkDriver& driver) { driver_ = &driver; }
  void set_now(Tick now) { now_ = now; }
  // The bodies whose motion is known. They must last until the next call.
  void set_moving(std::span<const MovingBody> moving) { moving_ = moving; }
  // Takes the agent off its link, if it is on one, and leaves its body where it is.
  void LeaveLink(AgentId id);
  void Teleport(AgentId id, const Vec3& feet);

  // Moves the agent for one tick along its path or link. If other agents limit it to `room`, it
  // must be able to stop within that distance, and may not enter a link.
  Outcome Advance(AgentId id, std::optional<double> room = std::nullopt);
  // The same along a detour, which no strategy watches. Returns false if the detour is blocked, or
  // the agent has strayed from it.
  bool AdvanceAside(AgentId id, Journey& detour, double room);
  // One tick without going on. The agent may still fall, or ride a platform. If it is on its way
  // somewhere, it steps out of the way of a moving body.
  void Stand(AgentId id);

 private:
  // The link at whose start the agent stands, if its path is good to the link's end. Else null.
  const Path::Segment* LinkToEnter(AgentId id) const;
  Outcome Enter(AgentId id, const Path::Segment& segment);
  Outcome Cross(AgentId id);
  // Remembers the link that has just failed the agent, unless the map has lost that link.
  void PenaliseLink(AgentId id);
  // One tick toward safe ground. Returns true once the agent can plan again, or can get no farther.
  bool Recover(AgentId id);

  // How far along its path the agent may go, before the guard has looked.
  double Limit(AgentId id);
  // Lowers `limit` to what the guard allows. Returns kGuardStop or kOnItsWay.
  Outcome ConsultGuard(AgentId id, double& limit);
  // How far along `path`, up to `limit`, the agent may go without stepping in front of a body.
  double LimitForMotion(AgentId id, const Path& path, double progress, double limit) const;
  // Returns false, and does nothing, unless a body is coming and the agent can get out of its way.
  bool Dodge(AgentId id);
  // Sets the agent's speed, steps along `path`, and returns the new progress. If the mover stops
  // the agent, its stride says `bumped`.
  double Drive(AgentId id, const Path& path, double progress, double room);
  double Step(AgentId id, const Path& path, double progress, double distance);
  // `seconds` may be a part of the tick. The agent's first move of a tick must say so.
  MoveResult Move(AgentId id, Vec2 displacement, double seconds, bool first = true);

  const NavMap& map_;
  const CollisionWorld& world_;
  const Settings& settings_;
  Roster& roster_;
  Sweeper sweeper_;
  LinkDriver* driver_ = nullptr;
  std::span<const MovingBody> moving_;
  Tick now_ = 0;
};

// Adds to the agent's stride a straight move that ended at its feet.
void AddToStride(const NavMap& map, const MoveResult& move, Motion& agent);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_FOLLOWER_H_
