// What the parts of the traffic share: each solid agent's dealings with the others.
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

// The lesser goes first. The default comes after every traveller's.
struct Rank {
  static constexpr Tick kAfterAnyOrder = Tick{1} << 50;

  Tick since = kAfterAnyOrder;  // The oldest order goes first, so none starves.
  AgentId agent = 0;
  int64_t escapes = 0;  // Falls for an agent that must come out before this one can go in.

  auto operator<=>(const Rank&) const = default;
  void Persist(Archive& archive) {
    archive.Unbounded("since", since).Field("agent", agent).Field("escapes", escapes);
  }
};

enum class Role : uint8_t {
  kOwnWay,     // On its path, at rest, or on a detour back to either.
  kGivingWay,  // Going to a refuge, or waiting there.
  kEscaping,   // Coming out of a dead end, to where it can be passed.
};

struct AvoidanceState {
  Role role = Role::kOwnWay;
  Rank inherited_rank;               // Its rank in any role but kOwnWay.
  std::vector<AgentId> yielding_to;  // Those that it gives way to, the leader first.

  Journey detour;
  std::optional<double> rejoin_at;  // The place on its path where the detour ends.
  bool aside = false;               // It has left its path.
  bool queued = false;              // It stood in a line for a link on the last tick.
  std::optional<Vec3> home;         // Where it rested before it stepped aside.

  Tick still_ticks = 0;   // Since it last moved, less its pauses on its own way.
  Tick waited_ticks = 0;  // For others, since it last got on along its path.
  Tick cornered_until = 0;
  Tick next_search_at = 0;  // Of those that it makes for its own sake.
  Tick next_yield_at = 0;
  Tick first_until = 0;  // It has come off a link, and goes before all others until then.

  void DropDetour();
  void Resume();
  void Persist(Archive& archive);
};

struct CrowdState {
  Tick Ticks(double seconds) const;
  // The agent that this one is after, or else itself.
  AgentId QuarryOf(AgentId id) const;
  // Whether it can be asked to step aside.
  bool IsMovable(AgentId id) const;
  // Whether it has stopped only to hear if a path that is not known to be broken will still do.
  bool HasPaused(AgentId id) const;
  // The next `length` of where the agent means to go: its detour, and then its path. A link is
  // never cut short.
  void TraceWay(AgentId id, double length, SweptPath& way) const;
  // Its path between two places, as far as it may go and its links hold.
  void TracePath(AgentId id, double begin, double end, SweptPath& way) const;

  // Whether it has booked a link, is on one, or has just come off one. Others make way for it.
  bool HasPrecedence(AgentId id) const;
  // The place on its path where it waits for its next link: far enough back to leave room for those
  // who come off. Infinite if there is no link, or if that is gone, which it has yet to find out.
  double Gate(AgentId id) const;
  // The link that it is about to wait for, or past the gate of; null if it is not free to go on.
  const Path::Segment* LinkToBook(AgentId id) const;
  // The end of that link, or of the last of those that follow it with no room to wait in between.
  // Two who met on such a landing could not pass.
  double EndOfBooking(AgentId id, const Path::Segment& link) const;

  const NavMap& map;
  const Settings& settings;
  Roster& roster;
  Tick now = 0;
  std::vector<AvoidanceState> avoidance;  // By agent.
  Reservations reservations;
  TrafficCounts counts;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_CROWD_STATE_H_
