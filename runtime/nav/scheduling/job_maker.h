// Turns an agent's need for a path into a job for the scheduler.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_JOB_MAKER_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_JOB_MAKER_H_

#include "runtime/geometry/collision_world.h"
#include "runtime/nav/roster.h"
#include "runtime/nav/scheduling/scheduler.h"
#include "runtime/nav/settings.h"

namespace foothold::nav {

class JobMaker {
 public:
  // All must outlive it.
  JobMaker(const NavMap& map, const CollisionWorld& world, const Settings& settings,
           const Roster& roster)
      : map_(map), world_(world), settings_(settings), roster_(roster) {}

  // Sets all but the stamp, the agent and the snapshot.
  void Fill(Job& job);

  // Whether the line from the agent to `goal` is clear, and as cheap as any route could be.
  bool IsStraightBest(AgentId id, const Vec3& goal);

 private:
  // A search from before the first hazard on the agent's path to after the last, if there is one.
  bool FillRepair(Job& job);

  const NavMap& map_;
  const CollisionWorld& world_;
  const Settings& settings_;
  const Roster& roster_;
  Sweeper sweeper_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_JOB_MAKER_H_
