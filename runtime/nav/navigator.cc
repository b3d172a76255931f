#include "foothold/nav/navigator.h"

#include <algorithm>
#include <utility>

#include "foothold/core/check.h"
#include "runtime/nav/following/guard.h"
#include "runtime/nav/traffic/traffic.h"

namespace foothold::nav {
namespace {

void ForgetLinks(Agent& agent) {
  agent.timed_out_links.clear();
  agent.link_penalties.clear();
}

}  // namespace

Navigator::Navigator(const NavMap& map, const CollisionWorld& world, const Settings& settings,
                     std::unique_ptr<Strategy> strategy, std::unique_ptr<Planner> planner)
    : map_(map),
      world_(world),
      settings_(settings),
      strategy_(map, std::move(strategy)),
      planner_(std::move(planner)),
      roster_(map),
      scheduler_(map, settings_.budget, *planner_, &operations_),
      rechecks_(map, operations_),
      failures_(map, world, roster_, operations_),
      acceptor_(map, world, settings_, roster_, scheduler_, operations_),
      pursuit_(map, settings_, roster_, scheduler_, acceptor_),
      follower_(map, world, settings_, roster_),
      sweeper_(operations_) {
  FOOTHOLD_CHECK(settings.tick_seconds > 0, "tick_seconds is positive");
  FOOTHOLD_CHECK(settings.checks_per_tick > 0, "checks_per_tick is positive");
  FOOTHOLD_CHECK(settings.wait_timeout_ticks > 0, "wait_timeout_ticks is positive");
  FOOTHOLD_CHECK(settings.local_expansions_per_tick > 0, "local_expansions_per_tick is positive");
  roster_.AddObserver(strategy_);
  roster_.AddObserver(rechecks_);
  if (settings_.solid_agents)
    traffic_ = std::make_unique<Traffic>(map, world, settings_, roster_, follower_, acceptor_);
}

Navigator::~Navigator() = default;

AgentId Navigator::AddAgent(ProfileId profile, const Vec3& feet, double heading_radians) {
  FOOTHOLD_CHECK(profile < map_.profiles().size(), "an agent's profile is one of the map's");
  scheduler_.AddAgent();
  rechecks_.AddAgent();
  const AgentId id =
      roster_.Add({.profile = profile,
                   .body = PlaceMover(world_, map_.profile(profile).body, feet, heading_radians)});
  if (traffic_) traffic_->OnAdded(id);
  return id;
}

void Navigator::SetGoal(AgentId id, const Vec3& goal) {
  if (roster_[id].intent != Intent::kGoal || roster_[id].goal != goal)
    NewOrder(id, Intent::kGoal, goal);
}

void Navigator::SetChase(AgentId id, AgentId quarry) {
  const Agent& agent = roster_[id];
  if (agent.intent == Intent::kChase && agent.quarry == quarry && !agent.arrived) return;
  NewOrder(id, Intent::kChase, roster_[quarry].origin());
  roster_[id].quarry = quarry;
}

void Navigator::SetProfile(AgentId id, ProfileId profile) {
  FOOTHOLD_CHECK(profile < map_.profiles().size(), "an agent's profile is one of the map's");
  Agent& agent = roster_[id];
  if (agent.profile == profile) return;
  CancelPath(id);
  ForgetLinks(agent);
  agent.profile = profile;
  ++agent.profile_version;
  if (traffic_) traffic_->OnNewProfile(id);
  if (agent.travelling()) scheduler_.Ask(id, next_tick(), /*danger=*/false);
}

void Navigator::Remove(AgentId id) {
  follower_.LeaveLink(id);
  CancelPath(id);
  roster_[id].intent = Intent::kGone;
  roster_[id].stride = {};
  if (traffic_) traffic_->OnRemoved(id);
}

void Navigator::SetSteered(AgentId id) {
  follower_.LeaveLink(id);
  NewOrder(id, Intent::kSteered, {});
}

void Navigator::Steer(AgentId id, Vec2 wanted_velocity, bool jump) {
  Agent& agent = roster_[id];
  FOOTHOLD_CHECK(agent.intent == Intent::kSteered, "only a steered agent is steered");
  const MoveResult result = traffic_ ? traffic_->Steer(id, wanted_velocity, jump)
                                     : Walk(world_, roster_.profile(id).body, wanted_velocity, jump,
                                            settings_.tick_seconds, agent.body);
  agent.stride = {};
  AddToStride(map_, result, agent);
}

void Navigator::Carry(AgentId id, const MoverState& body, const MoveResult& move,
                      const MoverSettings& shape) {
  Agent& agent = roster_[id];
  FOOTHOLD_CHECK(agent.intent == Intent::kSteered, "only a steered agent is carried");
  agent.body = body;
  agent.stride = {.radius = shape.radius, .height = shape.height};
  AddToStride(map_, move, agent);
  if (traffic_) traffic_->OnCarried(id);
}

void Navigator::NewOrder(AgentId id, Intent intent, const Vec3& goal) {
  Agent& agent = roster_[id];
  FOOTHOLD_CHECK(agent.intent != Intent::kGone, "a removed agent takes no orders");
  CancelPath(id);
  ForgetLinks(agent);
  agent.intent = intent;
  agent.goal = goal;
  ++agent.goal_generation;
  agent.goal_set_at = next_tick();
  agent.arrived = false;
  if (traffic_) traffic_->OnOrder(id, next_tick());
  if (agent.travelling()) scheduler_.Ask(id, next_tick(), /*danger=*/false);
}

void Navigator::CancelPath(AgentId id) {
  roster_.DropPath(id);
  scheduler_.Withdraw(id);
  scheduler_.Cancel(id);
  roster_[id].failure.reset();
  roster_[id].search_cap = 0;
  roster_[id].trail.clear();
}

void Navigator::Update(Tick now, std::span<const CellChange> changes) {
  Respond(Detect(now, changes));
  Plan();
  Move();
}

const Flags& Navigator::Detect(Tick now, std::span<const CellChange> changes) {
  FOOTHOLD_CHECK(now > now_, "ticks rise");
  now_ = now;
  roster_.ClearSnags();
  failures_.Hear(changes);
  return strategy_.Detect({now, changes, roster_.journeys()});
}

void Navigator::Respond(const Flags& flags) {
  using enum RecheckQueue::Request;
  rechecks_.SetStrategyCells(strategy().work().operations[Operation::kSweptCell]);
  for (const AgentId id : flags.improvable) rechecks_.Add(id, kImprovement);
  for (const AgentId id : flags.suspect) {
    if (settings_.response == Response::kReplan) {
      rechecks_.Add(id, kReplan);
    } else if (!roster_[id].path_broken) {
      rechecks_.Add(id, kRecheck);
    }
  }
  rechecks_.Run(roster_.journeys(), settings_.checks_per_tick);
  for (const RecheckQueue::Flag& flag : rechecks_.released()) {
    if (flag.request == kReplan) {
      RequestReplan(flag.agent, kInfinity, /*broken=*/false);
    } else {
      scheduler_.Ask(flag.agent, now_, /*danger=*/false);
    }
  }
  for (const auto& [id, hazard] : rechecks_.broken())
    RequestReplan(id, hazard.at - Guard::kLeastReach, /*broken=*/true);
  for (AgentId id = 0; id < roster_.size(); ++id) {
    if (roster_[id].hold_at < kInfinity) WatchStep(id);
  }
}

void Navigator::WatchStep(AgentId id) {
  const auto& [path, progress] = roster_.journey(id);
  if (roster_[id].hold_at <= progress) return;
  const double reach = Guard::Reach(roster_.profile(id), settings_.tick_seconds);
  const Verdict verdict = CheckRemainder(map_, *path, progress, sweeper_,
                                         std::min(progress + reach, roster_[id].hold_at));
  watched_cells_ += verdict.cells;
  if (verdict.hazard) RequestReplan(id, progress, /*broken=*/true);
}

void Navigator::RequestReplan(AgentId id, double safe_until, bool broken) {
  Agent& agent = roster_[id];
  const auto& [path, progress] = roster_.journey(id);
  const double segment_end = path->segments()[path->SegmentAt(progress)].end;
  agent.hold_at = std::min(
      {agent.hold_at, safe_until, settings_.waiting == Waiting::kStop ? progress : segment_end});
  agent.path_broken = agent.path_broken || broken;
  scheduler_.Ask(id, now_, /*danger=*/broken);
}

void Navigator::Plan() {
  for (AgentId id = 0; id < roster_.size(); ++id) {
    if (roster_[id].intent == Intent::kChase &&
        roster_[roster_[id].quarry].intent == Intent::kGone && !roster_[id].arrived)
      NewOrder(id, Intent::kRest, {});
    if (!roster_[id].travelling()) continue;
    std::erase_if(roster_[id].link_penalties, [&](const LinkPenalty& penalty) {
      return penalty.map_version != map_.version() && now_ >= penalty.retry_at;
    });
    if (roster_[id].intent == Intent::kChase) pursuit_.Update(id, now_);
    if (failures_.Reconsider(id)) scheduler_.Ask(id, now_, /*danger=*/false);
  }
  acceptor_.Run(now_);
}

void Navigator::Move() {
  follower_.set_now(now_);
  if (!traffic_) return MoveGhosts();
  traffic_->Move(now_);
  for (AgentId id = 0; id < roster_.size(); ++id) {
    if (roster_[id].self_driven()) HandleStepResult(id, traffic_->outcome(id));
  }
}

void Navigator::MoveGhosts() {
  // Whoever has waited longest for a link asks for it first.
  order_.clear();
  for (AgentId id = 0; id < roster_.size(); ++id) {
    if (roster_[id].queued_ticks > 0) order_.push_back(id);
  }
  std::ranges::sort(order_, {},
                    [&](AgentId id) { return std::pair(-roster_[id].queued_ticks, id); });
  for (AgentId id = 0; id < roster_.size(); ++id) {
    if (roster_[id].queued_ticks == 0 && roster_[id].self_driven()) order_.push_back(id);
  }
  for (const AgentId id : order_) HandleStepResult(id, follower_.Advance(id));
}

void Navigator::HandleStepResult(AgentId id, Follower::Outcome outcome) {
  using enum Follower::Outcome;
  if (outcome == kGuardStop || (outcome == kBarred && settings_.guard)) ++guard_stops_;
  const bool must_replan = outcome == kBumped || outcome == kBarred;
  if (outcome == kGuardStop || must_replan) roster_.ReportStop(id);
  if (outcome == kCrossed) ++link_counts_.crossed;
  if (outcome == kFailed) ++link_counts_.failed;

  if (roster_[id].travelling() && roster_.IsAtGoal(id)) {
    CancelPath(id);
    roster_[id].arrived = true;
  } else if (must_replan || outcome == kSnagged ||
             (outcome == kGuardStop && settings_.guard_policy == GuardPolicy::kStopAndReplan)) {
    RequestReplan(id, roster_.journey(id).progress, /*broken=*/true);
  } else if (outcome == kOffPath || outcome == kPathUsedUp) {
    roster_.DropPath(id);
    if (!scheduler_.searching(id)) scheduler_.Ask(id, now_, /*danger=*/outcome == kOffPath);
  } else if (outcome == kFailed || outcome == kFalling) {
    CancelPath(id);
    if (!roster_[id].transit) scheduler_.Ask(id, now_, /*danger=*/true);
  } else if (outcome == kQueued) {
    WaitForLink(id);
  }
}

void Navigator::WaitForLink(AgentId id) {
  ++link_counts_.waiting_ticks;
  Agent& agent = roster_[id];
  if (++agent.queued_ticks % settings_.wait_timeout_ticks != 0) return;
  ++link_counts_.timeouts;
  const auto& [path, progress] = roster_.journey(id);
  const Path::Segment* link = path ? path->NextLink(progress) : nullptr;
  const std::optional<Location> start =
      link != nullptr ? map_.Locate(agent.profile, link->leg.from) : std::nullopt;
  if (start && std::ranges::count(agent.timed_out_links, *start) == 0)
    agent.timed_out_links.push_back(*start);
  agent.avoids_timed_out_links = true;
  scheduler_.Ask(id, now_, /*danger=*/false);
}

OperationCounts Navigator::operations() const {
  OperationCounts all = operations_;
  return all += strategy().work().operations;
}

TrafficCounts Navigator::traffic_counts() const {
  return traffic_ ? traffic_->counts() : TrafficCounts{};
}

void Navigator::HashParts(const HasherFor& part) const {
  roster_.Hash(part("agents"));
  scheduler_.Hash(part("scheduler"));
  rechecks_.Hash(part("rechecks"));
  if (traffic_) traffic_->Hash(part("traffic"));
}

void Navigator::Persist(Archive& archive) {
  archive.Field("now", now_)
      .Field("guard_stops", guard_stops_)
      .Field("watched_cells", watched_cells_)
      .Field("link_counts", link_counts_)
      .Field("roster", roster_);
  if (!archive.ok()) return;
  follower_.set_now(now_);
  planner_->Persist(archive, map_);
  archive.Field("scheduler", scheduler_).Field("dispatcher", acceptor_);
  if (traffic_) archive.Field("traffic", *traffic_);
  rechecks_.Persist(archive, roster_.journeys());
  strategy_.Persist(archive, roster_.journeys());
  // The counts come last, because restoring runs the searches that were in flight again.
  archive.Field("failures", failures_).Field("operations", operations_);
}

}  // namespace foothold::nav
