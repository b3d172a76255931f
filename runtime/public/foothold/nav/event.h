// What happens to agents, for a game to react to.
#ifndef FOOTHOLD_NAV_EVENT_H_
#define FOOTHOLD_NAV_EVENT_H_

#include <cstdint>

#include "foothold/core/handle.h"
#include "foothold/core/vec.h"

namespace foothold::nav {

// Names one agent. Once the agent is removed the handle is stale, and never names another.
using AgentHandle = Handle<struct AgentTag>;

enum class NoPathReason : uint8_t {
  kNoWay,  // The agent fits at the start and at the goal, but nothing joins them.
  kStart,  // The agent is off the map, in the air, or shut in where it does not fit.
  kGoal,   // The goal is off the map, or the agent does not fit there.
};

struct Event {
  enum class Kind : uint8_t {
    kArrived,       // The agent reached its goal, or caught its quarry.
    kNoPath,        // A search failed. The agent searches again when a way opens.
    kPathFound,     // The agent had no path, and now has one.
    kPathReplaced,  // A new path took the place of the old one.
    kPathInvalid,   // The agent cannot finish a path from SetPath(), and waits for a new order.
    kQuarryLost,    // The quarry was removed, so the chaser stopped.
    kLinkBegun,
    kLinkCrossed,
    kLinkFailed,  // The agent lost its hold. It lands, and then searches again.
    kJammed,      // The agent cannot get past other agents. It keeps its order, and tries again.
  };

  Kind kind = Kind::kArrived;
  AgentHandle agent;
  Vec3 feet;                                   // Where the agent was.
  NoPathReason reason = NoPathReason::kNoWay;  // Only for kNoPath.

  bool operator==(const Event&) const = default;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_EVENT_H_
