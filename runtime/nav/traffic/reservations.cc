#include "runtime/nav/traffic/reservations.h"

#include <tuple>

namespace foothold::nav {
namespace {

// Covers the first `length` of a leg with discs a radius apart, so that no body fits between them.
void AddDiscs(const SweptLeg& swept, double length, std::vector<Disc>& discs) {
  const int count = Floor(length / std::max(swept.start.radius, Reservations::kGap)) + 1;
  for (int i = 1; i <= count; ++i) discs.push_back(swept.At(length * i / count));
}

}  // namespace

void Reservations::AddAgent() {
  constexpr size_t kUsualDiscs = 8;  // A body, and the room ahead round a corner or two.
  held_.emplace_back().reserve(kUsualDiscs);
  around_.AddId();
}

std::optional<double> Reservations::Reserve(AgentId id, const SweptPath& way, double length) {
  ReleaseRoomAhead(id);
  const std::optional<Encounter> other = FirstOn(way, id, id);
  double free = other ? other->distance : kInfinity;
  double begin = 0;
  for (const SweptLeg& swept : way.legs()) {
    if (swept.travel == Travel::kLink) break;
    const bool drop = swept.travel == Travel::kDrop;
    if (drop && free < begin + swept.length) free = begin;
    const double left = std::min(free, length) - begin;
    if (left <= 0) break;
    const double taken = drop ? swept.length : std::min(left, swept.length);
    AddDiscs(swept, taken, held_[id]);
    begin += swept.length;
  }
  UpdateBounds(id);
  return free < length ? std::optional(free) : std::nullopt;
}

bool Reservations::Book(AgentId id, const SweptPath& way) {
  if (FirstOn(way, id, id)) return false;
  ReleaseRoomAhead(id);
  Booking& booking = bookings_[id] = {};
  for (const SweptLeg& swept : way.legs()) {
    booking.discs.push_back(swept.start);
    AddDiscs(swept, swept.length, booking.discs);
  }
  std::ranges::reverse(booking.discs);
  booking.centre = Lerp(booking.discs.front().centre, booking.discs.back().centre, 0.5);
  for (const Disc& disc : booking.discs)
    booking.radius = std::max(booking.radius, Distance(booking.centre, disc.centre) + disc.radius);
  return true;
}

void Reservations::Shorten(AgentId id) {
  std::vector<Disc>& discs = bookings_.at(id).discs;
  const Disc& own = body(id);
  const auto gap_to = [&](const Disc& disc) {
    return Length(WithZ(disc.centre - own.centre,
                        std::max({0.0, disc.bottom - own.bottom, own.top - disc.top})));
  };
  // Keep a disc until the body has left it, since it may cover the height ahead.
  while (discs.size() > 1 && gap_to(discs.back()) > own.radius / 2 &&
         gap_to(discs.end()[-2]) <= gap_to(discs.back())) {
    discs.pop_back();
  }
}

void Reservations::MoveBody(AgentId id, const Disc& body) {
  std::vector<Disc>& held = held_[id];
  if (held.empty()) held.emplace_back();
  held.front() = body;
  UpdateBounds(id);
}

void Reservations::Release(AgentId id) {
  Cancel(id);
  around_.Remove(id);
  held_[id].clear();
}

void Reservations::UpdateBounds(AgentId id) {
  double radius = 0;
  for (const Disc& disc : held_[id])
    radius = std::max(radius, Distance(body(id).centre, disc.centre) + disc.radius);
  around_.Put(id, body(id).centre, radius);
}

std::optional<Encounter> Reservations::FirstOn(const SweptPath& way, AgentId id,
                                               AgentId ignored) const {
  Encounter first = {.distance = kInfinity};
  double begin = 0;
  for (const SweptLeg& swept : way.legs()) {
    const Disc middle = swept.At(swept.length / 2);
    const double reach = swept.length / 2 + middle.radius;
    const auto meet = [&](AgentId other, const Disc& disc) {
      if (other == id || other == ignored) return;
      const double distance = begin + swept.DistanceTo(disc, kGap);
      if (std::tie(distance, other) < std::tie(first.distance, first.agent))
        first = {other, distance};
    };
    ForEachNear(middle.centre, reach, [&](AgentId other) {
      if (other == id) return;
      for (const Disc& disc : held_[other]) meet(other, disc);
    });
    ForEachBookedNear(middle.centre, reach, meet);
    if (first.distance < kInfinity) return first;
    begin += swept.length;
  }
  return std::nullopt;
}

void Reservations::Persist(Archive& archive, std::span<const AgentId> agents) {
  if (archive.restoring()) {
    for (AgentId id = 0; id < held_.size(); ++id) Release(id);
  }
  archive.Some("held", held_, agents).Field("bookings", bookings_);
  if (!archive.restoring()) return;
  for (const AgentId id : agents) {
    if (archive.Require(!held_[id].empty(), "a solid agent has no reservation")) UpdateBounds(id);
  }
  for (const auto& [id, booking] : bookings_)
    archive.Require(id < held_.size() && !held_[id].empty(), "a booking's agent does not exist");
}

}  // namespace foothold::nav
