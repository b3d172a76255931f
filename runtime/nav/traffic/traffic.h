// Moves solid agents so that none runs into another, and all get past one another.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_TRAFFIC_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_TRAFFIC_H_

#include <optional>
#include <span>
#include <vector>

#include "runtime/nav/following/follower.h"
#include "runtime/nav/following/link_queue.h"
#include "runtime/nav/scheduling/path_acceptor.h"
#include "runtime/nav/traffic/bypass_finder.h"
#include "runtime/nav/traffic/crowd_state.h"
#include "runtime/nav/traffic/detours.h"
#include "runtime/nav/traffic/jam_resolver.h"
#include "runtime/nav/traffic/overlap_resolver.h"
#include "runtime/nav/traffic/right_of_way.h"

namespace foothold::nav {

// An agent that steps aside keeps its path and its progress until it rejoins the path farther on.
// docs/crowds.md describes the method.
class Traffic : private PathObserver {
 public:
  // All must outlive the traffic.
  Traffic(const NavMap& map, const CollisionWorld& world, const Settings& settings, Roster& roster,
          Follower& follower, LinkQueue& link_queue, PathAcceptor& acceptor);
  Traffic(const Traffic&) = delete;
  Traffic& operator=(const Traffic&) = delete;

  // Makes room for the next id.
  void AddAgent();
  // Each is called after the roster has changed.
  void OnOrder(AgentId id);
  void OnNewProfile(AgentId id);
  void OnRemoved(AgentId id);
  // For a new agent too.
  void OnMoved(AgentId id) { overlaps_.Track(id); }

  MoveResult Steer(AgentId id, Vec2 wanted_velocity, bool jump) {
    return overlaps_.WalkUpToOthers(id, wanted_velocity, jump);
  }
  // One tick for all self-driven agents.
  void Move(Tick now);
  // What became of an agent on its path in that tick.
  Follower::Outcome outcome(AgentId id) const { return steps_[id].outcome; }

  // Null while the agent is on its own path. An agent that stands aside has a detour with no path.
  Journey* DetourOf(AgentId id);

  bool IsJammed(AgentId id) const { return jams_.IsJammed(id); }
  const TrafficCounts& counts() const { return crowd_.counts; }

  // The roster must be restored first.
  void Persist(Archive& archive);

 private:
  // What happened to one agent on this tick.
  struct StepRecord {
    double progress = 0;  // Before the step, on the path and on the detour.
    double detour_progress = 0;
    bool held = false;  // Another agent's reservation held it back.
    Follower::Outcome outcome = Follower::Outcome::kOnItsWay;
  };

  void OnApplied(AgentId id, const Path& path) override;
  void OnDropped(AgentId id) override;

  // Ends a manoeuvre that is no longer needed, and finds the way back.
  void Reconsider(AgentId id);
  bool HasGivenWay(AgentId id);
  void ReturnToPath(AgentId id);
  // For an agent with no way back to its path. Still reports a hazard that the agent has met.
  void GiveUpPath(AgentId id);
  void ReturnHome(AgentId id);
  void TimeOut(AgentId id);

  // The agents at a gate book their links, in the order of `queue`.
  void BookLinks(std::span<const AgentId> queue, bool turned_away);

  // How far the agent may go, or nothing if nobody holds it back.
  std::optional<double> ReserveRoom(AgentId id);
  void Advance(AgentId id);
  void TrackShove(AgentId id);
  // For an agent whose body has been put back.
  void UndoStep(AgentId id);
  // Keeps an agent's booking for as long as the agent makes progress on its link.
  void UpdateBooking(AgentId id, bool still);
  void EndTick(AgentId id);

  Follower& follower_;
  LinkQueue& link_queue_;
  PathAcceptor& acceptor_;
  CrowdState crowd_;
  Detours detours_;
  RightOfWay right_of_way_;
  JamResolver jams_;
  BypassFinder bypasses_;
  OverlapResolver overlaps_;

  // During Move().
  std::vector<StepRecord> steps_;
  SweptPath way_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_TRAFFIC_H_
