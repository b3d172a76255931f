#include "sim/audit/jam.h"

#include <algorithm>
#include <utility>

namespace foothold::sim {
namespace {

using Members = std::vector<JamMember>;

// The places that a member tries backing off to.
constexpr size_t kMostRetreats = 48;
// The free places that a member looks at before it takes the farthest.
constexpr int kMostRefuges = 400;

std::vector<Capsule> BodiesAround(const Members& members, size_t index, bool only_fixed = false) {
  std::vector<Capsule> bodies;
  for (size_t other = 0; other < members.size(); ++other) {
    if (other != index && !(only_fixed && members[other].finder != nullptr))
      bodies.push_back(members[other].body);
  }
  return bodies;
}

void MoveTo(const Vec3& feet, JamMember& member) {
  member.body.feet = feet;
  member.path.clear();
}

// Goes far, so as to leave room for those who come after.
bool StepAside(Members& members, size_t index, const RouteLegs& route, const MoverSettings& body) {
  JamMember& member = members[index];
  if (member.finder == nullptr) return false;
  std::optional<Vec3> refuge;
  int seen = 0;
  member.finder->ForEachPlace(
      member.body.feet, BodiesAround(members, index), [&](const Vec3& feet) {
        if (IsInTheWay({feet, member.body.radius, member.body.height}, route, body)) return true;
        refuge = feet;
        return ++seen < kMostRefuges;
      });
  if (refuge) MoveTo(*refuge, member);
  return refuge.has_value();
}

// Clears the route and follows it. Returns where all then stand.
std::optional<Members> Follow(Members members, size_t index, const RouteLegs& route) {
  const MoverSettings& body = members[index].finder->body();
  for (bool moved = true; moved;) {
    moved = false;
    bool clear = true;
    for (size_t other = 0; other < members.size(); ++other) {
      if (other == index || !IsInTheWay(members[other].body, route, body)) continue;
      const bool left = StepAside(members, other, route, body);
      moved = moved || left;
      clear = clear && left;
    }
    if (!clear) continue;
    if (!route.empty()) MoveTo(route.back().to, members[index]);
    return members;
  }
  return std::nullopt;
}

// The member's own place, and places that it can walk to, about a body's width apart.
std::vector<Vec3> ListRetreats(const Members& members, size_t index) {
  const Capsule& body = members[index].body;
  std::vector<Vec3> places = {body.feet};
  members[index].finder->ForEachPlace(
      body.feet, BodiesAround(members, index), [&](const Vec3& feet) {
        const auto is_near = [&](const Vec3& place) {
          return Distance(place, feet) < 2 * body.radius + kWayMargin;
        };
        if (std::ranges::none_of(places, is_near)) places.push_back(feet);
        return places.size() < kMostRetreats;
      });
  return places;
}

// Whether there are moves that bring the member to its destination, and that accept(members) takes.
template <typename Accept>
bool Bring(Members members, size_t index, const Destination& destination, const Accept& accept) {
  JamMember& member = members[index];
  const auto succeeds = [&](const std::optional<RouteLegs>& route) {
    const std::optional<Members> after = route ? Follow(members, index, *route) : std::nullopt;
    return after && accept(*after);
  };
  if ((!member.path.empty() && succeeds(member.path)) ||
      succeeds(member.finder->Find(member.body.feet, destination, BodiesAround(members, index))))
    return true;
  const std::vector<Capsule> fixed = BodiesAround(members, index, /*only_fixed=*/true);
  return std::ranges::any_of(ListRetreats(members, index), [&](const Vec3& retreat) {
    MoveTo(retreat, member);
    return succeeds(member.finder->Find(retreat, destination, fixed));
  });
}

}  // namespace

bool CanGetPast(std::vector<JamMember> members, size_t index) {
  // To drive another back along a dead end is not to get past it.
  const auto others_arrive_too = [&](const Members& after) {
    for (size_t other = 0; other < members.size(); ++other) {
      const std::optional<Destination>& destination = members[other].destination;
      if (other != index && destination && after[other].body.feet != members[other].body.feet &&
          !Bring(after, other, *destination, [](const Members&) { return true; }))
        return false;
    }
    return true;
  };
  const std::optional<Destination>& destination = members[index].destination;
  return destination && members[index].finder != nullptr &&
         Bring(members, index, *destination, others_arrive_too);
}

}  // namespace foothold::sim
