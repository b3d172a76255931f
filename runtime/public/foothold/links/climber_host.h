// For a game that owns the climbing runtimes of its agents, to animate them or give them stamina.
#ifndef FOOTHOLD_LINKS_CLIMBER_HOST_H_
#define FOOTHOLD_LINKS_CLIMBER_HOST_H_

#include "foothold/climbing/runtime.h"
#include "foothold/links/abilities.h"
#include "foothold/nav/path.h"

namespace foothold::links {

// Lends each agent's runtime for as long as the agent is on a link. An AgentId is the `slot` of the
// agent's handle. The game drains the runtimes' events, and saves the runtimes with its own state.
class ClimberHost {
 public:
  virtual ~ClimberHost() = default;

  // The anchor graphs whose routes become links.
  virtual Graphs graphs() const = 0;
  // A runtime with the definitions of the agent's profile. It must stay the same object while the
  // agent is on a link.
  virtual climbing::Runtime& RuntimeOf(nav::AgentId agent) = 0;
  virtual climbing::Context ContextOf(nav::AgentId agent, Tick now) = 0;
  // Calls Step() on the agent's runtime once, with whatever animation the game has.
  virtual void Animate(nav::AgentId agent, const climbing::Context& context) = 0;

  // Called just before and just after the agent's runtime is asked to begin an action.
  virtual void OnAttempt(nav::AgentId /*agent*/) {}
  virtual void OnAnswer(nav::AgentId /*agent*/, const climbing::Answer& /*answer*/) {}
  // The agent has crossed its link, fallen from it or been taken off it. Its runtime is idle, and
  // the game may destroy it.
  virtual void OnCrossingEnded(nav::AgentId /*agent*/) {}
};

}  // namespace foothold::links

#endif  // FOOTHOLD_LINKS_CLIMBER_HOST_H_
