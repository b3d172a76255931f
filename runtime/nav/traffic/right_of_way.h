// Decides who waits, who goes round and who gives way.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_RIGHT_OF_WAY_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_RIGHT_OF_WAY_H_

#include <optional>
#include <tuple>
#include <vector>

#include "runtime/nav/traffic/crowd_state.h"
#include "runtime/nav/traffic/detours.h"

namespace foothold::nav {

// Priority inheritance with backtracking. Each agent waits for the first one on its way, so that
// they form chains. A chain is followed from its highest rank, which all its members borrow. The
// member that has nowhere to go, or that waits for an earlier one, must clear the ways of all
// before it. If it cannot, the one before it looks for another refuge; and if that one is on its
// own way, the cornered agent comes out first.
class RightOfWay {
 public:
  // Both must outlive it.
  RightOfWay(CrowdState& crowd, Detours& detours) : crowd_(crowd), detours_(detours) {}

  // Once a tick, before anyone moves.
  void Settle();
  // After that: whether the agent has a link ahead, and stands in a line that ends at a gate.
  bool IsQueued(AgentId id) const;

 private:
  // What an agent has before it on this tick.
  struct WayAhead {
    bool idle = true;  // It has nowhere to go.
    std::optional<Encounter> blocker;
    bool settled = false;
  };

  void LookAhead(AgentId id);
  Rank RankOf(AgentId id) const;
  bool IsInChain(AgentId id) const;
  bool IsStalled(AgentId id) const;
  // Whether test(agent) holds for this one, or for one that it waits for, directly or not.
  template <typename Test>
  bool WaitsFor(AgentId id, Test test) const;

  void FollowChain(AgentId first);
  // Deals with the agent that blocks the chain's last member. Returns whether it joins the chain.
  bool ResolveBlocker(AgentId blocker);
  bool TryGoingRound(AgentId id);
  // Has an agent clear the ways of the chain. Returns whether it is on its way to a refuge.
  bool AskToYield(AgentId id);
  bool Yield(AgentId id);
  void Assign(AgentId id, Role role);

  CrowdState& crowd_;
  Detours& detours_;

  // During Settle().
  std::vector<WayAhead> ways_ahead_;                      // By agent.
  std::vector<std::tuple<Rank, size_t, AgentId>> queue_;  // With how many others each yields to.
  std::vector<AgentId> chain_;
  Rank rank_;  // Of the chain.
  SweptPath way_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_RIGHT_OF_WAY_H_
