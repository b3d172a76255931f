// Turns an agent's need for a path into a job for the scheduler.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_JOB_MAKER_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_JOB_MAKER_H_

#include <cstdint>
#include <optional>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"
#include "runtime/nav/scheduling/scheduler.h"

namespace foothold::nav {

class JobMaker {
 public:
  // All must outlive it.
  JobMaker(const NavMap& map, const CollisionWorld& world, const Settings& settings,
           const Roster& roster, OperationCounts& account)
      : map_(map), world_(world), settings_(settings), roster_(roster), sweeper_(account) {}

  // Sets all but the stamp, the agent and the snapshot.
  void Fill(Job& job);

  // Whether the line from the agent to `goal` is clear, and as cheap as any route could be.
  bool IsStraightBest(AgentId id, const Vec3& goal);

  // Cells of broken paths that it has checked.
  int64_t checked_cells() const { return checked_cells_; }
  void Persist(Archive& archive) { archive.Field("checked_cells", checked_cells_); }

 private:
  std::optional<Hazard> HazardAfter(const Path& path, double begin);
  // A search from before the first hazard on the agent's path to after the last, if there is one.
  bool FillRepair(Job& job);

  const NavMap& map_;
  const CollisionWorld& world_;
  const Settings& settings_;
  const Roster& roster_;
  Sweeper sweeper_;
  int64_t checked_cells_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_JOB_MAKER_H_
