#include "foothold/nav/navigator.h"

#include <algorithm>
#include <utility>

#include "foothold/core/check.h"
#include "runtime/nav/following/external_mover.h"
#include "runtime/nav/following/falling.h"
#include "runtime/nav/following/guard.h"
#include "runtime/nav/traffic/traffic.h"

namespace foothold::nav {
namespace {

void ForgetLinks(SearchMemory& searches) {
  searches.timed_out_links.clear();
  searches.link_penalties.clear();
}

bool IsNearApproach(const Journey& journey, double reach) {
  const Path::Segment& last = journey.path->segments().back();
  return last.leg.travel == Travel::kApproach && last.begin <= journey.progress + reach;
}

std::optional<Response> DecidedResponse(Decision decision) {
  switch (decision) {
    case Decision::kRecheck:
      return Response::kRevalidate;
    case Decision::kRepair:
      return Response::kRepair;
    case Decision::kReplan:
      return Response::kReplan;
    case Decision::kWait:
      return Response::kWait;
    case Decision::kFlag:
    case Decision::kDefer:
      break;
  }
  return std::nullopt;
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
      acceptor_(map, world, settings_, roster_, scheduler_, operations_),
      pursuit_(map, settings_, roster_, scheduler_, acceptor_),
      follower_(map, world, settings_, roster_),
      link_queue_(map, settings_, roster_),
      sweeper_(operations_) {
  FOOTHOLD_CHECK(settings.tick_seconds > 0, "tick_seconds is positive");
  FOOTHOLD_CHECK(settings.checks_per_tick > 0, "checks_per_tick is positive");
  FOOTHOLD_CHECK(settings.wait_timeout_ticks > 0, "wait_timeout_ticks is positive");
  FOOTHOLD_CHECK(settings.local_expansions_per_tick > 0, "local_expansions_per_tick is positive");
  roster_.AddObserver(strategy_);
  roster_.AddObserver(rechecks_);
  if (settings_.solid_agents) {
    traffic_ = std::make_unique<Traffic>(map, world, settings_, roster_, follower_, link_queue_,
                                         acceptor_);
  }
}

Navigator::~Navigator() = default;

AgentId Navigator::AddAgent(ProfileId profile, const Vec3& feet, double heading_radians) {
  const AgentId id = roster_.size();
  AddAgentAs({.slot = id, .generation = 1}, profile, feet, heading_radians,
             /*external_mover=*/false);
  return id;
}

void Navigator::AddAgentAs(AgentHandle handle, ProfileId profile, const Vec3& feet,
                           double heading_radians, bool external_mover) {
  FOOTHOLD_CHECK(profile < map_.profiles().size(), "an agent's profile is one of the map's");
  FOOTHOLD_CHECK(handle.slot >= roster_.size() || roster_[handle.slot].intent == Intent::kGone,
                 "a new agent takes a free slot");
  Agent agent = {{.handle = handle, .intent = Intent::kRest, .profile = profile},
                 {.body = PlaceMover(world_, map_.profile(profile).body, feet, heading_radians)}};
  if (external_mover) agent.external = {.feet = feet};
  roster_.Put(agent);
  GrowToRoster();
  if (traffic_) traffic_->OnMoved(handle.slot);
}

void Navigator::GrowToRoster() {
  for (; slots_ < roster_.size(); ++slots_) {
    scheduler_.AddAgent();
    rechecks_.AddAgent();
    if (traffic_) traffic_->AddAgent();
  }
}

void Navigator::Remove(AgentId id) {
  follower_.LeaveLink(id);
  CancelPath(id);
  roster_.Remove(id);
  scheduler_.Forget(id);
  if (traffic_) traffic_->OnRemoved(id);
}

void Navigator::SetGoal(AgentId id, const Vec3& goal) {
  const Agent& agent = roster_[id];
  // An agent that arrived may have been moved away since.
  if (agent.intent != Intent::kGoal || agent.goal != goal ||
      (agent.arrived && !roster_.IsAtGoal(id, world_)))
    NewOrder(id, Intent::kGoal, goal);
}

void Navigator::SetChase(AgentId id, AgentId quarry) {
  const Agent& agent = roster_[id];
  const Agent& prey = roster_[quarry];
  if (agent.intent != Intent::kChase || agent.quarry != prey.handle || agent.arrived)
    NewOrder(id, Intent::kChase, prey.origin(), prey.handle);
}

void Navigator::SetPath(AgentId id, const Route& route) {
  CancelSearches(id);
  roster_.SetOrder(id, Intent::kGivenPath, route.back().position, {}, next_tick());
  // The old path is replaced and not dropped first, so that the agent keeps its speed.
  acceptor_.Adopt(id, route, next_tick());
  if (traffic_) traffic_->OnOrder(id);
}

void Navigator::Stop(AgentId id) {
  if (roster_[id].intent == Intent::kRest) return;
  NewOrder(id, Intent::kRest, {});
  if (std::optional<ExternalMover>& mover = roster_.motion(id).external) mover->velocity = {};
}

void Navigator::SetProfile(AgentId id, ProfileId profile) {
  FOOTHOLD_CHECK(profile < map_.profiles().size(), "an agent's profile is one of the map's");
  const Agent& agent = roster_[id];
  if (agent.profile == profile) return;
  // The agent keeps a given path if the new profile fits along it.
  Route given;
  if (agent.intent == Intent::kGivenPath && agent.path.has_path() && agent.path.may_serve())
    given = roster_.journey(id).path->Between(roster_.journey(id).progress, kInfinity);
  CancelPath(id);
  ForgetLinks(roster_.searches(id));
  roster_.SetProfile(id, profile);
  if (traffic_) traffic_->OnNewProfile(id);
  if (!given.empty()) acceptor_.Adopt(id, given, next_tick());
  if (roster_[id].travelling()) RequestPath(id, next_tick(), /*danger=*/false);
}

void Navigator::Place(AgentId id, const Vec3& feet) {
  if (roster_[id].external) {
    if (!roster_[id].on_link()) roster_.motion(id).external->feet = feet;
    return;
  }
  follower_.Teleport(id, feet);
  StartAfresh(id, next_tick());
  if (traffic_) traffic_->OnMoved(id);
}

void Navigator::StartAfresh(AgentId id, Tick now) {
  CancelPath(id);
  if (traffic_) traffic_->OnOrder(id);
  if (roster_[id].travelling()) RequestPath(id, now, /*danger=*/true);
}

void Navigator::SetSteered(AgentId id) {
  FOOTHOLD_CHECK(!roster_[id].external, "an agent with an external mover is not steered");
  follower_.LeaveLink(id);
  NewOrder(id, Intent::kSteered, {});
}

void Navigator::Steer(AgentId id, Vec2 wanted_velocity, bool jump) {
  FOOTHOLD_CHECK(roster_[id].intent == Intent::kSteered, "only a steered agent is steered");
  Motion& motion = roster_.motion(id);
  const MoveResult result = traffic_ ? traffic_->Steer(id, wanted_velocity, jump)
                                     : Walk(world_, roster_.profile(id).body, wanted_velocity, jump,
                                            settings_.tick_seconds, motion.body);
  motion.stride = {};
  AddToStride(map_, result, motion);
}

void Navigator::Carry(AgentId id, const MoverState& body, const MoveResult& move,
                      const MoverSettings& shape) {
  FOOTHOLD_CHECK(roster_[id].intent == Intent::kSteered, "only a steered agent is carried");
  Motion& motion = roster_.motion(id);
  motion.body = body;
  motion.stride = {.radius = shape.radius, .height = shape.height};
  AddToStride(map_, move, motion);
  if (traffic_) traffic_->OnMoved(id);
}

void Navigator::NewOrder(AgentId id, Intent intent, const Vec3& goal, AgentHandle quarry) {
  CancelPath(id);
  ForgetLinks(roster_.searches(id));
  roster_.SetOrder(id, intent, goal, quarry, next_tick());
  if (traffic_) traffic_->OnOrder(id);
  if (roster_[id].travelling()) RequestPath(id, next_tick(), /*danger=*/false);
}

void Navigator::CancelSearches(AgentId id) {
  scheduler_.Withdraw(id);
  scheduler_.Cancel(id);
  roster_.searches(id).cap = 0;
  roster_.searches(id).trail.clear();
}

void Navigator::CancelPath(AgentId id) {
  roster_.DropPath(id);
  CancelSearches(id);
}

void Navigator::RequestPath(AgentId id, Tick now, bool danger) {
  if (roster_[id].intent != Intent::kGivenPath) scheduler_.Ask(id, now, danger);
}

void Navigator::Update(Tick now, std::span<const CellChange> changes) {
  Respond(Detect(now, changes));
  Plan();
  Move();
}

const Flags& Navigator::DetectWith(Tick now, const Perception& perception) {
  FOOTHOLD_CHECK(now > now_, "each tick is later than the one before");
  now_ = now;
  perception_ = perception;
  follower_.set_moving(perception.moving);
  acceptor_.set_moving(perception.moving);
  PlaceStandIns();
  waiting_.clear();
  for (const AgentId id : roster_.ids()) {
    if (roster_[id].path.waiting()) waiting_.push_back(id);
  }
  acceptor_.OnCommit(perception.changes);
  return strategy_.Detect(observation());
}

void Navigator::Respond(const Flags& flags) {
  using enum RecheckQueue::Request;
  rechecks_.SetStrategyCells(strategy().work().operations[Operation::kSweptCell]);
  for (const AgentId id : flags.improvable) rechecks_.Add(id, kImprovement);
  for (const AgentId id : flags.suspect) AnswerFlag(id, flags.DecisionFor(id));
  for (const AgentId id : waiting_) {
    if (flags.DecisionFor(id) == Decision::kDefer && ResponseOf(id) == Response::kWait) {
      roster_.ConfirmPath(id);
    } else {
      WatchHazard(id);
    }
  }
  rechecks_.Run(roster_.journeys(), settings_.checks_per_tick);
  for (const RecheckQueue::Flag& flag : rechecks_.released()) {
    if (flag.request == kReplan) {
      RequestReplan(flag.agent, kInfinity, /*broken=*/false);
    } else {
      RequestPath(flag.agent, now_, /*danger=*/false);
    }
  }
  for (const auto& [id, hazard] : rechecks_.broken())
    AnswerHazard(id, hazard.at, hazard.at - Guard::kLeastReach);
  for (const AgentId id : rechecks_.valid()) {
    if (roster_[id].path.waiting()) roster_.ConfirmPath(id);
  }
  for (const AgentId id : roster_.ids()) {
    if (roster_[id].path.state() >= PathState::kInDoubt) CheckNextSteps(id);
  }
}

void Navigator::AnswerFlag(AgentId id, Decision decision) {
  const Agent& agent = roster_[id];
  roster_.searches(id).response = DecidedResponse(decision);
  // The hazard is known, and WatchHazard() acts on the response.
  if (agent.path.waiting()) return;
  if (ResponseOf(id) == Response::kReplan && agent.intent != Intent::kGivenPath) {
    rechecks_.Add(id, RecheckQueue::Request::kReplan);
  } else if (!agent.path.broken() || ResponseOf(id) == Response::kWait) {
    rechecks_.Add(id, RecheckQueue::Request::kRecheck);
  }
}

void Navigator::AnswerHazard(AgentId id, double hazard_at, double safe_until) {
  const PathStatus& path = roster_[id].path;
  if (path.waiting()) {
    roster_.WaitForHazard(id, hazard_at, now_, path.wait()->search_at);
  } else if (ResponseOf(id) == Response::kWait) {
    CancelSearches(id);
    roster_.WaitForHazard(id, hazard_at, now_, /*search_at=*/now_);
  } else {
    RequestReplan(id, safe_until, /*broken=*/true);
  }
}

void Navigator::WatchHazard(AgentId id) {
  constexpr double kWatched = 0.05;  // In metres, on either side of the hazard.
  const PathStatus& status = roster_[id].path;
  const auto& [path, progress] = roster_.journey(id);
  const double hazard_at = std::max(progress, status.wait()->hazard_at);
  const Verdict verdict = CheckRemainder(map_, *path, std::max(progress, hazard_at - kWatched),
                                         sweeper_, hazard_at + kWatched);
  watched_cells_ += verdict.cells;
  if (!verdict.hazard) rechecks_.Add(id, RecheckQueue::Request::kRecheck);
  if (ResponseOf(id) != Response::kWait && now_ >= status.wait()->search_at)
    RequestReplan(id, status.hold_at(), /*broken=*/true);
}

void Navigator::CheckNextSteps(AgentId id) {
  const auto& [path, progress] = roster_.journey(id);
  const double hold_at = roster_[id].path.hold_at();
  if (hold_at <= progress) return;
  const double reach = Guard::Reach(roster_.profile(id), settings_.tick_seconds);
  const Verdict verdict =
      CheckRemainder(map_, *path, progress, sweeper_, std::min(progress + reach, hold_at));
  watched_cells_ += verdict.cells;
  if (verdict.hazard) AnswerHazard(id, verdict.hazard->at, progress);
}

void Navigator::RequestReplan(AgentId id, double safe_until, bool broken) {
  const auto& [path, progress] = roster_.journey(id);
  FOOTHOLD_CHECK(path.has_value(), "only an agent with a path replans");
  const double farthest = settings_.waiting == Waiting::kStop
                              ? progress
                              : path->segments()[path->SegmentAt(progress)].end;
  roster_.DoubtPath(id, std::min(safe_until, farthest), broken);
  RequestPath(id, now_, /*danger=*/broken);
}

void Navigator::Plan() {
  for (const AgentId id : roster_.ids()) {
    if (roster_[id].travelling()) PlanFor(id);
  }
  acceptor_.Run(now_);
}

void Navigator::PlanFor(AgentId id) {
  const Agent& agent = roster_[id];
  if (agent.intent == Intent::kChase && !roster_.Holds(agent.quarry)) {
    NewOrder(id, Intent::kRest, {});
    return roster_.Report(id, Event::Kind::kQuarryLost);
  }
  if (agent.intent == Intent::kGivenPath) {
    if (agent.path.state() == PathState::kNone && !agent.on_link()) roster_.FailPath(id, {});
    return;
  }
  std::erase_if(roster_.searches(id).link_penalties, [&](const LinkPenalty& penalty) {
    return penalty.map_version != map_.version() && now_ >= penalty.retry_at;
  });
  if (agent.intent == Intent::kChase) pursuit_.Update(id, now_);
  if (acceptor_.ClearOutdatedFailure(id) || acceptor_.CanGetFarther(id))
    RequestPath(id, now_, /*danger=*/false);
}

void Navigator::Move() {
  follower_.set_now(now_);
  if (traffic_) {
    traffic_->Move(now_);
    for (const AgentId id : roster_.ids()) {
      if (roster_[id].self_driven()) HandleStepResult(id, traffic_->outcome(id));
    }
  } else {
    MoveGhosts();
  }
  AskExternalMovers();
}

void Navigator::PlaceStandIns() {
  stand_ins_.clear();
  for (const AgentId id : roster_.ids()) {
    const Agent& agent = roster_[id];
    if (!agent.external || agent.on_link()) continue;
    Journey* detour = traffic_ ? traffic_->DetourOf(id) : nullptr;
    const Journey& followed = detour != nullptr ? *detour : roster_.journey(id);
    const std::optional<double> progress =
        PlaceStandIn(world_, roster_.profile(id), followed, roster_.motion(id));
    if (!progress && followed.path) {
      StartAfresh(id, now_);
    } else if (progress && detour != nullptr) {
      detour->progress = *progress;
    } else if (progress) {
      roster_.SetProgress(id, *progress);
    }
    if (traffic_) traffic_->OnMoved(id);
    stand_ins_.push_back({id, agent.body.feet, agent.arrived});
  }
}

void Navigator::AskExternalMovers() {
  for (const auto& [id, start, had_arrived] : stand_ins_) {
    Motion& motion = roster_.motion(id);
    if (roster_[id].on_link() || roster_[id].arrived != had_arrived) {
      motion.external->velocity = {};
    } else {
      SetSafeVelocity(world_, roster_.profile(id), start, settings_.tick_seconds, motion);
    }
  }
}

void Navigator::MoveGhosts() {
  const std::span<const AgentId> queued = link_queue_.Form();
  ghost_order_.assign(queued.begin(), queued.end());
  for (const AgentId id : roster_.ids()) {
    if (roster_[id].link.queued_ticks() == 0 && roster_[id].self_driven())
      ghost_order_.push_back(id);
  }
  for (const AgentId id : ghost_order_) HandleStepResult(id, follower_.Advance(id));
}

void Navigator::ReportTouches(AgentId id, Follower::Outcome outcome) {
  const Agent& agent = roster_[id];
  const Failure* failure = agent.path.failure();
  if (agent.stride.bumped || agent.stride.pushed > 0 || agent.link.turned_away() ||
      (failure != nullptr && failure->reason == NoPathReason::kStart))
    roster_.ReportTouch(id, agent.feet());
  // A chaser at the end of its path reaches out for its quarry.
  if (outcome == Follower::Outcome::kPathUsedUp && agent.intent == Intent::kChase &&
      Distance(agent.feet(), agent.goal) <= 2 * roster_.ArrivalDistance(id)) {
    for (const double share : {0.25, 0.75})
      roster_.ReportTouch(id, Lerp(agent.feet(), agent.goal, share));
  }
  if (outcome != Follower::Outcome::kFailed) return;
  for (const Vec3& place : {agent.link.transit()->start, agent.feet()})
    roster_.ReportTouch(id, place);
}

void Navigator::HandleStepResult(AgentId id, Follower::Outcome outcome) {
  using enum Follower::Outcome;
  if (outcome == kGuardStop || (outcome == kBarred && settings_.guard)) ++guard_stops_;
  if (outcome == kGuardStop || outcome == kBumped || outcome == kBarred) roster_.ReportStop(id);
  if (outcome == kCrossed) ++link_counts_.crossed;
  if (outcome == kFailed) ++link_counts_.failed;
  ReportTouches(id, outcome);

  const Agent& agent = roster_[id];
  if (agent.travelling() && roster_.IsAtGoal(id, world_)) {
    CancelPath(id);
    return roster_.Arrive(id);
  }
  if (agent.path.has_path() && !agent.on_link() && HasLeftTheWorld(map_, agent)) outcome = kOffPath;
  switch (outcome) {
    case kOnItsWay:
    case kCrossed:
      return;
    case kGuardStop:
      // The map does not show what is beside an approach, so no flag would come.
      if (settings_.guard_policy != GuardPolicy::kStopAndReplan &&
          !IsNearApproach(roster_.journey(id),
                          Guard::Reach(roster_.profile(id), settings_.tick_seconds)))
        return;
      [[fallthrough]];
    case kBumped:
    case kBarred:
      return RequestReplan(id, roster_.journey(id).progress, /*broken=*/true);
    case kPathUsedUp:
      // The game's mover may lag behind the stand-in, and still need the path's last stretch.
      if (Distance(agent.feet().xy(), agent.body.feet.xy()) > kArrivalRadius / 2) return;
      [[fallthrough]];
    case kOffPath:
      roster_.DropPath(id);
      if (!scheduler_.searching(id)) RequestPath(id, now_, /*danger=*/outcome == kOffPath);
      return;
    case kFailed:
    case kFalling:
      CancelPath(id);
      if (!agent.on_link()) RequestPath(id, now_, /*danger=*/true);
      return;
    case kQueued:
      ++link_counts_.waiting_ticks;
      if (!link_queue_.Wait(id)) return;
      ++link_counts_.timeouts;
      return RequestPath(id, now_, /*danger=*/false);
  }
}

OperationCounts Navigator::operations() const {
  OperationCounts all = operations_;
  return all += strategy().work().operations;
}

TrafficCounts Navigator::traffic_counts() const {
  return traffic_ ? traffic_->counts() : TrafficCounts{};
}

bool Navigator::IsJammed(AgentId id) const { return traffic_ && traffic_->IsJammed(id); }

void Navigator::Persist(Archive& archive) {
  archive.Subsystem("agents").Field("now", now_).Field("roster", roster_);
  archive.Unhashed("guard_stops", guard_stops_).Unhashed("watched_cells", watched_cells_);
  archive.Unhashed("link_counts", link_counts_);
  if (!archive.ok()) return;
  GrowToRoster();
  follower_.set_now(now_);

  // The planner's caches, the strategy's records and the map's regions are large, and show in the
  // hash as soon as they change a path or a flag.
  if (!archive.hashing()) planner_->Persist(archive, map_);
  scheduler_.Persist(archive.Subsystem("scheduler"), roster_.ids());
  archive.Field("acceptor", acceptor_);
  rechecks_.Persist(archive.Subsystem("rechecks"), roster_.journeys());
  if (traffic_) archive.Subsystem("traffic").Field("traffic", *traffic_);
  if (!archive.hashing()) strategy_.Persist(archive, roster_.journeys());
  // The counts come last, because restoring runs the searches that were in flight again.
  archive.Unhashed("operations", operations_);
}

}  // namespace foothold::nav
