// What takes a body over a link. A navigator knows no more of climbing than this.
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
    kCrossed,  // The body stands at the link's end, or on what has carried it from there.
    kFailed,   // The body is anywhere, perhaps in the air.
  };

  virtual ~LinkDriver() = default;

  // Takes on an agent that stands at the start of a link which the map has now. False means "not
  // yet", as for a full ladder: the agent waits, and asks again on each tick.
  virtual bool Begin(AgentId agent, Tick now, const Link& link) = 0;
  // Moves the body for one tick, along the link's course. It is called on each tick from that of
  // Begin() until it returns another value than kUnderWay, whatever becomes of the link.
  virtual Progress Step(AgentId agent, Tick now, MoverState& body) = 0;
  // The agent is taken away in mid-link. The driver gives up whatever it holds for it.
  virtual void Abort(AgentId agent, Tick now) = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_LINK_DRIVER_H_
