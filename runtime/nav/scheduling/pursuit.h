// Decides when a chaser needs a new path, and gets it one without a search where it can.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_PURSUIT_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_PURSUIT_H_

#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"
#include "runtime/nav/scheduling/path_acceptor.h"
#include "runtime/nav/scheduling/scheduler.h"

namespace foothold::nav {

// A search leads only to where the quarry was when it began. So that slow searches do not keep a
// faster chaser behind for ever, it runs straight at a quarry that is in sight, and follows the
// quarry's trail when its path runs out.
class Pursuit {
 public:
  // All must outlive the pursuit.
  Pursuit(const NavMap& map, const Settings& settings, Roster& roster, Scheduler& scheduler,
          PathAcceptor& acceptor)
      : map_(map),
        settings_(settings),
        roster_(roster),
        scheduler_(scheduler),
        acceptor_(acceptor) {}

  // Once a tick for each chaser that has not caught its quarry.
  void Update(AgentId id, Tick now);

 private:
  void ExtendTrail(AgentId id, const Vec3& quarry);
  bool IsOutOfDate(AgentId id, const Vec3& quarry, Tick now) const;
  // Fills route_, if there is a way to the quarry that needs no search.
  bool FindDirectRoute(AgentId id, const Vec3& quarry);

  const NavMap& map_;
  const Settings& settings_;
  Roster& roster_;
  Scheduler& scheduler_;
  PathAcceptor& acceptor_;
  Route route_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_PURSUIT_H_
