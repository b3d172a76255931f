// Undoes moves that left one solid agent inside another.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_OVERLAP_RESOLVER_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_OVERLAP_RESOLVER_H_

#include <span>
#include <vector>

#include "foothold/geometry/collision_world.h"
#include "runtime/nav/traffic/crowd_state.h"

namespace foothold::nav {

// A reservation covers where an agent means to go. A slide along a wall, a fall or a platform can
// take it elsewhere, so every move is checked afterwards against the others' capsules.
class OverlapResolver {
 public:
  // Both must outlive the resolver.
  OverlapResolver(const CollisionWorld& world, CrowdState& crowd) : world_(world), crowd_(crowd) {}

  // Brings the reservations up to date with where the agent's body is.
  void Track(AgentId id);

  // Notes where everyone stands, before they move.
  void Mark();
  // Returns to their marks the agents that have moved deeper into another agent, and lists them.
  std::span<const AgentId> PutBackIntruders();

  // Walks a steered agent, but only up to the first other agent.
  MoveResult WalkUpToOthers(AgentId id, Vec2 wanted_velocity, bool jump);

 private:
  // Calls visit(other) for each agent that `id` overlaps more than at the places `was(agent)`.
  template <typename Was, typename Visit>
  void ForEachIntrusion(AgentId id, Was was, Visit visit) const;
  void PutBack(AgentId id, const Vec3& feet);

  const CollisionWorld& world_;
  CrowdState& crowd_;
  std::vector<Vec3> marks_;  // By agent.
  std::vector<AgentId> suspects_;
  std::vector<AgentId> intruders_;
  std::vector<AgentId> put_back_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_OVERLAP_RESOLVER_H_
