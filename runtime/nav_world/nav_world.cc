// NavWorld's calls, but for saving. Each checks all its arguments before it changes anything.
#include <algorithm>
#include <bit>
#include <utility>

#include "foothold/navigation.h"
#include "runtime/core/substitute.h"
#include "runtime/nav_world/state.h"
#include "runtime/nav_world/validation.h"

namespace foothold::nav {
namespace {

AgentStatus::Activity ActivityOf(const Agent& agent) {
  using enum AgentStatus::Activity;
  if (agent.on_link()) return kOnLink;
  if (agent.intent == Intent::kSteered) return kSteered;
  if (agent.arrived) return kArrived;
  if (!agent.travelling()) return kIdle;
  if (agent.intent == Intent::kGivenPath && !agent.path.may_serve()) return kPathInvalid;
  if (agent.path.failure() != nullptr) return kNoPath;
  if (!agent.path.has_path()) return kWaitingForPath;
  return agent.link.state() == LinkState::kNone ? kFollowingPath : kQueuedForLink;
}

Status CheckPoints(std::span<const Vec3> points) {
  if (points.empty()) return InvalidValue("points", "must not be empty");
  for (size_t i = 0; i < points.size(); ++i) {
    if (!CheckPoint("", points[i]).ok()) return CheckPoint(Substitute("points[{}]", i), points[i]);
  }
  return {};
}

Status CheckTrip(const NavMap& map, ProfileId profile, const Vec3& start, const Vec3& goal) {
  FOOTHOLD_RETURN_IF_ERROR(CheckProfileId(map, profile));
  FOOTHOLD_RETURN_IF_ERROR(CheckPoint("start", start));
  return CheckPoint("goal", goal);
}

}  // namespace

Result<NavWorld> NavWorld::Create(NavWorldDefinition definition) {
  FOOTHOLD_RETURN_IF_ERROR(CheckDefinition(definition));
  FOOTHOLD_ASSIGN_OR_RETURN(std::unique_ptr<State> state, State::Create(std::move(definition)));
  return NavWorld(std::move(state));
}

NavWorld::NavWorld(std::unique_ptr<State> state) : state_(std::move(state)) {}
NavWorld::NavWorld(NavWorld&& other) noexcept = default;
NavWorld& NavWorld::operator=(NavWorld&& other) noexcept = default;
NavWorld::~NavWorld() = default;

std::span<const Event> NavWorld::Step(StepObserver* observer) {
  using enum State::Phase;
  State& state = *state_;
  if (state.phase != kBetweenSteps) return {};
  StepObserver nobody;
  if (observer == nullptr) observer = &nobody;
  Navigator& navigator = *state.navigator;
  state.phase = kStepping;
  state.events.clear();
  // Orders between steps add no events, so a game may give orders while it reads these.
  navigator.CollectEvents(&state.events);

  const Perception perception = state.Perceive();
  state.queries->OnCommit(perception.changes);
  observer->OnMapUpdated(perception.changes);
  const Flags& flags = navigator.DetectWith(state.ticks, perception);
  observer->OnDetected(perception.changes, flags);
  navigator.Respond(flags);
  observer->OnResponded();
  navigator.Plan();
  state.phase = kMovingPlayers;
  observer->OnPlanned();
  state.phase = kStepping;
  navigator.Move();

  state.DropOutdatedNoPathEvents();
  navigator.CollectEvents(nullptr);
  ++state.ticks;
  state.phase = kBetweenSteps;
  return state.events;
}

Tick NavWorld::ticks() const { return state_->ticks; }

Result<AgentHandle> NavWorld::AddAgent(const AgentDefinition& definition) {
  State& state = *state_;
  FOOTHOLD_RETURN_IF_ERROR(state.CheckBetweenSteps());
  FOOTHOLD_RETURN_IF_ERROR(CheckProfileId(map(), definition.profile));
  FOOTHOLD_RETURN_IF_ERROR(CheckPoint("feet", definition.feet));
  FOOTHOLD_RETURN_IF_ERROR(CheckHeading(definition.heading_radians));
  const AgentId slot = state.free_slots.empty() ? state.roster().size() : state.free_slots.top();
  if (slot == Roster::kMostAgents || state.last_generation == UINT32_MAX)
    return Error{"nav.too_many_agents", "", "the NavWorld has no slot or generation left"};

  if (!state.free_slots.empty()) state.free_slots.pop();
  const AgentHandle agent = {state.definition.id, slot, ++state.last_generation};
  state.navigator->AddAgentAs(agent, definition.profile, definition.feet,
                              definition.heading_radians, definition.own_mover);
  // Room for a busy tick's events, so that a warm Step() does not allocate.
  if (state.events.empty()) state.events.reserve(4 * std::bit_ceil(state.roster().size()));
  return agent;
}

Status NavWorld::RemoveAgent(AgentHandle agent) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckOrder(agent));
  state_->navigator->Remove(agent.slot);
  state_->free_slots.push(agent.slot);
  return {};
}

