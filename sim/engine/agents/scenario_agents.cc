#include "sim/engine/agents/scenario_agents.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "foothold/core/math.h"
#include "scenarios/schema/limits.h"
#include "sim/engine/agents/climbers.h"
#include "sim/oracle/contact_audit.h"

namespace foothold::sim {
namespace {

using nav::AgentId;
using scenarios::kMostAgents;

std::string Describe(const Vec3& point) {
  return std::format("({}, {}, {})", point.x, point.y, point.z);
}

std::string OutsideGrid(const nav::Grid& grid, const Vec3& point) {
  const Rect area = grid.Area(grid.all());
  return std::format("{} is outside the grid, which covers x {:g} to {:g} and y {:g} to {:g}",
                     Describe(point), area.min.x, area.max.x, area.min.y, area.max.y);
}

// In words, for a message.
std::string WhatHolds(const PhysicsWorld& physics, const Contact& contact, const Capsule& body) {
  if (const std::optional<size_t> named = physics.FindBody(physics.NameOf(contact.body)))
    return "'" + physics.body(*named).name + "'";
  const double ground = physics.collision().ground_height();
  return body.feet.z < ground - ContactAudit::kTolerance ? "the ground" : "a wall";
}

std::vector<const v1::Script::Step*> InOrder(const v1::Script& script) {
  std::vector<const v1::Script::Step*> steps(script.steps().pointer_begin(),
                                             script.steps().pointer_end());
  std::ranges::stable_sort(steps, {}, &v1::Script::Step::tick);
  return steps;
}

}  // namespace

Status ScenarioAgents::Bind() {
  const v1::Scenario& spec = scenario_.spec;
  double widest = 0;
  for (const nav::Profile& profile : world_.task_map().profiles())
    widest = std::max(widest, profile.footprint());
  TakenPlaces taken = {OccupiedSpace(widest), OccupiedSpace(widest)};
  for (int i = 0; i < spec.agents_size(); ++i) FOOTHOLD_RETURN_IF_ERROR(BindAgent(i, taken));
  for (int i = 0; i < spec.agents_size(); ++i) {
    if (spec.agents(i).has_chase())
      Expect(navigation_.Chase(roster_[i].handle, roster_[IdOf(spec.agents(i).chase())].handle));
  }
  for (int i = 0; i < spec.events_size(); ++i) {
    if (!spec.events(i).has_set_goal()) continue;
    const v1::Event::SetGoal& order = spec.events(i).set_goal();
    FOOTHOLD_RETURN_IF_ERROR(
        CheckGoal(ToVec3(order.goal()), std::format("events[{}].set_goal.goal", i)));
    places_.push_back({ToVec3(order.goal()), roster_[IdOf(order.agent())].profile});
  }
  for (int i = 0; i < spec.crowds_size(); ++i) FOOTHOLD_RETURN_IF_ERROR(BindCrowd(i, taken));
  return {};
}

AgentId ScenarioAgents::Add(nav::ProfileId profile, const Vec3& feet, double heading_radians) {
  const AgentId id = navigation_.AddAgent({profile, feet, heading_radians})->slot;
  FOOTHOLD_CHECK(id == records_.size(), "agents' ids follow the order of adding");
  return id;
}

Status ScenarioAgents::BindAgent(int index, TakenPlaces& taken) {
  const v1::Agent& spec = scenario_.spec.agents(index);
  const nav::ProfileId profile = world_.profiles().IdOf(spec.profile());
  const Vec3 start = ToVec3(spec.start());
  const AgentId id = Add(profile, start, Radians(spec.heading_degrees()));
  FOOTHOLD_ASSIGN_OR_RETURN(Capsule body, CheckStart(index, id, taken.starts));
  taken.starts.Take(body);

  ids_.emplace(spec.name(), id);
  records_.push_back(
      {.name = spec.name(), .script = InOrder(spec.script()), .start = TaskBodyOf(id, start).feet});
  places_.push_back({start, profile});
  if (spec.has_script()) Expect(navigation_.SetSteered(roster_[id].handle));
  if (spec.has_chase()) records_.back().trip_since = 0;
  if (!spec.has_goal()) return {};
  body.feet = ToVec3(spec.goal());
  FOOTHOLD_RETURN_IF_ERROR(CheckGoal(body.feet, std::format("agents[{}].goal", index)));
  taken.goals.Take(body);
  places_.push_back({body.feet, profile});
  SetGoal(id, body.feet, 0);
  return {};
}

Result<Capsule> ScenarioAgents::CheckStart(int index, AgentId id,
                                           const OccupiedSpace& starts) const {
  const v1::Agent& spec = scenario_.spec.agents(index);
  const Vec3 start = ToVec3(spec.start());
  const auto refuse = [&](const std::string& cause) {
    return BindingError(scenario_, std::format("agents[{}].start", index), cause);
  };
  const nav::Grid& grid = world_.map().grid();
  if ((spec.has_goal() || spec.has_chase()) && !grid.Contains(grid.CellAt(start.xy())))
    return refuse(OutsideGrid(grid, start));

  // Being placed may rest it on a slope or a step, but must not hide that it was in something.
  const MoverSettings& settings = roster_.profile(id).body;
  const auto at_start = [&](Capsule placed, double step_height) {
    const bool settled = std::abs(placed.feet.z - start.z) <= step_height;
    placed.feet = WithZ(start.xy(), settled ? placed.feet.z : start.z);
    return placed;
  };
  Capsule body = at_start(CapsuleOf(roster_, id), settings.step_height);
  const std::optional<Contact> contact = world_.collision().DeepestOverlap(body, settings.filter);
  if (contact && contact->depth > ContactAudit::kTolerance) {
    return refuse(std::format("at {}, a body of radius {} is {:.3g} m inside {}", Describe(start),
                              body.radius, contact->depth,
                              WhatHolds(world_.physics(), *contact, body)));
  }
  // The places that are left for crowds must not depend on the contender.
  body = at_start(TaskBodyOf(id, start),
                  world_.task_map().profile(roster_[id].profile).body.step_height);
  if (!scenario_.spec.navigation().ghost_agents() && !starts.IsFree(body)) {
    return refuse(Describe(start) +
                  " overlaps an earlier agent's start; move it, or set navigation.ghost_agents");
  }
  return body;
}

Capsule ScenarioAgents::TaskBodyOf(AgentId id, const Vec3& point) const {
  if (!world_.contender_changes_profiles()) return CapsuleOf(roster_, id);
  const MoverSettings& body = world_.task_map().profile(roster_[id].profile).body;
  return {PlaceMover(world_.collision(), body, point, 0).feet, body.radius, body.height};
}

Status ScenarioAgents::CheckGoal(const Vec3& goal, std::string_view field) const {
  const nav::Grid& grid = world_.map().grid();
  if (!grid.Contains(grid.CellAt(goal.xy())))
    return BindingError(scenario_, field, OutsideGrid(grid, goal));
  if (world_.IsInWall(goal))
    return BindingError(scenario_, field, Describe(goal) + " is inside a wall");
  return {};
}

Status ScenarioAgents::BindCrowd(int index, TakenPlaces& taken) {
  const std::string field = std::format("crowds[{}]", index);
  FOOTHOLD_ASSIGN_OR_RETURN(const size_t count, SizeOfCrowd(scenario_, index, world_));
  if (records_.size() + count > kMostAgents) {
    return BindingError(
        scenario_, field,
        std::format("its {} agents are past the limit of {} in a run", count, kMostAgents));
  }
  FOOTHOLD_ASSIGN_OR_RETURN(Crowd crowd, DrawCrowd(scenario_, index, world_, seed_, taken));
  for (size_t member = 0; member < crowd.size(); ++member) {
    const AgentId id = Add(crowd.profile, crowd.places[member]);
    records_.push_back({.name = std::format("crowd{}_{}", index, member),
                        .crowd = crowds_.size(),
                        .start = TaskBodyOf(id, crowd.places[member]).feet,
                        .place = crowd.first_goal[member]});
    if (ids_.contains(records_.back().name)) {
      return BindingError(
          scenario_, field,
          "one of its agents is called '" + records_.back().name + "'; rename the other");
    }
    SetGoal(id, crowd.places[crowd.first_goal[member]], 0);
  }
  for (const Vec3& place : crowd.places) places_.push_back({place, crowd.profile});
  crowds_.push_back(std::move(crowd));
  return {};
}

std::vector<Trip> ScenarioAgents::SampleTrips(size_t count) const {
  std::vector<Trip> trips;
  // Spread over the agents, so that every crowd has its share.
  const size_t stride = std::max<size_t>(1, records_.size() / count);
  for (size_t id = 0; id < records_.size(); id += stride) {
    const nav::Agent& agent = roster_[id];
    if (!agent.travelling()) continue;
    trips.push_back({records_[id].start, agent.goal, agent.profile});
    const Record& record = records_[id];
    if (!record.crowd || crowds_[*record.crowd].on_arrival != v1::Crowd::NEW_GOAL) continue;
    const Crowd& crowd = crowds_[*record.crowd];
    for (size_t trip = 1, at = record.place; trip < count / records_.size(); ++trip) {
      const size_t next = crowd.NextGoal(seed_, id, trip, at);
      trips.push_back({crowd.places[std::exchange(at, next)], crowd.places[next], agent.profile});
    }
  }
  return trips;
}

void ScenarioAgents::SetGoal(AgentId id, const Vec3& goal, Tick now) {
  if (roster_[id].intent == nav::Intent::kSteered) climbers_.Interrupt(id, now);
  Expect(navigation_.GoTo(roster_[id].handle, goal));
  Record& record = records_[id];
  if (!roster_[id].travelling()) return;
  record.arrived = false;
  // A goal that is changed on the way makes no new trip.
  record.trip_since = record.trip_since.value_or(now);
}

void ScenarioAgents::SetProfile(AgentId id, nav::ProfileId profile, Tick now) {
  const nav::Agent& agent = roster_[id];
  if (agent.intent == nav::Intent::kSteered && agent.profile != profile)
    climbers_.Interrupt(id, now);
  Expect(navigation_.SetProfile(agent.handle, profile));
}

void ScenarioAgents::PlayScripts(Tick now) {
  for (int id = 0; id < scenario_.spec.agents_size(); ++id) {
    if (roster_[id].intent != nav::Intent::kSteered) continue;
    Record& record = records_[id];
    bool jump = false;
    for (; record.next_step < record.script.size(); ++record.next_step) {
      const v1::Script::Step& step = *record.script[record.next_step];
      if (step.tick() > now) break;
      if (step.has_walk()) {
        record.wanted_velocity = ToVec3(step.walk()).xy();
      } else {
        climbers_.Play(id, step, record.wanted_velocity, now);
      }
      jump = jump || step.press() == v1::Script::JUMP;
    }
    if (!climbers_.Steer(id, record.wanted_velocity, now))
      Expect(navigation_.Steer(roster_[id].handle, record.wanted_velocity, jump));
  }
}

void ScenarioAgents::EndTick(Tick now) {
  for (AgentId id = 0; id < roster_.size(); ++id) {
    const nav::Agent& agent = roster_[id];
    Record& record = records_[id];
    record.distance += agent.stride.distance;
    record.cost += agent.stride.cost;
    pushed_distance_ += agent.stride.pushed;
    if (!record.trip_since) continue;
    scored_travel_ticks_ += is_scored(now) ? 1 : 0;
    if (agent.arrived) {
      Arrive(id, now);
      continue;
    }
    waiting_ticks_ += agent.stride.distance < nav::kTouchMargin && !agent.on_link() ? 1 : 0;
    if (agent.intent == nav::Intent::kChase) {
      ++chase_ticks_;
      total_chase_error_ += Distance(agent.goal, roster_[agent.quarry.slot].body.feet);
    }
  }
}

void ScenarioAgents::Arrive(AgentId id, Tick now) {
  Record& record = records_[id];
  finished_trip_ticks_ += now + 1 - *std::exchange(record.trip_since, std::nullopt);
  scored_trips_ += is_scored(now) ? 1 : 0;
  ++record.trips;
  if (record.crowd) {
    const Crowd& crowd = crowds_[*record.crowd];
    if (crowd.on_arrival == v1::Crowd::LEAVE) Expect(navigation_.RemoveAgent(roster_[id].handle));
    if (crowd.on_arrival == v1::Crowd::NEW_GOAL) {
      record.place = crowd.NextGoal(seed_, id, record.trips, record.place);
      SetGoal(id, crowd.places[record.place], now + 1);
    }
  }
  record.arrived = true;
}

bool ScenarioAgents::all_arrived() const {
  return std::ranges::all_of(
      records_, [](const Record& record) { return record.arrived && !record.trip_since; });
}

void ScenarioAgents::Report(Tick ticks, reports::RunResult& result) const {
  int64_t arrived = 0;
  int64_t with_goal = 0;
  int64_t trips = 0;
  int64_t unfinished = 0;
  int64_t stranded = 0;
  int64_t jammed = 0;
  int64_t trip_ticks = finished_trip_ticks_;
  double distance = 0;
  double cost = 0;
  for (AgentId id = 0; id < records_.size(); ++id) {
    const Record& record = records_[id];
    result.agents[record.name] = {record.arrived, roster_[id].body.feet, record.distance,
                                  record.cost};
    climbers_.Report(id, result.agents[record.name]);
    if (navigation_.navigator().IsJammed(id)) {
      result.agents[record.name].jammed = true;
      ++jammed;
    }
    arrived += record.arrived ? 1 : 0;
    with_goal += record.arrived || record.trip_since ? 1 : 0;
    trips += static_cast<int64_t>(record.trips);
    unfinished += record.trip_since ? 1 : 0;
    if (const nav::Failure* failure = roster_[id].path.failure()) {
      constexpr auto kReasons = std::to_array({"no_way", "start", "goal"});
      result.agents[record.name].no_path = kReasons.at(static_cast<size_t>(failure->reason));
      ++stranded;
    }
    if (world_.physics().IsOutOfWorld(roster_[id].body.feet))
      result.agents[record.name].no_path = "fell";
    trip_ticks += ticks - record.trip_since.value_or(ticks);
    distance += record.distance;
    cost += record.cost;
  }
  reports::MetricValues& metrics = result.metrics;
  metrics.Set("agents", records_.size());
  metrics.Set("arrived", arrived);
  metrics.SetRatio("arrival_rate", arrived, with_goal);
  metrics.Set("trips", trips);
  metrics.SetRatio("trips_per_agent_minute",
                   static_cast<double>(scored_trips_) * 60 * scenario_.spec.tick_rate_hz(),
                   scored_travel_ticks_);
  metrics.SetRatio("mean_ticks_to_arrive", trip_ticks, trips + unfinished);
  metrics.Set("unfinished_trips", unfinished);
  metrics.Set("stranded", stranded);
  metrics.Set("jammed", jammed);
  metrics.Set("pushed_distance", pushed_distance_);
  metrics.Set("distance", distance);
  metrics.Set("cost", cost);
  metrics.Set("waiting_ticks", waiting_ticks_);
  metrics.SetRatio("mean_chase_error", total_chase_error_, chase_ticks_);
}

void ScenarioAgents::Record::Persist(Archive& archive) {
  archive.Field("next_step", next_step)
      .Field("wanted_velocity", wanted_velocity)
      .Field("place", place);
  archive.Field("trip_since", trip_since).Field("arrived", arrived).Field("trips", trips);
  archive.Unhashed("distance", distance).Unhashed("cost", cost);
}

void ScenarioAgents::Persist(Archive& archive) {
  archive.Each("records", records_);
  if (archive.hashing()) return;  // The rest are statistics.
  archive.Field("finished_trip_ticks", finished_trip_ticks_);
  archive.Field("scored_trips", scored_trips_).Field("scored_travel_ticks", scored_travel_ticks_);
  archive.Field("waiting_ticks", waiting_ticks_).Field("chase_ticks", chase_ticks_);
  archive.Field("total_chase_error", total_chase_error_).Field("pushed_distance", pushed_distance_);
  for (const Record& record : records_) {
    archive.Require(!record.crowd || record.place < crowds_[*record.crowd].places.size(),
                    "an agent's goal is not one of its crowd's places");
  }
}

}  // namespace foothold::sim
