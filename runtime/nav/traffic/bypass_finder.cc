#include "runtime/nav/traffic/bypass_finder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/nav/scheduling/catching.h"

namespace foothold::nav {
namespace {

constexpr int64_t kMostBypassExpansions = 200000;
// In metres: the cost of a move into an agent that will have to make room.
constexpr double kMeetingCost = 2;

}  // namespace

void BypassFinder::Run() {
  for (const AgentId id : crowd_.roster.ids()) {
    if (attempt_) break;
    if (std::exchange(crowd_.avoidance[id].headway.needs_bypass, false)) Begin(id);
  }
  if (!attempt_) return;
  if (IsCurrent()) {
    const Path& path = *crowd_.roster.journey(attempt_->agent).path;
    if (!search_) search_ = std::make_unique<Search>(crowd_.map, *attempt_, path);
    LocalSearch& search = search_->search;
    const bool ended = search.RunUntil(attempt_->expansions + detours_.SpareBudget());
    detours_.Charge(std::max<int64_t>(0, search.expansions() - attempt_->expansions));
    attempt_->expansions = search.expansions();
    if (!ended) return;
    if (!search.route().empty()) Deliver(search.route());
  }
  search_.reset();
  attempt_.reset();
}

void BypassFinder::Begin(AgentId id) {
  const Roster& roster = crowd_.roster;
  const std::optional<Path>& path = roster.journey(id).path;
  if (!path || roster[id].intent == Intent::kGivenPath) return;
  const Path::Segment& last = path->segments().back();
  attempt_ = {.agent = id,
              .request = path->stamp().request,
              .map_version = crowd_.map.version(),
              .feet = roster[id].body.feet,
              .along = last.leg.travel == Travel::kApproach ? last.begin : last.end};
  if (crowd_.QuarryOf(id) != id && roster.Holds(roster[id].quarry)) {
    for (const auto& [node, end] : CatchingPlaces(crowd_.map, world_, roster, id, SIZE_MAX,
                                                  crowd_.sweeper, [](Location) { return true; }))
      attempt_->catches.push_back({node, end});
  }
  const bool barred = detours_.IsBarred(id);
  for (const AgentId other : roster.ids()) {
    if (other == id || crowd_.avoidance[other].still_ticks == 0) continue;
    attempt_->others.push_back(
        {crowd_.reservations.body(other), barred && detours_.WillMakeRoom(other)});
  }
}

bool BypassFinder::IsCurrent() const {
  const AgentId id = attempt_->agent;
  const std::optional<Path>& path = crowd_.roster.journey(id).path;
  return attempt_->map_version == crowd_.map.version() && crowd_.avoidance[id].headway.jammed &&
         path && path->stamp().request == attempt_->request;
}

BypassFinder::Search::Search(const NavMap& map, const Attempt& attempt, const Path& path)
    : query{.profile = path.profile(),
            .feet = attempt.feet,
            .penalty =
                [&](AgentId other) {
                  return attempt.others[other].movable ? kMeetingCost : kInfinity;
                },
            .cap = kMostBypassExpansions,
            .any_travel = true},
      search(map, others) {
  for (AgentId other = 0; other < attempt.others.size(); ++other) {
    others.AddAgent();
    others.MoveBody(other, attempt.others[other].body);
  }
  if (attempt.catches.empty()) query.target = path.PointAt(attempt.along);
  query.suits = [&map, &attempt, profile = query.profile](Location at) {
    const auto found = std::ranges::find(attempt.catches, at, &Catch::node);
    if (found == attempt.catches.end()) return false;
    const SweptLeg last(map.profile(profile).body, {map.StandingPoint(profile, at), found->place});
    return std::ranges::all_of(attempt.others, [&](const Standing& other) {
      return other.movable || last.DistanceTo(other.body, LocalSearch::kGap) == kInfinity;
    });
  };
  search.Begin(query);
}

void BypassFinder::Deliver(Route route) {
  const AgentId id = attempt_->agent;
  if (!crowd_.IsMovable(id)) return;
  if (attempt_->catches.empty()) {
    const Route rest = crowd_.roster.journey(id).path->Between(attempt_->along, kInfinity);
    route.insert(route.end(), rest.begin() + 1, rest.end());
  } else {
    route.push_back(
        {std::ranges::find(attempt_->catches, search_->search.end(), &Catch::node)->place});
  }
  route.front().position = crowd_.roster[id].body.feet;
  acceptor_.Reroute(id, route, crowd_.now);
  // The agent has a way again, and makes headway on it from the start.
  if (!IsCurrent()) {
    crowd_.avoidance[id].Resume();
    Headway& headway = crowd_.avoidance[id].headway;
    headway = {.version = headway.version};
  }
}

void BypassFinder::Attempt::Persist(Archive& archive) {
  archive.Field("agent", agent).Field("request", request).Field("map_version", map_version);
  archive.Field("feet", feet).Field("along", along).Field("catches", catches);
  archive.Field("others", others).Field("expansions", expansions);
}

void BypassFinder::Persist(Archive& archive) {
  if (archive.restoring()) search_.reset();
  archive.Field("bypass", attempt_);
  if (!archive.restoring() || !attempt_) return;
  constexpr double kFarthest = 1e12;
  constexpr double kWidest = 1000;
  const auto is_near = [](const Vec3& point) { return Length(point) < kFarthest; };
  const auto is_sound = [&](const Standing& other) {
    return is_near(WithZ(other.body.centre, 0)) && other.body.radius > 0 &&
           other.body.radius < kWidest;
  };
  archive.Require(attempt_->agent < crowd_.roster.size() && is_near(attempt_->feet) &&
                      std::isfinite(attempt_->along) && attempt_->expansions >= 0 &&
                      attempt_->expansions <= kMostBypassExpansions &&
                      std::ranges::all_of(attempt_->catches, is_near, &Catch::place) &&
                      std::ranges::all_of(attempt_->others, is_sound),
                  "a search for a bypass is for agents or places that do not exist");
}

}  // namespace foothold::nav
