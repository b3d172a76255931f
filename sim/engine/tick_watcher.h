#ifndef FOOTHOLD_SIM_ENGINE_TICK_WATCHER_H_
#define FOOTHOLD_SIM_ENGINE_TICK_WATCHER_H_

#include <span>

#include "foothold/nav/strategy.h"
#include "runtime/nav/scheduling/scheduler.h"
#include "sim/oracle/oracle.h"

namespace foothold::sim {

// Looks at a run between the stages of its ticks, and changes nothing.
class TickWatcher : public nav::PathObserver, public nav::SearchObserver, public EpisodeObserver {
 public:
  // The world and the map are up to date, and the driver is about to judge its paths.
  virtual void OnWorldUpdated() {}
  // The oracle has judged, and the driver's flags are scored.
  virtual void OnDetected(std::span<const nav::CellChange> changes, const nav::Flags& flags) = 0;
  virtual void OnResponded() {}
  // The tick's searches are done, and the agents are about to move.
  virtual void OnPlanned() {}
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_TICK_WATCHER_H_
