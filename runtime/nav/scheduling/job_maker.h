// Turns an agent's need for a path into a job for the scheduler.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_JOB_MAKER_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_JOB_MAKER_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"
#include "runtime/nav/scheduling/scheduler.h"
#include "runtime/nav/search/reachability.h"

namespace foothold::nav {

class JobMaker {
 public:
  // All must outlive this object.
  JobMaker(const NavMap& map, const CollisionWorld& world, const Settings& settings,
           const Roster& roster, OperationCounts& account)
      : map_(map), world_(world), settings_(settings), roster_(roster), sweeper_(account) {
    for (ProfileId profile = 0; profile < map.profiles().size(); ++profile)
      reachability_.emplace_back(map, profile, &account);
  }

  // From now on, the real world is not asked about a goal, which no agent may have seen.
  void TrustMapAtGoals() { trusts_map_ = true; }
  // Must be called with the changes of every commit.
  void OnCommit(std::span<const CellChange> changes);

  // Fills in everything but the stamp, the agent and the snapshot.
  void Fill(Job& job);

  // Whether the line from the agent to `goal` is clear, and as cheap as any route could be.
  bool IsStraightBest(AgentId id, const Vec3& goal);

  // The route that goes straight from the agent to the end of any path to its goal. Not checked.
  Route StraightRoute(AgentId id);
  // Whether a job for the agent would find a route to its goal. Runs no search.
  bool HasRoute(AgentId id);
  // Whether a job that found no route was a chaser's, and the next would end somewhere better.
  bool HasOtherEnd(const Job& job);
  // Requires that the agent has no route.
  NoPathReason WhyNoPath(AgentId id);
  // With `partial_paths`: the place nearest to its goal that the agent can reach, if that is
  // clearly nearer than `place`.
  std::optional<Location> FindNearer(AgentId id, const Vec3& place);
  // The first hazard on `path` past the distance `begin`.
  std::optional<Hazard> HazardAfter(const Path& path, double begin);

  // The cells that HazardAfter() has checked.
  int64_t checked_cells() const { return checked_cells_; }

  // The map must be restored first.
  void Persist(Archive& archive) {
    archive.Field("checked_cells", checked_cells_).Each("reachability", reachability_);
  }

 private:
  std::optional<Location> EntryOf(AgentId id);
  Route EndOfPath(AgentId id);
  // A place from which a chaser catches its quarry. Prefers one that is not known to be cut off.
  std::optional<Vec3> EndOfChase(AgentId id);
  // Makes `job` a search from before the path's first hazard to after its last, if it can.
  bool FillRepair(Job& job);

  const NavMap& map_;
  const CollisionWorld& world_;
  const Settings& settings_;
  const Roster& roster_;
  Sweeper sweeper_;
  std::vector<Reachability> reachability_;  // By profile.
  bool trusts_map_ = false;
  int64_t checked_cells_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_JOB_MAKER_H_
