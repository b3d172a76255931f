#include "runtime/nav/traffic/detours.h"

#include <algorithm>
#include <utility>

#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

constexpr int64_t kMostExpansions = 2000;

// In metres.
constexpr double kWayToClear = 30;   // A refuge lies off this much of a better's way.
constexpr double kWayToShun = 4;     // A sidestep keeps off this much of an oncoming agent's.
constexpr double kLongestSkip = 12;  // Of the path, by one detour.
constexpr double kSidestepSlack = 4;
constexpr double kRejoinLead = 1;  // A detour meets the path at a slant.
constexpr double kSampleStep = 0.25;
constexpr double kRefugeGap = 2.5 * Reservations::kGap;

// For a move that runs into an agent, who will then have to make room.
constexpr double kToll = 2;

bool Contains(std::span<const AgentId> agents, AgentId id) {
  return std::ranges::find(agents, id) != agents.end();
}

bool IsOff(std::span<const Way> ways, const Disc& disc) {
  return std::ranges::none_of(ways,
                              [&](const Way& way) { return way.PassesWithin(kRefugeGap, disc); });
}

double NextDropOrLink(const Path& path, double progress) {
  for (const Path::Segment& segment : path.segments().subspan(path.SegmentAt(progress))) {
    if (segment.leg.travel != Travel::kWalk) return segment.begin;
  }
  return path.length();
}

}  // namespace

int64_t Detours::Cap() const { return std::min(kMostExpansions, budget()); }
int64_t Detours::FarCap() const { return std::max(Cap(), budget() - kMostExpansions); }

bool Detours::GoRound(AgentId id, double distance, std::span<const AgentId> oncoming) {
  const auto& [path, progress] = street_.roster.journey(id);
  const Conduct& own = street_.conduct[id];
  if (!path) return false;
  // The agent's way is measured as if its detour were part of its path.
  const double detour_left = own.detour.path ? own.detour.path->length() - own.detour.progress : 0;
  const double start = own.rejoin_at.value_or(progress) - detour_left;
  const double past = start + distance + 4 * street_.roster.profile(id).body.radius + kRejoinLead;
  const double last = std::min(LastPlaceToRejoin(id), progress + kLongestSkip);
  double rejoin_at = std::min(std::max(past, start + detour_left), last);
  while (rejoin_at <= last && !IsVacant(id, path->PointAt(rejoin_at))) rejoin_at += kSampleStep;
  if (rejoin_at > last || rejoin_at <= std::max(progress, start + distance)) return false;

  Errand errand = NewErrand(id);
  errand.target = path->PointAt(rejoin_at);
  errand.toll = [&](AgentId other) { return Toll(id, other) > 0 ? kInfinity : 0; };
  errand.shunned = TraceWays(oncoming, kWayToShun);
  errand.cost_limit = (rejoin_at - start + kSidestepSlack) * path->GroundAt(progress).cost;
  if (!Take(id, errand, rejoin_at)) return false;
  ++street_.counts.sidesteps;
  return true;
}

bool Detours::SeekRefuge(AgentId id, std::span<const AgentId> betters) {
  const std::span<const Way> ways = TraceWays(betters, kWayToClear);
  Errand errand = NewErrand(id);
  errand.suits = [&](Location at) {
    return IsOff(ways, Disc::Of(street_.roster.profile(id).body, street_.map.Centre(at)));
  };
  errand.toll = [&](AgentId other) {
    const bool cornered = other != id && street_.conduct[other].cornered_until > street_.now;
    return cornered || Contains(betters, other) ? kInfinity : Toll(id, other);
  };
  return Take(id, errand, std::nullopt);
}

bool Detours::Escape(AgentId id, std::span<const AgentId> betters) {
  const MoverSettings& body = street_.roster.profile(id).body;
  Errand errand = NewErrand(id);
  errand.suits = [&](Location at) {
    const Vec3 place = street_.map.Centre(at);
    // The others' bodies may be wider, and must fit past.
    const auto parts_for = [&](AgentId other) {
      const ProfileId profile = street_.roster[other].profile;
      const std::optional<Location> there = street_.map.Locate(profile, place);
      return there && IsJunction(profile, *there);
    };
    return Distance(place, errand.feet) > body.radius && IsJunction(errand.profile, at) &&
           parts_for(betters.back());
  };
  return Take(id, errand, std::nullopt);
}

bool Detours::Rejoin(AgentId id) {
  const auto& [path, progress] = street_.roster.journey(id);
  const Vec3 feet = street_.roster[id].body.feet;
  const double last = std::max(progress, std::min(LastPlaceToRejoin(id), progress + kLongestSkip));
  double nearest = progress;
  for (int i = 1; progress + i * kSampleStep < last; ++i) {
    const double along = progress + i * kSampleStep;
    if (Distance(feet, path->PointAt(along)) < Distance(feet, path->PointAt(nearest)))
      nearest = along;
  }
  const double rejoin_at = std::min(nearest + kRejoinLead, last);
  Errand errand = NewErrand(id);
  errand.target = path->PointAt(rejoin_at);
  return Take(id, errand, rejoin_at);
}

