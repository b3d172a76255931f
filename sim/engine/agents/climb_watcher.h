#ifndef FOOTHOLD_SIM_ENGINE_AGENTS_CLIMB_WATCHER_H_
#define FOOTHOLD_SIM_ENGINE_AGENTS_CLIMB_WATCHER_H_

#include <string_view>

#include "foothold/climbing/event.h"
#include "foothold/nav/path.h"
#include "scenarios/schema/scenario.pb.h"

namespace foothold::sim {

// Looks at what is asked of the climbing runtimes, and changes nothing.
class ClimbWatcher {
 public:
  virtual ~ClimbWatcher() = default;

  // The agent has a new runtime, or none any more.
  virtual void OnRuntimeReplaced(nav::AgentId agent) = 0;
  // Just before and just after a call. `step` is null for a buffered press or a link, and
  // `refusal` is a code, or empty.
  virtual void OnCall(nav::AgentId agent, const v1::Script::Step* step) = 0;
  virtual void OnAnswer(nav::AgentId agent, const v1::Script::Step* step,
                        std::string_view refusal) = 0;
  // As it is taken from the queue.
  virtual void OnEvent(nav::AgentId agent, const climbing::Event& event) = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_AGENTS_CLIMB_WATCHER_H_
