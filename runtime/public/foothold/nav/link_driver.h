// Moves a body over a link. This is all that a navigator knows of climbing.
#ifndef FOOTHOLD_NAV_LINK_DRIVER_H_
#define FOOTHOLD_NAV_LINK_DRIVER_H_

#include <cstdint>

#include "foothold/core/tick.h"
#include "foothold/motion/mover.h"
#include "foothold/nav/link.h"
#include "foothold/nav/path.h"

namespace foothold::nav {

// Whoever owns a driver saves and hashes it.
class LinkDriver {
 public:
  enum class Progress : uint8_t {
    kUnderWay,
    kCrossed,  // The body is at the link's end, or on a platform that has left there.
    kFailed,   // The body is anywhere, perhaps in the air.
  };

  virtual ~LinkDriver() = default;

  // Starts an agent that stands at the start of one of the map's links. False means "not yet", as
  // for a full ladder: the agent waits, and asks again on each tick.
  virtual bool Begin(AgentId agent, Tick now, const Link& link) = 0;
  // Moves the body for one tick along the link's course. Called on the tick of Begin() and on each
  // later tick until the result is not kUnderWay, even if the map loses the link.
  virtual Progress Step(AgentId agent, Tick now, MoverState& body) = 0;
  // The agent is taken off the link midway. The driver releases whatever it holds for the agent.
  virtual void Abort(AgentId agent, Tick now) = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_LINK_DRIVER_H_
