// The state that the parts of Traffic share.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_CROWD_STATE_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_CROWD_STATE_H_

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"
#include "runtime/nav/traffic/counts.h"
#include "runtime/nav/traffic/reservations.h"

namespace foothold::nav {

// The lower rank has right of way. The default ranks after every travelling agent.
struct Rank {
  static constexpr Tick kAfterAnyOrder = Tick{1} << 50;

  Tick since = kAfterAnyOrder;  // The oldest order goes first, so none starves.
  AgentId agent = 0;

  auto operator<=>(const Rank&) const = default;
  void Persist(Archive& archive) { archive.Unbounded("since", since).Field("agent", agent); }
};

enum class Role : uint8_t {
  kOwnWay,     // On its path, at rest, or on a detour back to either.
  kGivingWay,  // Going to a refuge, or waiting there.
  kJoint,      // Following a joint plan, or standing still while one is sought.
};

// How a travelling agent gets on with its present order.
struct Headway {
  // The least that has been left of its path. An agent that goes to and fro does not lower it.
  double least_left = kInfinity;
  uint64_t version = 0;           // Of the map and the goal, summed, for which `least_left` holds.
  Tick advanced_at = 0;           // When `least_left` last fell.
  Tick hindered_ticks = 0;        // Since then: held back by other agents, or off its path.
  Tick hindered_at = 0;           // The last of those ticks.
  Tick next_search_at = 0;        // Limits its searches for a joint plan.
  Tick cornered_another_at = -1;  // An agent in its way last found no refuge.
  uint8_t failed_plans = 0;       // Since it last advanced.
  bool jammed = false;
  bool needs_bypass = false;  // It has been found jammed since its last search for one.

  void Persist(Archive& archive);
};

struct AvoidanceState {
  Role role = Role::kOwnWay;
  Rank inherited_rank;               // Used in Role::kGivingWay.
  std::vector<AgentId> yielding_to;  // The chain's leader is first.

  Journey detour;
  std::optional<double> rejoin_at;  // The place on its path where the detour ends.
  bool aside = false;               // The agent has left its path.
  bool queued = false;              // It was queuing for a link on the last tick.
  std::optional<Vec3> home;         // Where it rested before it stepped aside.

  Tick still_ticks = 0;   // Since it last moved, not counting pauses in kOwnWay.
  Tick waited_ticks = 0;  // Spent waiting for others since it last made progress.
  Tick cornered_until = 0;
  Tick next_search_at = 0;  // Limits its searches for a sidestep or a way home.
  Tick next_yield_at = 0;
  Tick first_until = 0;   // After a link, it has precedence until this tick.
  Tick wedged_until = 0;  // It could not make its move in a joint plan, so plans go round it.
  Headway headway;

  void DropDetour();
  void Resume();
  void Persist(Archive& archive);
};

struct CrowdState {
  Tick Ticks(double seconds) const;
  // The agent's quarry, or the agent itself if it is not chasing.
  AgentId QuarryOf(AgentId id) const;
  // Whether the agent can be asked to step aside. One that is part of a joint plan cannot.
  bool IsMovable(AgentId id) const;
  // Whether the agent has stopped only because its path is in doubt.
  bool HasPaused(AgentId id) const;
  // Traces the next `length` of the agent's detour and path. A link is always traced whole.
  void TraceWay(AgentId id, double length, SweptPath& way) const;
  // Traces the path from `begin` to `end`, but stops at the agent's hold or at a missing link.
  void TracePath(AgentId id, double begin, double end, SweptPath& way) const;

  // Whether the agent has booked a link, is on one, or has just left one. Others make way for it.
  bool HasPrecedence(AgentId id) const;
  // A gate is the distance along the path at which the agent waits for its next link, leaving room
  // for agents that come off. Infinite if there is no next link, or the map has lost it.
  double Gate(AgentId id) const;
  // The link whose gate the agent has reached. Null if there is none, or the agent may not go on.
  const Path::Segment* LinkToBook(AgentId id) const;
  // The end of `link`, or of the last link after it with no room to wait or to pass in between.
  // Two agents that met on such a landing would be jammed.
  double EndOfBooking(AgentId id, const Path::Segment& link) const;

  const NavMap& map;
  const Settings& settings;
  Roster& roster;
  Tick now = 0;
  std::vector<AvoidanceState> avoidance;  // By agent.
  Reservations reservations;
  TrafficCounts counts;
  mutable Sweeper sweeper;  // Scratch memory.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_CROWD_STATE_H_