std::vector<AgentHandle> NavWorld::agents() const {
  std::vector<AgentHandle> handles;
  handles.reserve(state_->roster().ids().size());
  for (const AgentId id : state_->roster().ids()) handles.push_back(state_->roster()[id].handle);
  return handles;
}

Result<AgentStatus> NavWorld::StatusOf(AgentHandle agent) const {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckHandle(agent));
  const Agent& own = state_->roster()[agent.slot];
  const auto& [path, progress] = state_->roster().journey(agent.slot);
  const Failure* failure = own.path.failure();
  return AgentStatus{.activity = ActivityOf(own),
                     .no_path_reason = failure != nullptr ? failure->reason : NoPathReason::kNoWay,
                     .profile = own.profile,
                     .feet = own.feet(),
                     .velocity = own.external && !own.on_link() ? Vec3{} : own.body.velocity,
                     .heading_radians = own.body.heading_radians,
                     .grounded = own.body.grounded,
                     .goal = own.goal,
                     .distance_left = path ? path->length() - progress : 0,
                     .safe_velocity = own.external ? own.external->velocity : Vec2{},
                     .jammed = state_->navigator->IsJammed(agent.slot),
                     .waits_for_obstacle = own.path.waiting()};
}

Result<Route> NavWorld::PathOf(AgentHandle agent) const {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckHandle(agent));
  const auto& [path, progress] = state_->roster().journey(agent.slot);
  return path ? path->Between(progress, kInfinity) : Route();
}

const climbing::Frame* NavWorld::ClimbingFrameOf(AgentHandle agent) const {
  const bool known = state_->default_host && state_->roster().Holds(agent);
  return known ? state_->default_host->FrameOf(agent.slot) : nullptr;
}

Status NavWorld::GoTo(AgentHandle agent, const Vec3& goal) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckOrder(agent));
  FOOTHOLD_RETURN_IF_ERROR(CheckPoint("goal", goal));
  state_->navigator->SetGoal(agent.slot, goal);
  return {};
}

Status NavWorld::Chase(AgentHandle agent, AgentHandle quarry) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckOrder(agent));
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckHandle(quarry, "quarry"));
  if (agent == quarry) return InvalidValue("quarry", "an agent cannot chase itself");
  state_->navigator->SetChase(agent.slot, quarry.slot);
  return {};
}

Status NavWorld::Stop(AgentHandle agent) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckOrder(agent));
  state_->navigator->Stop(agent.slot);
  return {};
}

Status NavWorld::SetPath(AgentHandle agent, std::span<const Vec3> points) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckOrder(agent));
  FOOTHOLD_RETURN_IF_ERROR(CheckPoints(points));
  const Agent& own = state_->roster()[agent.slot];
  const Vec3& start = own.on_link() ? own.origin() : own.feet();
  FOOTHOLD_ASSIGN_OR_RETURN(const Route route,
                            state_->queries->RouteThrough(own.profile, start, points));
  bool has_length = false;
  for (size_t i = 1; i < route.size(); ++i) has_length |= LegTo(route, i).length() >= kTouchMargin;
  if (has_length) {
    state_->navigator->SetPath(agent.slot, route);
  } else {
    // The agent is there already, and will say so on the next tick.
    state_->navigator->Stop(agent.slot);
    state_->navigator->SetGoal(agent.slot, route.back().position);
  }
  return {};
}

Status NavWorld::SetProfile(AgentHandle agent, ProfileId profile) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckOrder(agent));
  FOOTHOLD_RETURN_IF_ERROR(CheckProfileId(map(), profile));
  state_->navigator->SetProfile(agent.slot, profile);
  return {};
}

Status NavWorld::SetPosition(AgentHandle agent, const Vec3& feet) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckOrder(agent));
  FOOTHOLD_RETURN_IF_ERROR(CheckPoint("feet", feet));
  state_->navigator->Place(agent.slot, feet);
  return {};
}

