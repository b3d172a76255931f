// Decides when a chaser needs a new path, and avoids a search where it can.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_PURSUIT_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_PURSUIT_H_

#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"
#include "runtime/nav/scheduling/path_acceptor.h"
#include "runtime/nav/scheduling/scheduler.h"

namespace foothold::nav {

// A search leads to where the quarry was when the search began, so slow searches could keep a
// chaser behind for ever. A chaser therefore runs straight at a quarry in sight, and follows the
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
