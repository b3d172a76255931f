// Finds the walks that take an agent off its path and back, within one budget for each tick.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_DETOURS_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_DETOURS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/nav/traffic/crowd_state.h"
#include "runtime/nav/traffic/local_search.h"

namespace foothold::nav {

// Each search that returns a bool gives the agent a detour if it finds one, and otherwise changes
// nothing. Every search requires can_search().
class Detours {
 public:
  // `crowd` must outlive this object.
  explicit Detours(CrowdState& crowd) : crowd_(crowd), search_(crowd.map, crowd.reservations) {}

  void BeginTick() { spent_ = 0; }
  // How much of a tick's budget other searches may still take. They get half, unless the rest would
  // be of no use.
  int64_t SpareBudget() const;
  // Charges expansions that another search has made to this tick's budget.
  void Charge(int64_t expansions);
  bool can_search() const { return spent_ + Cap() <= budget(); }
  bool can_search_far() const { return spent_ + FarCap() <= budget(); }

  // Sidesteps the agent that stands `distance` ahead, avoiding the ways of `oncoming` if it can.
  bool GoRound(AgentId id, double distance, std::span<const AgentId> oncoming);
  // Leads to the nearest place off the ways of `yielding_to`, without pushing past those agents.
  bool SeekRefuge(AgentId id, std::span<const AgentId> yielding_to);
  bool Rejoin(AgentId id);
  // Whether the part of the agent's path that a detour could skip has a hazard.
  bool IsHazardNear(AgentId id);
  // Leads back to where the agent rested, unless another agent would have to make room.
  bool GoHome(AgentId id);

  // A new route to the end of the agent's path. It avoids agents that cannot move, and prefers to
  // avoid standing ones. Empty if there is none. Requires can_search_far().
  Route FindOtherRoute(AgentId id);

  // Whether the agent can be asked to move, or is about to move anyway.
  bool WillMakeRoom(AgentId id) const;
  // Whether someone who cannot be asked to move stands on the agent's way.
  bool IsBarred(AgentId id);
  // A detour must rejoin the path before any hold, hazard, drop or gate.
  double LastPlaceToRejoin(AgentId id);

 private:
  int64_t budget() const { return crowd_.settings.local_expansions_per_tick; }
  int64_t Cap() const;
  int64_t FarCap() const;

  // A query in which passing through another agent costs Penalty().
  LocalQuery NewQuery(AgentId id) const;
  double Penalty(AgentId id, AgentId other) const;
  const Route& Search(const LocalQuery& query);
  bool Take(AgentId id, const LocalQuery& query, std::optional<double> rejoin_at);

  std::span<const SweptPath> TraceWays(std::span<const AgentId> agents, double length);
  bool IsVacant(AgentId id, const Vec3& place) const;

  CrowdState& crowd_;
  LocalSearch search_;
  Sweeper sweeper_;
  std::vector<SweptPath> ways_;
  int64_t spent_ = 0;  // On this tick.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_DETOURS_H_
