// The one order in which agents get their turn at links.
#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_LINK_QUEUE_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_LINK_QUEUE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"

namespace foothold::nav {

struct LinkCounts {
  int64_t crossed = 0;
  int64_t failed = 0;
  int64_t waiting_ticks = 0;
  int64_t timeouts = 0;

  void Persist(Archive& archive) {
    archive.Field("crossed", crossed).Field("failed", failed);
    archive.Field("waiting_ticks", waiting_ticks).Field("timeouts", timeouts);
  }
};

// The first agent in the queue gets a free link. Ghosts are ordered by how long they have waited.
// Solid agents must also make way for each other, so they follow traffic's ranks: the agent with
// the oldest order is first.
class LinkQueue {
 public:
  // All must outlive the queue.
  LinkQueue(const NavMap& map, const Settings& settings, Roster& roster)
      : map_(map), settings_(settings), roster_(roster) {}

  // Lists the agents that want a link, first to last. Call it once a tick. The list is valid until
  // the next call.
  std::span<const AgentId> Form();
  // Counts one tick of an agent's wait. Returns true if the wait has timed out: the agent should
  // then search again, and that search will leave the link out.
  bool Wait(AgentId id);

 private:
  const NavMap& map_;
  const Settings& settings_;
  Roster& roster_;
  std::vector<AgentId> order_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_LINK_QUEUE_H_