Status NavWorld::SetSteered(AgentHandle agent) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckOrder(agent));
  if (state_->roster()[agent.slot].external)
    return Error{"nav.wrong_control", "agent", "an agent with own_mover cannot be steered"};
  state_->navigator->SetSteered(agent.slot);
  return {};
}

Status NavWorld::Steer(AgentHandle agent, Vec2 wanted_velocity, bool jump) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckPlayerMove(agent));
  FOOTHOLD_RETURN_IF_ERROR(CheckWantedVelocity(wanted_velocity));
  state_->navigator->Steer(agent.slot, wanted_velocity, jump);
  return {};
}

Status NavWorld::Carry(AgentHandle agent, const MoverState& body, const MoveResult& move,
                       const MoverSettings& shape) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckPlayerMove(agent));
  FOOTHOLD_RETURN_IF_ERROR(
      CheckCarried(body, move, shape, state_->definition.settings.tick_seconds));
  state_->navigator->Carry(agent.slot, body, move, shape);
  return {};
}

Status NavWorld::SetCost(const CellRect& cells, double cost) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckBetweenSteps());
  FOOTHOLD_RETURN_IF_ERROR(CheckCost("cost", cost));
  state_->tracker.SetCost(cells, cost);
  return {};
}

double NavWorld::cost(Cell cell) const { return state_->tracker.cost(cell); }

Status NavWorld::AddAnchorGraph(std::shared_ptr<climbing::AnchorGraph> graph) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckBetweenSteps());
  if (!state_->default_host) return InvalidValue("graph", "the climber_host lists the graphs");
  if (graph == nullptr) return InvalidValue("graph", "must not be null");
  std::vector<std::shared_ptr<climbing::AnchorGraph>>& graphs = state_->definition.anchor_graphs;
  if (std::ranges::count(graphs, graph) > 0) return InvalidValue("graph", "was added before");
  graphs.push_back(std::move(graph));
  return {};
}

const NavMap& NavWorld::map() const { return state_->map(); }

Result<Route> NavWorld::FindPath(ProfileId profile, const Vec3& start, const Vec3& goal) const {
  FOOTHOLD_RETURN_IF_ERROR(CheckTrip(map(), profile, start, goal));
  return state_->queries->FindPath(profile, start, goal);
}

Result<bool> NavWorld::Connects(ProfileId profile, const Vec3& start, const Vec3& goal) const {
  FOOTHOLD_RETURN_IF_ERROR(CheckTrip(map(), profile, start, goal));
  return state_->queries->Connects(profile, start, goal);
}

Result<Vec3> NavWorld::NearestStandable(ProfileId profile, const Vec3& point,
                                        double max_distance) const {
  FOOTHOLD_RETURN_IF_ERROR(CheckProfileId(map(), profile));
  FOOTHOLD_RETURN_IF_ERROR(CheckPoint("point", point));
  FOOTHOLD_RETURN_IF_ERROR(CheckRange("max_distance", max_distance, 0, kInfinity));
  return state_->queries->NearestStandable(profile, point, max_distance);
}

Status NavWorld::CheckPath(ProfileId profile, std::span<const Vec3> points) const {
  FOOTHOLD_RETURN_IF_ERROR(CheckProfileId(map(), profile));
  FOOTHOLD_RETURN_IF_ERROR(CheckPoints(points));
  FOOTHOLD_RETURN_IF_ERROR(state_->queries->RouteThrough(profile, points.front(), points));
  return {};
}

const Navigator& NavWorld::navigator() const { return *state_->navigator; }
const NavMap& NavWorld::true_map() const { return state_->tracker.map(); }
std::span<const CellChange> NavWorld::true_changes() const { return state_->true_changes; }
void NavWorld::WatchPaths(PathObserver& observer) { state_->navigator->AddObserver(observer); }
void NavWorld::WatchSearches(SearchObserver& observer) {
  state_->navigator->WatchSearches(observer);
}
void NavWorld::WatchStrategy(StrategyCallObserver& observer) {
  state_->navigator->WatchStrategy(observer);
}
int64_t NavWorld::link_checks() const { return state_->tracker.link_checks(); }

void NavWorld::Persist(Archive& archive) {
  state_->Persist(archive);
  if (archive.ok() && !archive.hashing()) state_->navigator->PersistRemoved(archive);
}

}  // namespace foothold::nav
