// Keeps agents without a path from searching again until one exists.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_FAILURE_CACHE_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_FAILURE_CACHE_H_

#include <span>
#include <vector>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/roster.h"
#include "runtime/nav/search/reachability.h"

namespace foothold::nav {

// The failures themselves are kept with the agents. This judges whether they still hold.
class FailureCache {
 public:
  // All must outlive the cache.
  FailureCache(const NavMap& map, const CollisionWorld& world, Roster& roster,
               OperationCounts& account);

  // Must be told of every commit.
  void Hear(std::span<const CellChange> changes);
  // Clears the agent's failure, and returns true, if a search might now succeed.
  bool Reconsider(AgentId id);

  // The map must be restored first.
  void Persist(Archive& archive) { archive.Each("reachability", reachability_); }

 private:
  bool HasRoute(AgentId id);

  const NavMap& map_;
  const CollisionWorld& world_;
  Roster& roster_;
  Sweeper sweeper_;
  std::vector<Reachability> reachability_;  // By profile.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_FAILURE_CACHE_H_
