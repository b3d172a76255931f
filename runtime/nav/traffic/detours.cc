#include "runtime/nav/traffic/detours.h"

#include <algorithm>
#include <utility>

#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

constexpr int64_t kMostExpansions = 2000;

// In metres.
constexpr double kWayToClear = 30;   // A refuge avoids this much of each passing agent's way.
constexpr double kWayToAvoid = 4;    // A sidestep avoids this much of an oncoming agent's way.
constexpr double kLongestSkip = 12;  // The most of the path that one detour skips.
constexpr double kSidestepSlack = 4;
constexpr double kRejoinLead = 1;  // A detour meets the path at a slant.
constexpr double kSampleStep = 0.25;
constexpr double kRefugeGap = 2.5 * Reservations::kGap;

// The cost of a move into another agent, which will then have to make room.
constexpr double kPushPenalty = 2;

bool Contains(std::span<const AgentId> agents, AgentId id) {
  return std::ranges::find(agents, id) != agents.end();
}

bool IsOff(std::span<const SweptPath> ways, const Disc& disc) {
  return std::ranges::none_of(
      ways, [&](const SweptPath& way) { return way.PassesWithin(kRefugeGap, disc); });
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

int64_t Detours::SpareBudget() const {
  return (budget() / 2 >= Cap() ? budget() / 2 : budget()) - spent_;
}

void Detours::Charge(int64_t expansions) {
  spent_ += expansions;
  crowd_.counts.expansions += expansions;
  crowd_.counts.max_tick_expansions = std::max(crowd_.counts.max_tick_expansions, spent_);
}

bool Detours::GoRound(AgentId id, double distance, std::span<const AgentId> oncoming) {
  const auto& [path, progress] = crowd_.roster.journey(id);
  const AvoidanceState& own = crowd_.avoidance[id];
  if (!path) return false;
  // The agent's way is measured as if its detour were part of its path.
  const double detour_left = own.detour.path ? own.detour.path->length() - own.detour.progress : 0;
  const double start = own.rejoin_at.value_or(progress) - detour_left;
  const double past = start + distance + 4 * crowd_.roster.profile(id).body.radius + kRejoinLead;
  const double last = std::min(LastPlaceToRejoin(id), progress + kLongestSkip);
  double rejoin_at = std::min(std::max(past, start + detour_left), last);
  while (rejoin_at <= last && !IsVacant(id, path->PointAt(rejoin_at))) rejoin_at += kSampleStep;
  if (rejoin_at > last || rejoin_at <= std::max(progress, start + distance)) return false;

  LocalQuery query = NewQuery(id);
  query.target = path->PointAt(rejoin_at);
  query.penalty = [&](AgentId other) { return Penalty(id, other) > 0 ? kInfinity : 0; };
  query.avoided_paths = TraceWays(oncoming, kWayToAvoid);
  query.cost_limit = (rejoin_at - start + kSidestepSlack) * path->GroundAt(progress).cost;
  if (!Take(id, query, rejoin_at)) return false;
  ++crowd_.counts.sidesteps;
  return true;
}

bool Detours::SeekRefuge(AgentId id, std::span<const AgentId> yielding_to) {
  const std::span<const SweptPath> ways = TraceWays(yielding_to, kWayToClear);
  LocalQuery query = NewQuery(id);
  query.suits = [&](Location at) {
    return IsOff(ways, Disc::Of(crowd_.roster.profile(id).body,
                                crowd_.map.StandingPoint(query.profile, at)));
  };
  query.penalty = [&](AgentId other) {
    const bool cornered = other != id && crowd_.avoidance[other].cornered_until > crowd_.now;
    return cornered || Contains(yielding_to, other) ? kInfinity : Penalty(id, other);
  };
  return Take(id, query, std::nullopt);
}

bool Detours::Rejoin(AgentId id) {
  const auto& [path, progress] = crowd_.roster.journey(id);
  const Vec3 feet = crowd_.roster[id].body.feet;
  const double last = std::max(progress, std::min(LastPlaceToRejoin(id), progress + kLongestSkip));
  double nearest = progress;
  for (int i = 1; progress + i * kSampleStep < last; ++i) {
    const double along = progress + i * kSampleStep;
    if (Distance(feet, path->PointAt(along)) < Distance(feet, path->PointAt(nearest)))
      nearest = along;
  }
  const double rejoin_at = std::min(nearest + kRejoinLead, last);
  LocalQuery query = NewQuery(id);
  query.target = path->PointAt(rejoin_at);
  return Take(id, query, rejoin_at);
}

bool Detours::GoHome(AgentId id) {
  LocalQuery query = NewQuery(id);
  query.target = crowd_.avoidance[id].home;
  if (!IsVacant(id, *query.target)) return false;
  query.penalty = [&](AgentId other) { return other != id ? kInfinity : 0; };
  return Take(id, query, std::nullopt);
}

Route Detours::FindOtherRoute(AgentId id) {
  const auto& [path, progress] = crowd_.roster.journey(id);
  const double end = NextDropOrLink(*path, progress);
  if (end <= progress) return {};
  LocalQuery query = NewQuery(id);
  query.target = path->PointAt(end);
  query.cap = FarCap();
  query.penalty = [&](AgentId other) {
    const AvoidanceState& theirs = crowd_.avoidance[other];
    if (theirs.still_ticks == 0 || Penalty(id, other) == 0) return 0.0;
    return std::max(theirs.cornered_until, theirs.wedged_until) > crowd_.now ? kInfinity
                                                                             : Penalty(id, other);
  };
  Route route = Search(query);
  if (route.empty()) return route;
  const Route rest = path->Between(end, kInfinity);
  route.insert(route.end(), rest.begin() + 1, rest.end());
  return route;
}

bool Detours::IsBarred(AgentId id) {
  const SweptPath& way = TraceWays({&id, 1}, kLongestSkip).front();
  const Disc& body = crowd_.reservations.body(id);
  bool barred = false;
  crowd_.reservations.ForEachNear(body.centre, way.length() + body.radius, [&](AgentId other) {
    barred = barred || (Penalty(id, other) == kInfinity &&
                        way.PassesWithin(Reservations::kGap, crowd_.reservations.body(other)));
  });
  return barred;
}

LocalQuery Detours::NewQuery(AgentId id) const {
  return {.profile = crowd_.roster[id].profile,
          .feet = crowd_.roster[id].body.feet,
          .penalty = [this, id](AgentId other) { return Penalty(id, other); },
          .cap = Cap()};
}

double Detours::Penalty(AgentId id, AgentId other) const {
  if (other == id || other == crowd_.QuarryOf(id)) return 0;
  return WillMakeRoom(other) ? kPushPenalty : kInfinity;
}

bool Detours::WillMakeRoom(AgentId id) const {
  return crowd_.HasPrecedence(id) || crowd_.avoidance[id].role == Role::kJoint ||
         crowd_.IsMovable(id);
}

const Route& Detours::Search(const LocalQuery& query) {
  const Route& route = search_.Run(query);
  Charge(search_.expansions());
  return route;
}

bool Detours::Take(AgentId id, const LocalQuery& query, std::optional<double> rejoin_at) {
  const Route& route = Search(query);
  if (route.empty()) return false;
  std::optional<Path> path = Path::Make(crowd_.map, query.profile, route, {}, crowd_.now, sweeper_);
  // The route has no length if the agent already stands in a suitable place.
  if (!path &&
      (query.target || Distance(query.feet.xy(), route.back().position.xy()) >= kTouchMargin))
    return false;
  AvoidanceState& own = crowd_.avoidance[id];
  own.detour = {std::move(path)};
  own.rejoin_at = rejoin_at;
  if (!crowd_.roster[id].travelling()) own.home = own.home.value_or(query.feet);
  return true;
}

std::span<const SweptPath> Detours::TraceWays(std::span<const AgentId> agents, double length) {
  ways_.resize(std::max(ways_.size(), agents.size()));
  for (size_t i = 0; i < agents.size(); ++i) crowd_.TraceWay(agents[i], length, ways_[i]);
  return std::span(ways_).first(agents.size());
}

bool Detours::IsHazardNear(AgentId id) {
  const auto& [path, progress] = crowd_.roster.journey(id);
  return CheckRemainder(crowd_.map, *path, progress, sweeper_, progress + kLongestSkip)
      .hazard.has_value();
}

double Detours::LastPlaceToRejoin(AgentId id) {
  const auto& [path, progress] = crowd_.roster.journey(id);
  const std::optional<Hazard> hazard = CheckRemainder(crowd_.map, *path, progress, sweeper_).hazard;
  return std::min({crowd_.roster[id].path.hold_at(), NextDropOrLink(*path, progress),
                   crowd_.Gate(id), hazard ? hazard->at - Guard::kLeastReach : kInfinity});
}

bool Detours::IsVacant(AgentId id, const Vec3& place) const {
  const Disc disc = Disc::Of(crowd_.roster.profile(id).body, place);
  bool vacant = true;
  crowd_.reservations.ForEachNear(disc.centre, disc.radius + LocalSearch::kGap, [&](AgentId other) {
    vacant = vacant && (Penalty(id, other) == 0 ||
                        !disc.IsWithin(LocalSearch::kGap, crowd_.reservations.body(other)));
  });
  return vacant;
}

}  // namespace foothold::nav
