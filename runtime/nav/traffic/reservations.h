// The room that each solid agent holds: where it stands, and the short stretch that it may enter.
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

// Another agent on a way.
struct Encounter {
  AgentId agent = 0;
  double distance = 0;  // That can be gone before it.
};

// A query costs in proportion to the agents near it.
class Reservations {
 public:
  // Kept between bodies, in metres.
  static constexpr double kGap = 0.02;

  void AddAgent();

  // Puts the agent's body at a place, and leaves its stretch as it is.
  void MoveBody(AgentId id, const Disc& body);
  // Makes its stretch as much of the first `length` of `way` as nobody else holds, and a drop only
  // as a whole. Returns how much that is, or nothing if it is all.
  std::optional<double> Reserve(AgentId id, const SweptPath& way, double length);
  void ReleaseRoomAhead(AgentId id) { held_[id].resize(std::min<size_t>(held_[id].size(), 1)); }
  void Release(AgentId id);

  // A booking is the whole of a way that leads over a link. It is held until it is cancelled, and
  // takes the place of a stretch. Returns false, and books nothing, if another holds room on it.
  bool Book(AgentId id, const SweptPath& way);
  // Gives up what the agent has passed of its booking.
  void Shorten(AgentId id);
  void Cancel(AgentId id) { bookings_.erase(id); }
  bool HasBooked(AgentId id) const { return bookings_.contains(id); }
  // Calls visit(id, disc) for at least all that is booked within `reach`.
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

  // Calls visit(id), in no particular order, for at least those that hold room within `reach`.
  template <typename Visit>
  void ForEachNear(Vec2 point, double reach, Visit visit) const {
    around_.ForEachNear(point, reach + kGap + kTouchMargin, visit);  // Rounding must not decide.
  }

  // `agents` are all that exist. Restoring needs AddAgent() to have made room for them.
  void Persist(Archive& archive, std::span<const AgentId> agents);

 private:
  // Links are long and few are in use, so they are kept out of the grid.
  struct Booking {
    std::vector<Disc> discs;  // From the last, so that the next is at the back.
    Vec2 centre;              // Of a circle round them.
    double radius = 0;

    void Persist(Archive& archive) {
      archive.Field("discs", discs).Field("centre", centre).Field("radius", radius);
    }
  };

  void UpdateBounds(AgentId id);

  std::vector<std::vector<Disc>> held_;  // By agent: its body, and then discs along its stretch.
  CircleGrid around_;  // Each agent's circle is centred on its body, and covers all that.
  std::map<AgentId, Booking> bookings_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_RESERVATIONS_H_
