// Moves solid agents so that none runs into another, and all get past one another.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_TRAFFIC_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_TRAFFIC_H_

#include <utility>
#include <vector>

#include "runtime/nav/following/follower.h"
#include "runtime/nav/scheduling/path_acceptor.h"
#include "runtime/nav/traffic/crowd_state.h"
#include "runtime/nav/traffic/detours.h"
#include "runtime/nav/traffic/overlap_resolver.h"
#include "runtime/nav/traffic/right_of_way.h"

namespace foothold::nav {

// An agent that steps aside keeps its path and its progress until it rejoins the path farther on.
// docs/crowds.md describes the method.
class Traffic : private PathObserver {
 public:
  // All must outlive the traffic.
  Traffic(const NavMap& map, const CollisionWorld& world, const Settings& settings, Roster& roster,
          Follower& follower, PathAcceptor& acceptor);
  Traffic(const Traffic&) = delete;
  Traffic& operator=(const Traffic&) = delete;

  // Each is called after the roster has changed.
  void OnAdded(AgentId id);
  void OnOrder(AgentId id, Tick now);
  void OnNewProfile(AgentId id);
  void OnRemoved(AgentId id);
  void OnCarried(AgentId id) { overlaps_.Track(id); }

  MoveResult Steer(AgentId id, Vec2 wanted_velocity, bool jump) {
    return overlaps_.WalkUpToOthers(id, wanted_velocity, jump);
  }
  // One tick for all self-driven agents.
  void Move(Tick now);
  // What became of an agent on its path in that tick.
  Follower::Outcome outcome(AgentId id) const { return steps_[id].outcome; }

  const TrafficCounts& counts() const { return crowd_.counts; }

  void Hash(Hasher& hasher) const;
  // The roster must be restored first.
  void Persist(Archive& archive);

 private:
  // An agent's tick.
  struct Step {
    double progress = 0;  // Before it, along its path and its detour.
    double detour_progress = 0;
    bool held = false;  // By another's reservation.
    Follower::Outcome outcome = Follower::Outcome::kOnItsWay;
  };

  void OnApplied(AgentId id, const Path& path) override;
  void OnDropped(AgentId id) override;

  // Ends a manoeuvre that has served, and finds the way back.
  void Reconsider(AgentId id);
  bool HasGivenWay(AgentId id);
  void ReturnToPath(AgentId id);
  // For an agent with no way back to its path. Giving that up must not hide a hazard that it met.
  void GiveUpPath(AgentId id);
  void ReturnHome(AgentId id);
  void TimeOut(AgentId id);

  // Those at a gate book their links, the oldest order first.
  void BookLinks(bool turned_away);

  // How far it may go, or infinity if nobody holds it back.
  double ReserveRoom(AgentId id);
  void Advance(AgentId id);
  void TrackShove(AgentId id);
  // For an agent whose body has been put back.
  void UndoStep(AgentId id);
  // Keeps an agent's booking for as long as it is getting on with its link.
  void UpdateBooking(AgentId id, bool still);
  void TakeStock(AgentId id);

  Follower& follower_;
  PathAcceptor& acceptor_;
  CrowdState crowd_;
  Detours detours_;
  RightOfWay right_of_way_;
  OverlapResolver overlaps_;

  // During Move().
  std::vector<Step> steps_;
  std::vector<std::pair<Tick, AgentId>> at_gates_;
  SweptPath way_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_TRAFFIC_H_
