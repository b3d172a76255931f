#include "sim/engine/scoring/trip_scorer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/nav/smoothing/smoother.h"

namespace foothold::sim {
namespace {

using nav::Agent;
using nav::AgentId;

bool HasTrip(const Agent& agent) { return agent.intent == nav::Intent::kGoal && !agent.arrived; }
bool IsOnLink(const Agent& agent) { return agent.link.crossing(); }

}  // namespace

TripScorer::TripScorer(Task task, const nav::Roster& roster)
    : task_(std::move(task)), roster_(roster), first_routers_(task_.first_map, task_.world) {
  for (AgentId id = 0; id < roster.size(); ++id)
    tracks_.push_back({.feet = roster[id].body.feet, .footing = roster[id].body.feet});
}

void TripScorer::BeginTick(Tick now) {
  PresentRouters present(task_);
  const bool warmup_ends = !warmed_up_ && now >= task_.warmup_ticks;
  for (AgentId id = 0; id < roster_.size(); ++id) {
    const Agent& agent = roster_[id];
    std::optional<Trip>& trip = tracks_[id].trip;
    if (trip && (!HasTrip(agent) || agent.goal_generation != trip->goal_generation ||
                 agent.profile_version != trip->profile_version)) {
      if (warmed_up_) Credit(*trip, ShareMadeGood(id, present), totals_);
      trip.reset();
    }
    if (trip && warmup_ends) {
      trip->warmup_share = ShareMadeGood(id, present);
      trip->unsafe = false;
    }
    if (!trip && HasTrip(agent)) {
      trip = NewTrip(agent, tracks_[id]);
      tracks_[id].last_goal.reset();
      if (warmed_up_) totals_.time_spent += SecondsSavedAtStart(*trip, tracks_[id].footing);
    }
  }
  warmed_up_ = warmed_up_ || warmup_ends;
}

TripScorer::Trip TripScorer::NewTrip(const Agent& agent, const Track& track) {
  Vec3 start = IsOnLink(agent) ? agent.link.transit()->end : track.footing;
  // Contenders stop at slightly different places near one goal, and must get the same next trip.
  const double half_height = task_.map.profile(agent.profile).body.height / 2;
  if (track.last_goal && Distance(start.xy(), track.last_goal->xy()) <= nav::kArrivalRadius &&
      std::abs(start.z - track.last_goal->z) < half_height)
    start = *track.last_goal;
  return {.start = start,
          .goal = agent.goal,
          .profile = agent.profile,
          .goal_generation = agent.goal_generation,
          .profile_version = agent.profile_version,
          .first_cost = first_routers_.For(agent.profile).Cost(start, agent.goal)};
}

double TripScorer::SecondsSavedAtGoal(const Trip& trip, const Vec3& feet) const {
  const double beyond_plain = nav::TerrainCost(task_.first_map, feet.xy(), trip.goal.xy()) -
                              Distance(feet.xy(), trip.goal.xy());
  return std::max(0.0, beyond_plain) / task_.map.profile(trip.profile).speed;
}

double TripScorer::SecondsSavedAtStart(const Trip& trip, const Vec3& feet) {
  const nav::NavMap& map = task_.first_map;
  const nav::Cell cell = map.grid().CellAt(trip.start.xy());
  if (!trip.first_cost || Distance(feet.xy(), trip.start.xy()) > nav::kArrivalRadius ||
      feet == trip.start || !map.grid().Contains(cell) || map.cost(cell) <= 1)
    return 0;
  const std::optional<double> cost = first_routers_.For(trip.profile).Cost(feet, trip.goal);
  return (*trip.first_cost - cost.value_or(*trip.first_cost)) / map.profile(trip.profile).speed;
}

void TripScorer::EndTick(const ContactAudit& contacts) {
  for (AgentId id = 0; id < roster_.size(); ++id) {
    const Agent& agent = roster_[id];
    Track& track = tracks_[id];
    if (track.trip) {
      const double seconds = TimeSpent(agent, track);
      if (warmed_up_) totals_.time_spent += seconds;
      track.trip->unsafe = track.trip->unsafe || contacts.IsInContact(id);
    }
    if (track.trip && agent.arrived) {
      if (warmed_up_) {
        Credit(*track.trip, 1, totals_);
        totals_.time_spent += SecondsSavedAtGoal(*track.trip, agent.body.feet);
      }
      track.last_goal = track.trip->goal;
      track.trip.reset();
    }
    track.feet = agent.body.feet;
    track.on_link = IsOnLink(agent);
    if (agent.body.grounded && !track.on_link) track.footing = agent.body.feet;
  }
}

double TripScorer::TimeSpent(const Agent& agent, Track& track) const {
  constexpr double kLeastStep = 1e-4;  // A shorter one has no clear direction.
  const nav::Profile& profile = task_.map.profile(track.trip->profile);
  double cost = 0;
  Vec2 step = agent.stride.distance > kLeastStep ? (agent.body.feet - track.feet).xy() : Vec2{};
  double seconds = task_.tick_seconds;
  if (IsOnLink(agent) || track.on_link) {
    step =
        IsOnLink(agent) ? (agent.link.transit()->end - agent.link.transit()->start).xy() : Vec2{};
    seconds *= task_.link_cost_factors[track.trip->profile];
  } else {
    // A step at less than full speed counts as walking for part of the tick, and then standing.
    cost = agent.stride.cost + profile.slope_cost * agent.stride.climb;
    seconds = std::max(0.0, seconds - agent.stride.distance / profile.speed);
    const nav::Cell cell = task_.map.grid().CellAt(agent.body.feet.xy());
    if (task_.map.grid().Contains(cell)) seconds *= std::min(1.0, task_.map.cost(cell));
  }
  if (profile.turn_cost > 0 && step != Vec2{}) {
    const Vec2 before = std::exchange(track.trip->heading, step);
    if (before != Vec2{}) cost += profile.turn_cost * nav::TurnAngle(before, step);
  }
  return seconds + cost / profile.speed;
}

double TripScorer::ReferenceSeconds(const Trip& trip) const {
  const double speed = task_.map.profile(trip.profile).speed;
  if (trip.first_cost) return *trip.first_cost / speed;
  const double across = nav::TerrainCost(task_.first_map, trip.start.xy(), trip.goal.xy());
  return Length(Vec2{across, trip.goal.z - trip.start.z}) / speed;
}

double TripScorer::ShareMadeGood(AgentId id, PresentRouters& present) const {
  std::optional<double> share;
  if (task_.map.version() != task_.first_map.version()) share = ShareOn(id, present.shared);
  if (!share) share = ShareOf(id, tracks_[id].trip->first_cost, first_routers_);
  // A contender with another profile may stand where the scenario's own has no route.
  if (!share && &task_.own_map != &task_.map) share = ShareOn(id, present.own);
  return share.value_or(0);
}

std::optional<double> TripScorer::ShareOn(AgentId id, Routers& routers) const {
  const Trip& trip = *tracks_[id].trip;
  return ShareOf(id, routers.For(trip.profile).Cost(trip.start, trip.goal), routers);
}

std::optional<double> TripScorer::ShareOf(AgentId id, std::optional<double> whole,
                                          Routers& routers) const {
  if (!whole) return std::nullopt;
  const std::optional<double> left = CostLeft(id, routers.For(tracks_[id].trip->profile));
  if (!left) return std::nullopt;
  return *left < *whole ? 1 - *left / *whole : 0;
}

std::optional<double> TripScorer::CostLeft(AgentId id, ReferenceRouter& router) const {
  const Agent& agent = roster_[id];
  const Trip& trip = *tracks_[id].trip;
  if (!IsOnLink(agent)) return router.Cost(tracks_[id].footing, trip.goal);
  // No route begins within a link, so the cost is interpolated between the link's ends.
  const nav::Transit& link = *agent.link.transit();
  const std::optional<double> before = router.Cost(link.start, trip.goal);
  const std::optional<double> after = router.Cost(link.end, trip.goal);
  if (!before || !after) return after;
  const double behind = Distance(link.start, agent.body.feet);
  const double ahead = Distance(agent.body.feet, link.end);
  return behind > 0 ? (*before * ahead + *after * behind) / (behind + ahead) : *before;
}

void TripScorer::Credit(const Trip& trip, double share, TripTotals& totals) const {
  const double progress = ReferenceSeconds(trip) * std::max(0.0, share - trip.warmup_share);
  totals.progress += progress;
  if (!trip.unsafe) totals.safe_progress += progress;
}

TripTotals TripScorer::Totals() const {
  TripTotals totals = totals_;
  PresentRouters present(task_);
  for (AgentId id = 0; warmed_up_ && id < roster_.size(); ++id) {
    if (tracks_[id].trip) Credit(*tracks_[id].trip, ShareMadeGood(id, present), totals);
  }
  return totals;
}

void TripTotals::Persist(Archive& archive) {
  archive.Field("progress", progress).Field("safe_progress", safe_progress);
  archive.Field("time_spent", time_spent);
}

void TripScorer::Trip::Persist(Archive& archive) {
  archive.Field("start", start).Field("goal", goal).Field("profile", profile);
  archive.Field("goal_generation", goal_generation).Field("profile_version", profile_version);
  archive.Field("first_cost", first_cost).Field("warmup_share", warmup_share);
  archive.Field("unsafe", unsafe).Field("heading", heading);
}

void TripScorer::Track::Persist(Archive& archive) {
  archive.Field("trip", trip).Field("feet", feet).Field("footing", footing);
  archive.Field("on_link", on_link).Field("last_goal", last_goal);
}

void TripScorer::Persist(Archive& archive) {
  archive.Each("tracks", tracks_).Field("totals", totals_).Field("warmed_up", warmed_up_);
  const auto is_finite = [](const Vec3& place) { return std::isfinite(Length(place)); };
  for (const Track& track : tracks_) {
    const Trip trip = track.trip.value_or(Trip{});
    archive.Require(trip.profile < task_.map.profiles().size(), "a trip's profile does not exist");
    archive.Require(is_finite(trip.start) && is_finite(trip.goal) && is_finite(track.feet) &&
                        is_finite(track.footing) && is_finite(track.last_goal.value_or(Vec3{})),
                    "a place on a trip is not finite");
  }
}

}  // namespace foothold::sim
