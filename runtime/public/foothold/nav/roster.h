// The agents of one navigator, and their paths.
#ifndef FOOTHOLD_NAV_ROSTER_H_
#define FOOTHOLD_NAV_ROSTER_H_

#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/tick.h"
#include "foothold/nav/agent.h"
#include "foothold/nav/event.h"
#include "foothold/nav/path.h"

namespace foothold::nav {

// A place at which an agent has found out what is really there.
struct Touch {
  Vec3 feet;
  ProfileId profile = 0;

  void Persist(Archive& archive) { archive.Field("feet", feet).Field("profile", profile); }
};

// The only class that changes an agent's orders, its path's state or its link's state. It tells the
// observers of each new path, and reports each event.
class Roster {
 public:
  static constexpr AgentId kMostAgents = 1 << 20;

  // Where a new path came from.
  enum class Source : uint8_t {
    kPlanner,
    kAroundQueue,   // A search that left out the links whose queues had timed out.
    kAroundAgents,  // Traffic. The path leads to the same link, so the agent stays in its queue.
  };

  // `map` must outlive the roster, and so must each observer.
  explicit Roster(const NavMap& map) : map_(map) {}
  void AddObserver(PathObserver& observer) { observers_.push_back(&observer); }
  // Events are appended to `events`, or dropped if it is null.
  void set_events(std::vector<Event>* events) { events_ = events; }
  // The same for touches.
  void set_touches(std::vector<Touch>* touches) { touches_ = touches; }

  // One more than the highest id that has been used.
  AgentId size() const { return agents_.size(); }
  // The agents that have not been removed, in rising order.
  std::span<const AgentId> ids() const { return ids_; }
  bool Holds(AgentHandle handle) const;

  const Agent& operator[](AgentId id) const { return agents_.at(id); }
  const Journey& journey(AgentId id) const { return journeys_.at(id); }
  std::span<const Journey> journeys() const { return journeys_; }
  // The profile whose shape the agent's body has now.
  const Profile& profile(AgentId id) const { return map_.profile(agents_[id].body_profile()); }
  // How near to its goal an agent must come.
  double ArrivalDistance(AgentId id) const;
  // A chaser must also be able to touch its quarry.
  bool IsAtGoal(AgentId id, const CollisionWorld& world) const;
  // Whether no shape would lie between the middles of a chaser at `feet` and of its quarry at
  // `quarry`, whatever the distance.
  bool CanTouch(AgentId id, const Vec3& feet, const Vec3& quarry,
                const CollisionWorld& world) const;

  // The parts that other classes change. agent.h says which.
  Motion& motion(AgentId id) { return agents_.at(id); }
  SearchMemory& searches(AgentId id) { return agents_.at(id).searches; }

  // Orders.

  // Puts `agent` in the slot of its handle, in place of whatever was there. Tells no observer.
  void Put(const Agent& agent, const Journey& journey = {});
  // Requires an agent with no path and no link. Its record stays until the slot is reused.
  void Remove(AgentId id);
  void SetOrder(AgentId id, Intent intent, const Vec3& goal, AgentHandle quarry, Tick now);
  // For a chaser whose quarry has moved.
  void MoveGoal(AgentId id, const Vec3& goal, Tick now);
  void SetProfile(AgentId id, ProfileId profile);
  void Arrive(AgentId id);

  // The path.

  // The agent keeps as much of its speed as lies along the new path.
  void ApplyPath(AgentId id, Path path, Source source = Source::kPlanner);
  // Leaves the state kNone. But a given path that was found invalid leaves kUnreachable, so that it
  // is reported only once.
  void DropPath(AgentId id);
  // The agent may go on to `hold_at` while it waits for another path.
  void DoubtPath(AgentId id, double hold_at, bool broken);
  // The same, but the agent stops where it is, even if that is past an earlier `hold_at`.
  void HoldHere(AgentId id) { agents_[id].path.HoldAt(journeys_[id].progress); }
  // The agent goes on to a safe distance from the hazard, and waits for it to go.
  void WaitForHazard(AgentId id, double hazard_at, Tick now, Tick search_at);
  void ConfirmPath(AgentId id) { agents_[id].path.Confirm(); }
  // Drops any path, and leaves the state kUnreachable.
  void FailPath(AgentId id, const Failure& failure);
  void SetHeldByGuard(AgentId id, bool held) { agents_[id].path.SetHeldByGuard(held); }
  void SetProgress(AgentId id, double progress);
  // Notes that a body, or the guard, has met the real world with its feet at `feet`.
  void ReportTouch(AgentId id, const Vec3& feet) {
    if (touches_ != nullptr) touches_->push_back({feet, agents_[id].body_profile()});
  }
  // Tells the observers that an obstacle has stopped the agent.
  void ReportStop(AgentId id);

  // The link. LinkStatus describes each transition.

  void WaitForLink(AgentId id) { agents_[id].link.Wait(); }
  void TurnAwayFromLink(AgentId id) { agents_[id].link.TurnAway(); }
  void TryLinkAgain(AgentId id) { agents_[id].link.TryAgain(); }
  // Also moves the agent's progress to the end of `segment`.
  void EnterLink(AgentId id, const Path::Segment& segment);
  void FallFromLink(AgentId id);
  void LeaveLink(AgentId id, bool crossed);

  void Report(AgentId id, Event::Kind kind);

  // Whether an agent's numbers are in range, and all that it refers to exists.
  bool CanHold(const Agent& agent, const Journey& journey) const;
  // Restores into an empty roster, or one of the saved size, and tells no observer. Removed agents
  // are left out, unless PersistRemoved() follows.
  void Persist(Archive& archive);
  void PersistRemoved(Archive& archive);

 private:
  const NavMap& map_;
  std::vector<Agent> agents_;
  std::vector<Journey> journeys_;
  std::vector<AgentId> ids_;
  std::vector<PathObserver*> observers_;
  std::vector<Event>* events_ = nullptr;
  std::vector<Touch>* touches_ = nullptr;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_ROSTER_H_
