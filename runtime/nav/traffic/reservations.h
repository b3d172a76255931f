// The room that each solid agent has reserved: where it stands, and a short way ahead.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_RESERVATIONS_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_RESERVATIONS_H_

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "runtime/nav/traffic/circle_grid.h"
#include "runtime/nav/traffic/swept_path.h"

namespace foothold::nav {

// Another agent that blocks a swept path.
struct Encounter {
  AgentId agent = 0;
  double distance = 0;  // The free distance before that agent.
};

// A query costs in proportion to the agents near it.
class Reservations {
 public:
  // Kept between bodies, in metres.
  static constexpr double kGap = 0.02;

  void AddAgent();

  // Moves the agent's body, and leaves the room ahead of it as it is.
  void MoveBody(AgentId id, const Disc& body);
  // Reserves the first `length` of `way`, up to another agent's room. A drop is reserved whole or
  // not at all. Returns the length reserved, or nothing if all of `length` was free.
  std::optional<double> Reserve(AgentId id, const SweptPath& way, double length);
  void ReleaseRoomAhead(AgentId id) { held_[id].resize(std::min<size_t>(held_[id].size(), 1)); }
  void Release(AgentId id);

  // Reserves the whole of a way over a link, in place of the room ahead, until Cancel(). Returns
  // false, and books nothing, if another agent holds room on the way.
  bool Book(AgentId id, const SweptPath& way);
  // Releases the part of the booking that the agent has passed.
  void Shorten(AgentId id);
  void Cancel(AgentId id) { bookings_.erase(id); }
  bool HasBooked(AgentId id) const { return bookings_.contains(id); }
  // Calls visit(id, disc) for every booked disc within `reach`, and perhaps for others.
  template <typename Visit>
  void ForEachBookedNear(Vec2 point, double reach, Visit visit) const {
    for (const auto& [id, booking] : bookings_) {
      if (Distance(point, booking.centre) > reach + booking.radius + kGap) continue;
      for (const Disc& disc : booking.discs) visit(id, disc);
    }
  }

  // Requires that the agent has been put somewhere, and not released.
  const Disc& body(AgentId id) const { return held_[id].front(); }

  // The first agent, other than `id` and `ignored`, that holds room on `way`.
  std::optional<Encounter> FirstOn(const SweptPath& way, AgentId id, AgentId ignored) const;

  // Calls visit(id), in any order, for every agent with room within `reach`, and perhaps others.
  template <typename Visit>
  void ForEachNear(Vec2 point, double reach, Visit visit) const {
    around_.ForEachNear(point, reach + kGap + kTouchMargin, visit);  // Rounding must not decide.
  }

  // `agents` are all that exist. Restoring needs AddAgent() to have made room for them.
  void Persist(Archive& archive, std::span<const AgentId> agents);

 private:
  // Links are long and few are in use, so they are kept out of the grid.
  struct Booking {
    std::vector<Disc> discs;  // In reverse, so that the next is at the back.
    Vec2 centre;              // The discs' bounding circle.
    double radius = 0;

    void Persist(Archive& archive) {
      archive.Field("discs", discs).Field("centre", centre).Field("radius", radius);
    }
  };

  void UpdateBounds(AgentId id);

  std::vector<std::vector<Disc>> held_;  // By agent: its body, then the room ahead.
  CircleGrid around_;                    // A circle round each agent's body that bounds its discs.
  std::map<AgentId, Booking> bookings_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_RESERVATIONS_H_
