#ifndef FOOTHOLD_SIM_ENGINE_TICK_WATCHER_H_
#define FOOTHOLD_SIM_ENGINE_TICK_WATCHER_H_

#include <span>
#include <string_view>

#include "foothold/climbing/runtime.h"
#include "foothold/nav/strategy.h"
#include "runtime/nav/scheduling/scheduler.h"
#include "scenarios/scenario.h"
#include "sim/oracle/oracle.h"

namespace foothold::sim {

// Looks at a run between the stages of its ticks, and changes nothing.
class TickWatcher : public nav::PathObserver, public nav::SearchObserver, public EpisodeObserver {
 public:
  // The world and the map are up to date, and the driver is about to check its paths.
  virtual void OnWorldUpdated() {}
  // The oracle has judged, and the driver's flags are scored. The changes are the true map's. The
  // navigator's perception() has the believed map's.
  virtual void OnDetected(std::span<const nav::CellChange> /*changes*/,
                          const nav::Flags& /*flags*/) {}
  virtual void OnResponded() {}
  // The tick's searches are done, and the agents are about to move.
  virtual void OnPlanned() {}

  // The agent's climbing runtime was replaced or removed.
  virtual void OnRuntimeReplaced(nav::AgentId /*agent*/) {}
  // Just before and just after a call to a climbing runtime. `step` is null for a buffered press or
  // a link. `refusal` is a code, or empty if the call was accepted.
  virtual void OnCall(nav::AgentId /*agent*/, const v1::Script::Step* /*step*/) {}
  virtual void OnAnswer(nav::AgentId /*agent*/, const v1::Script::Step* /*step*/,
                        std::string_view /*refusal*/) {}
  // Called as the event is taken from the runtime's queue.
  virtual void OnEvent(nav::AgentId /*agent*/, const climbing::Event& /*event*/) {}

  void OnApplied(nav::AgentId /*agent*/, const nav::Path& /*path*/) override {}
  void OnDropped(nav::AgentId /*agent*/) override {}
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_TICK_WATCHER_H_