bool Detours::GoHome(AgentId id) {
  Errand errand = NewErrand(id);
  errand.target = street_.conduct[id].home;
  if (!IsVacant(id, *errand.target)) return false;
  errand.toll = [&](AgentId other) { return other != id ? kInfinity : 0; };
  return Take(id, errand, std::nullopt);
}

Route Detours::FindOtherRoute(AgentId id) {
  const auto& [path, progress] = street_.roster.journey(id);
  double end = NextDropOrLink(*path, progress);
  // At a ledge whose landing is taken, it may be able to walk the whole way instead.
  if (end - progress < kSampleStep &&
      path->segments()[path->SegmentAt(end)].leg.travel == Travel::kDrop)
    end = path->length();
  if (end <= progress) return {};
  Errand errand = NewErrand(id);
  errand.target = path->PointAt(end);
  errand.cap = FarCap();
  errand.toll = [&](AgentId other) {
    const Conduct& theirs = street_.conduct[other];
    if (theirs.still_ticks == 0 || Toll(id, other) == 0) return 0.0;
    return theirs.cornered_until > street_.now ? kInfinity : Toll(id, other);
  };
  Route route = Search(errand);
  if (route.empty()) return route;
  const Route rest = path->Between(end, kInfinity);
  route.insert(route.end(), rest.begin() + 1, rest.end());
  return route;
}

bool Detours::IsBarred(AgentId id) {
  const Way& way = TraceWays({&id, 1}, kLongestSkip).front();
  const Disc& body = street_.reservations.body(id);
  bool barred = false;
  street_.reservations.ForEachNear(body.centre, way.length() + body.radius, [&](AgentId other) {
    barred = barred || (Toll(id, other) == kInfinity &&
                        way.PassesWithin(Reservations::kGap, street_.reservations.body(other)));
  });
  return barred;
}

Errand Detours::NewErrand(AgentId id) const {
  return {.profile = street_.roster[id].profile,
          .feet = street_.roster[id].body.feet,
          .toll = [this, id](AgentId other) { return Toll(id, other); },
          .cap = Cap()};
}

double Detours::Toll(AgentId id, AgentId other) const {
  if (other == id || other == street_.QuarryOf(id)) return 0;
  return street_.IsMovable(other) || street_.HasPrecedence(other) ? kToll : kInfinity;
}

const Route& Detours::Search(const Errand& errand) {
  const Route& route = search_.Run(errand);
  spent_ += search_.expansions();
  street_.counts.expansions += search_.expansions();
  street_.counts.max_tick_expansions = std::max(street_.counts.max_tick_expansions, spent_);
  return route;
}

bool Detours::Take(AgentId id, const Errand& errand, std::optional<double> rejoin_at) {
  const Route& route = Search(errand);
  if (route.empty()) return false;
  std::optional<Path> path =
      Path::Make(street_.map, errand.profile, route, {}, street_.now, sweeper_);
  // The place that it seeks may be where it stands.
  if (!path &&
      (errand.target || Distance(errand.feet.xy(), route.back().position.xy()) >= kTouchMargin))
    return false;
  Conduct& own = street_.conduct[id];
  own.detour = {std::move(path)};
  own.rejoin_at = rejoin_at;
  if (!street_.roster[id].travelling()) own.home = own.home.value_or(errand.feet);
  return true;
}

std::span<const Way> Detours::TraceWays(std::span<const AgentId> agents, double length) {
  ways_.resize(std::max(ways_.size(), agents.size()));
  for (size_t i = 0; i < agents.size(); ++i) street_.TraceWay(agents[i], length, ways_[i]);
  return std::span(ways_).first(agents.size());
}

bool Detours::IsHazardNear(AgentId id) {
  const auto& [path, progress] = street_.roster.journey(id);
  return CheckRemainder(street_.map, *path, progress, sweeper_, progress + kLongestSkip)
      .hazard.has_value();
}

double Detours::LastPlaceToRejoin(AgentId id) {
  const auto& [path, progress] = street_.roster.journey(id);
  const std::optional<Hazard> hazard =
      CheckRemainder(street_.map, *path, progress, sweeper_).hazard;
  return std::min({street_.roster[id].hold_at, NextDropOrLink(*path, progress), street_.Gate(id),
                   hazard ? hazard->at - Guard::kLeastReach : kInfinity});
}

bool Detours::IsVacant(AgentId id, const Vec3& place) const {
  const Disc disc = Disc::Of(street_.roster.profile(id).body, place);
  bool vacant = true;
  street_.reservations.ForEachNear(
      disc.centre, disc.radius + LocalSearch::kGap, [&](AgentId other) {
        vacant = vacant && (Toll(id, other) == 0 ||
                            !disc.IsWithin(LocalSearch::kGap, street_.reservations.body(other)));
      });
  return vacant;
}

bool Detours::IsJunction(ProfileId profile, Location at) const {
  const NavMap& map = street_.map;
  const double width = 2 * map.profile(profile).body.radius + kRefugeGap;
  const int steps = Floor(width / map.grid().cell_size) + 1;
  int branches = 0;
  for (int direction = 0; direction < kDirections; direction += 2) {
    int gone = 0;
    for (Location here = at; gone < steps && map.node(profile, here).CanMove(direction); ++gone) {
      here = map.Neighbour(profile, here, direction);
    }
    branches += gone == steps ? 1 : 0;
  }
  return branches >= 3;
}

}  // namespace foothold::nav
