// Decides who waits, who goes round and who gives way.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_RIGHT_OF_WAY_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_RIGHT_OF_WAY_H_

#include <optional>
#include <tuple>
#include <vector>

#include "runtime/nav/traffic/crowd_state.h"
#include "runtime/nav/traffic/detours.h"

namespace foothold::nav {

// Each agent waits for the first agent on its way, so waiting agents form chains. A chain's members
// inherit the rank of its leader, which has right of way. A member that is idle, or that waits for
// an earlier member, must move to a refuge off the ways of all earlier members. If it finds none,
// the member before it tries. If that member is on its own path, the chain is left to the
// JamResolver.
class RightOfWay {
 public:
  // Both must outlive this object.
  RightOfWay(CrowdState& crowd, Detours& detours) : crowd_(crowd), detours_(detours) {}

  // Once a tick, before anyone moves.
  void Settle();
  // After Settle(): whether the agent has a link ahead, and waits in a line that ends at a gate.
  bool IsQueued(AgentId id) const;

 private:
  // What lies ahead of an agent on this tick.
  struct WayAhead {
    bool idle = true;  // The agent has nowhere to go.
    std::optional<Encounter> blocker;
    bool settled = false;
  };

  void LookAhead(AgentId id);
  Rank RankOf(AgentId id) const;
  bool IsInChain(AgentId id) const;

  void FollowChain(AgentId first);
  // Deals with the agent that blocks the chain's last member. Returns whether it joins the chain.
  bool ResolveBlocker(AgentId blocker);
  bool TryGoingRound(AgentId id);
  // Asks an agent to clear the chain's ways. Returns whether it is now going to a refuge.
  bool AskToYield(AgentId id);
  bool Yield(AgentId id);
  void GiveWay(AgentId id);

  CrowdState& crowd_;
  Detours& detours_;

  // During Settle().
  std::vector<WayAhead> ways_ahead_;                      // By agent.
  std::vector<std::tuple<Rank, size_t, AgentId>> queue_;  // With how many others each yields to.
  std::vector<AgentId> chain_;
  Rank rank_;  // The chain's rank.
  SweptPath way_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_RIGHT_OF_WAY_H_
