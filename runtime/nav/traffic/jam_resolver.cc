#include "runtime/nav/traffic/jam_resolver.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

// An agent is stuck once others have hindered it for this long without its making headway.
constexpr double kStuckSeconds = 4;
// The same for an agent that has just been walking, and may be on its way back from a refuge.
constexpr double kWanderingSeconds = 12;
// A plan fails if nobody moves for this long. It is also the pause before the next search.
constexpr double kPauseSeconds = 1;
constexpr int kMostFailedPlans = 4;
// After a search that fails, a jammed agent rests for a tick for each of this many expansions.
constexpr int64_t kExpansionsPerRestTick = 200;

// In metres.
constexpr double kLeastHeadway = 0.05;
constexpr double kFirstStretch = 4;  // How far onward the first attempt takes the leader.
constexpr double kFirstMargin = 3;   // The room that it gives on each side.
constexpr double kNeighbourhood = 6;
constexpr double kLeastMove = 0.001;
constexpr double kRoomStep = 0.05;

// Every second attempt doubles the stretch and the margin. The one in between adds shoulders.
constexpr int kMostAttempts = 12;
// A long way round an agent that cannot move is for the BypassFinder to find.
constexpr int kMostBarredAttempts = 4;

}  // namespace

void JamResolver::OnNewPath(AgentId id, const Path& path) {
  Headway& headway = crowd_.avoidance[id].headway;
  // A longer path is a fresh start only if the map or the goal is to blame for it.
  const uint64_t version = path.stamp().map_version + path.stamp().goal_generation;
  if (std::exchange(headway.version, version) != version) headway.least_left = path.length();
}

bool JamResolver::IsJammed(AgentId id) const {
  return crowd_.avoidance[id].headway.jammed && crowd_.roster[id].travelling() &&
         crowd_.roster[id].path.failure() == nullptr;
}

void JamResolver::TrackHeadway(AgentId id, bool hindered) {
  const auto& [path, progress] = crowd_.roster.journey(id);
  Headway& headway = crowd_.avoidance[id].headway;
  if (!path) {
    // It has fallen onto agents that find no room to make.
    if (!hindered || crowd_.roster[id].body.grounded) return;
    headway.hindered_at = crowd_.now;
    if (++headway.hindered_ticks >= crowd_.Ticks(kStuckSeconds)) SetJammed(id);
  } else if (const double left = path->length() - progress;
             left < headway.least_left - kLeastHeadway) {
    headway = {.least_left = left,
               .version = headway.version,
               .advanced_at = crowd_.now,
               .hindered_at = headway.hindered_at};
  } else if (hindered) {
    const std::vector<AgentId>& yielding_to = crowd_.avoidance[id].yielding_to;
    const bool in_turn = !yielding_to.empty() && GoesBefore(yielding_to.front(), id);
    headway.hindered_ticks = in_turn ? 0 : headway.hindered_ticks + 1;
    headway.hindered_at = crowd_.now;
  } else if (headway.jammed && crowd_.now - headway.hindered_at > crowd_.Ticks(kStuckSeconds)) {
    headway.jammed = false;  // It has found a longer way.
  }
}

std::optional<AgentId> JamResolver::Plan() {
  std::erase_if(plans_, [&](JointPlan& plan) { return !BeginMoves(plan); });
  if (const std::optional<AgentId> leader = attempt_ ? std::nullopt : ChooseLeader()) {
    crowd_.avoidance[*leader].headway.next_search_at = crowd_.now + crowd_.Ticks(kPauseSeconds);
    if (IsAtHazard(*leader)) return leader;
    BeginAttempt(*leader, 0);
  }
  for (int64_t left = detours_.SpareBudget(); attempt_ && left > 0;) left -= Search(left);
  if (attempt_) HoldMembers();
  return std::nullopt;
}

bool JamResolver::HasWaitedLong(AgentId id) const {
  const AvoidanceState& own = crowd_.avoidance[id];
  const bool stands = own.still_ticks >= crowd_.Ticks(kPauseSeconds);
  return own.headway.hindered_ticks >= crowd_.Ticks(stands ? kStuckSeconds : kWanderingSeconds);
}

bool JamResolver::IsStuck(AgentId id) const {
  const Headway& headway = crowd_.avoidance[id].headway;
  if (headway.hindered_at != crowd_.now - 1 || crowd_.now < headway.next_search_at) return false;
  const Agent& agent = crowd_.roster[id];
  // An agent that the guard or a link holds would stand there without the others too.
  return (headway.cornered_another_at == crowd_.now - 1 || HasWaitedLong(id)) &&
         crowd_.roster.journey(id).path && crowd_.IsMovable(id) && !agent.link.turned_away() &&
         (!agent.path.held_by_guard() || crowd_.avoidance[id].aside);
}

bool JamResolver::IsAtHazard(AgentId id) {
  const auto& [path, progress] = crowd_.roster.journey(id);
  const double reach = progress + Guard::kLeastReach + 2 * kLeastHeadway;
  return HasWaitedLong(id) && !crowd_.roster[id].path.broken() &&
         CheckRemainder(crowd_.map, *path, progress, sweeper_, reach).hazard;
}

bool JamResolver::GoesBefore(AgentId other, AgentId id) const {
  const Roster& roster = crowd_.roster;
  const AvoidanceState& theirs = crowd_.avoidance[other];
  // Only older orders count, so the oldest never waits, and no stream of new ones starves any.
  if (std::pair(roster[other].ordered_at, other) >= std::pair(roster[id].ordered_at, id) ||
      !roster.journey(other).path || theirs.headway.jammed)
    return false;
  // An agent on a link never counts as still.
  return roster[other].on_link() ? theirs.headway.hindered_at < crowd_.now - 1
                                 : theirs.still_ticks < crowd_.Ticks(kStuckSeconds);
}

bool JamResolver::ShouldWait(AgentId id) const {
  const Vec2 place = crowd_.roster[id].body.feet.xy();
  bool wait = false;
  crowd_.reservations.ForEachNear(place, kNeighbourhood, [&](AgentId other) {
    wait = wait || (GoesBefore(other, id) &&
                    Distance(place, crowd_.roster[other].body.feet.xy()) <= kNeighbourhood);
  });
  return wait;
}

std::optional<AgentId> JamResolver::ChooseLeader() {
  // Agents that have had their turn come last, so that one jam cannot take all the searches.
  const auto turn = [&](AgentId id) {
    const Headway& headway = crowd_.avoidance[id].headway;
    return std::tuple(headway.next_search_at, crowd_.roster[id].ordered_at, id);
  };
  std::optional<AgentId> leader;
  for (const AgentId id : crowd_.roster.ids()) {
    if (!IsStuck(id)) continue;
    if (ShouldWait(id)) {
      crowd_.avoidance[id].headway.hindered_ticks = 0;
    } else if (!leader || turn(id) < turn(*leader)) {
      leader = id;
    }
  }
  return leader;
}

void JamResolver::BeginAttempt(AgentId leader, int number) {
  const Roster& roster = crowd_.roster;
  const auto& [path, progress] = roster.journey(leader);
  const Headway& headway = crowd_.avoidance[leader].headway;
  if (!path) return;

  // A chaser need not stand where its quarry does, but its path may end short already.
  const bool chases = crowd_.QuarryOf(leader) != leader;
  const double miss = Distance(path->PointAt(kInfinity).xy(), roster[leader].goal.xy());
  const double short_by =
      chases ? std::max(0.0, roster.ArrivalDistance(leader) - kCatchGap / 2 - miss) : 0;
  const double end =
      std::max(progress, std::min(detours_.LastPlaceToRejoin(leader), path->length() - short_by));
  const double scale = 1 << (number / 2);
  const double best = std::max(progress, path->length() - headway.least_left);
  const double along = std::min(end, best + scale * kFirstStretch);

  const Grid& grid = crowd_.map.grid();
  JointQuery query = {.target = path->PointAt(along), .shoulders = number % 2 == 1};
  ListRoomBeyond(leader, along, query);
  CellRect cells = CellRect().With(grid.CellAt(roster[leader].body.feet.xy()));
  cells = cells.With(grid.CellAt(query.target.xy()));
  for (const Waypoint& waypoint : path->Between(progress, along))
    cells = cells.With(grid.CellAt(waypoint.position.xy()));
  for (const Disc& room : query.keep_clear) cells = cells.With(grid.CellAt(room.centre));
  query.window = grid.Clip(cells.Grown(Floor(scale * kFirstMargin / grid.cell_size) + 1));
  if (!ListAgents(leader, query)) return;
  attempt_ = {.aim = {leader, path->stamp().request, along},
              .number = static_cast<uint8_t>(number),
              .aims_at_end = along == end,
              .map_version = crowd_.map.version(),
              .query = std::move(query)};
}

void JamResolver::ListRoomBeyond(AgentId leader, double along, JointQuery& query) {
  const Path& path = *crowd_.roster.journey(leader).path;
  const Path::Segment& next = path.segments()[path.SegmentAt(along)];
  way_.Clear();
  if (along >= crowd_.Gate(leader)) {
    crowd_.TracePath(leader, along, crowd_.EndOfBooking(leader, *path.NextLink(along)), way_);
  } else if (next.leg.travel == Travel::kDrop) {
    crowd_.TracePath(leader, along, next.end, way_);
  }
  for (const SweptLeg& swept : way_.legs()) {
    const int count = Floor(swept.length / kRoomStep) + 1;
    for (int i = 1; i <= count; ++i) query.keep_clear.push_back(swept.At(swept.length * i / count));
  }
}

bool JamResolver::ListAgents(AgentId leader, JointQuery& query) const {
  const Roster& roster = crowd_.roster;
  const Grid& grid = crowd_.map.grid();
  const Tick pause = crowd_.Ticks(kPauseSeconds);
  query.members = {{leader, roster[leader].profile, roster[leader].body.feet}};
  for (const AgentId id : roster.ids()) {
    const AvoidanceState& theirs = crowd_.avoidance[id];
    const Disc& body = crowd_.reservations.body(id);
    const int reach =
        Floor((body.radius + roster.profile(leader).body.radius) / grid.cell_size) + 1;
    if (id == leader || !query.window.Grown(reach).Contains(grid.CellAt(body.centre))) continue;
    const bool inside = query.window.Contains(grid.CellAt(body.centre));
    if (theirs.role == Role::kJoint) {
      if (inside) return false;
    } else if (inside && crowd_.IsMovable(id) && crowd_.now >= theirs.wedged_until) {
      // An agent that walks freely will be gone. If it is not, the next search will count it.
      if (theirs.still_ticks > 0 || theirs.aside || crowd_.HasPaused(id) ||
          crowd_.now - theirs.headway.hindered_at < pause)
        query.members.push_back({id, roster[id].profile, roster[id].body.feet});
    } else if (theirs.still_ticks >= pause) {
      query.obstacles.push_back(body);
    }
  }
  return true;
}

int64_t JamResolver::Search(int64_t budget) {
  const auto has_left = [&](const JointQuery::Member& member) {
    return crowd_.avoidance[member.agent].role != Role::kJoint;
  };
  if (attempt_->map_version != crowd_.map.version() ||
      (attempt_->holds_members && std::ranges::any_of(attempt_->query.members, has_left))) {
    EndAttempt();
    return 0;
  }
  if (!search_) search_.emplace(crowd_.map, attempt_->query);
  const JointSearch::Status status = search_->RunUntil(attempt_->expansions + budget);
  // A step that overruns the budget is paid for on later ticks.
  const int64_t spent =
      std::clamp<int64_t>(search_->expansions() - attempt_->expansions, 0, budget);
  detours_.Charge(spent);
  attempt_->expansions += spent;
  if (status != JointSearch::Status::kSearching && attempt_->expansions >= search_->expansions())
    HandleResult(status);
  return spent;
}

void JamResolver::HandleResult(JointSearch::Status status) {
  const Aim aim = attempt_->aim;
  if (status == JointSearch::Status::kFound) {
    std::vector<JointMove> moves = search_->Plan();
    EndAttempt();
    return Adopt(aim, std::move(moves));
  }
  const int next = attempt_->number + 1;
  const Tick rest = crowd_.Ticks(kStuckSeconds) + attempt_->expansions / kExpansionsPerRestTick;
  const bool tried_all = attempt_->query.shoulders && attempt_->aims_at_end && !search_->clipped();
  EndAttempt();
  const int most = status == JointSearch::Status::kBarred ? kMostBarredAttempts : kMostAttempts;
  if (status != JointSearch::Status::kTooLarge && next < most && !tried_all)
    return BeginAttempt(aim.leader, next);
  // An agent that has only just been held up may be waiting for one that can leave by a link.
  if (HasWaitedLong(aim.leader)) SetJammed(aim.leader);
  crowd_.avoidance[aim.leader].headway.next_search_at = crowd_.now + rest;
}

void JamResolver::HoldMembers() {
  attempt_->holds_members = true;
  for (const JointQuery::Member& member : attempt_->query.members) Enlist(member.agent);
}

void JamResolver::EndAttempt() {
  for (const JointQuery::Member& member : attempt_->query.members) Release(member.agent);
  attempt_.reset();
  search_.reset();
}

void JamResolver::SetJammed(AgentId id) {
  crowd_.avoidance[id].headway.needs_bypass = true;
  if (!std::exchange(crowd_.avoidance[id].headway.jammed, true) && IsJammed(id))
    crowd_.roster.Report(id, Event::Kind::kJammed);
}

void JamResolver::Adopt(const Aim& aim, std::vector<JointMove> moves) {
  Headway& headway = crowd_.avoidance[aim.leader].headway;
  if (headway.failed_plans < kMostFailedPlans) headway.jammed = false;
  // The leader waits only for agents that are on the move.
  if (moves.empty() && !crowd_.avoidance[aim.leader].aside) return;
  JointPlan plan = {.aim = aim, .agents = {aim.leader}, .moved_at = crowd_.now};
  for (const JointMove& move : moves) {
    if (std::ranges::count(plan.agents, move.agent) == 0) plan.agents.push_back(move.agent);
  }
  plan.moves = std::move(moves);
  for (const AgentId id : plan.agents) Enlist(id);
  ++crowd_.counts.joint_plans;
  crowd_.counts.ways_given += std::ssize(plan.agents) - 1;
  if (BeginMoves(plan)) plans_.push_back(std::move(plan));
}

bool JamResolver::BeginMoves(JointPlan& plan) {
  const Roster& roster = crowd_.roster;
  const auto has_left = [&](AgentId id) { return crowd_.avoidance[id].role != Role::kJoint; };
  if (std::ranges::any_of(plan.agents, has_left) || !roster[plan.aim.leader].travelling())
    return Abandon(plan);
  plan.ahead.resize(plan.moves.size());
  for (size_t i = 0; i < plan.moves.size(); ++i) {
    const auto& [id, route] = plan.moves[i];
    const MoverSettings& body = roster.profile(id).body;
    AvoidanceState& own = crowd_.avoidance[id];
    plan.ahead[i].Clear();
    if (&*std::ranges::find(plan.moves, id, &JointMove::agent) != &plan.moves[i]) {
      plan.ahead[i].AppendWalk(body, route);
      continue;
    }
    if (!roster[id].travelling()) own.home = own.home.value_or(roster[id].body.feet);
    if (!own.detour.path)
      own.detour = {Path::Make(crowd_.map, roster[id].profile, route, {}, crowd_.now, sweeper_)};
    if (!own.detour.path) return Fail(plan, id);
    plan.ahead[i].Append(body, *own.detour.path, own.detour.progress, kInfinity);
  }
  double left = 0;
  for (const SweptPath& way : plan.ahead) left += way.length();
  if (left < plan.least_left - kLeastMove) {
    plan.least_left = left;
    plan.moved_at = crowd_.now;
  }
  return true;
}

double JamResolver::RoomOn(AgentId id, const SweptPath& way) const {
  if (plans_.empty() || way.empty()) return kInfinity;
  const bool joint = crowd_.avoidance[id].role == Role::kJoint;
  double room = kInfinity;
  for (const JointPlan& plan : plans_) {
    // An agent keeps to the order of its own plan, and to no other.
    const size_t own = std::ranges::find(plan.moves, id, &JointMove::agent) - plan.moves.begin();
    if (joint && own == plan.moves.size()) continue;
    for (const SweptPath& earlier : std::span(plan.ahead).first(own)) {
      // An outsider that already stands in the way is free to leave.
      if (joint || !earlier.PassesWithin(Reservations::kGap, way.legs().front().start))
        room = std::min(room, way.DistanceTo(earlier, Roadmap::kGap));
    }
  }
  return room;
}

void JamResolver::EndMoves() {
  std::erase_if(plans_, [&](JointPlan& plan) { return !EndMoves(plan); });
}

bool JamResolver::EndMoves(JointPlan& plan) {
  // The leader was let go a tick before the others, so that it could reserve its way first.
  if (std::ranges::count(plan.agents, plan.aim.leader) == 0) return Abandon(plan);
  for (const AgentId id : plan.agents) {
    const auto move = std::ranges::find(plan.moves, id, &JointMove::agent);
    if (move == plan.moves.end()) continue;
    AvoidanceState& own = crowd_.avoidance[id];
    if (!own.detour.path) return Fail(plan, id);
    if (own.detour.progress < own.detour.path->length() - kTouchMargin) continue;
    own.DropDetour();
    plan.moves.erase(move);
  }
  if (crowd_.now - plan.moved_at > crowd_.Ticks(kPauseSeconds)) return Fail(plan, plan.aim.leader);
  if (!plan.moves.empty()) return true;
  for (const AgentId id : plan.agents) {
    crowd_.avoidance[id].headway.hindered_ticks = 0;
    crowd_.avoidance[id].waited_ticks = 0;
  }
  ReturnLeader(plan.aim);
  std::erase(plan.agents, plan.aim.leader);
  return true;
}

bool JamResolver::Abandon(const JointPlan& plan) {
  for (const AgentId id : plan.agents) Release(id);
  return false;
}

bool JamResolver::Fail(const JointPlan& plan, AgentId culprit) {
  if (culprit != plan.aim.leader)
    crowd_.avoidance[culprit].wedged_until = crowd_.now + crowd_.Ticks(kStuckSeconds);
  Headway& headway = crowd_.avoidance[plan.aim.leader].headway;
  headway.next_search_at = crowd_.now + crowd_.Ticks(kPauseSeconds);
  if (headway.failed_plans < kMostFailedPlans) ++headway.failed_plans;
  // The map promises moves that the bodies cannot make.
  if (headway.failed_plans >= kMostFailedPlans) SetJammed(plan.aim.leader);
  return Abandon(plan);
}

void JamResolver::ReturnLeader(const Aim& aim) {
  Release(aim.leader);
  const auto& [path, progress] = crowd_.roster.journey(aim.leader);
  if (!path || path->stamp().request != aim.request || aim.along < progress ||
      aim.along > path->EndOfWalk(progress))
    return;
  crowd_.roster.SetProgress(aim.leader, aim.along);
  crowd_.avoidance[aim.leader].aside = false;
}

void JamResolver::Enlist(AgentId id) {
  crowd_.avoidance[id].Resume();
  crowd_.avoidance[id].role = Role::kJoint;
}

void JamResolver::Release(AgentId id) {
  if (crowd_.avoidance[id].role == Role::kJoint) crowd_.avoidance[id].Resume();
}

void JamResolver::Aim::Persist(Archive& archive) {
  archive.Field("leader", leader).Field("request", request).Field("along", along);
}

void JamResolver::Attempt::Persist(Archive& archive) {
  archive.Field("aim", aim).Field("number", number).Field("aims_at_end", aims_at_end);
  archive.Field("map_version", map_version).Field("query", query).Field("expansions", expansions);
  archive.Field("holds_members", holds_members);
}

void JamResolver::JointPlan::Persist(Archive& archive) {
  archive.Field("aim", aim).Field("agents", agents).Field("moves", moves);
  archive.Field("least_left", least_left).Field("moved_at", moved_at);
}

void JamResolver::Persist(Archive& archive) {
  archive.Field("attempt", attempt_).Field("plans", plans_);
  if (!archive.restoring()) return;
  search_.reset();
  const Grid& grid = crowd_.map.grid();
  const auto exists = [&](AgentId id) { return id < crowd_.roster.size(); };
  const auto is_finite = [](const Vec3& point) { return Length(point) < kInfinity; };
  const auto is_sound = [&](const JointQuery::Member& member) {
    return exists(member.agent) && member.profile < crowd_.map.profiles().size() &&
           is_finite(member.feet);
  };
  if (attempt_) {
    const JointQuery& query = attempt_->query;
    archive.Require(!query.members.empty() && std::ranges::all_of(query.members, is_sound) &&
                        query.members.front().agent == attempt_->aim.leader &&
                        is_finite(query.target) && grid.Contains(query.window.min) &&
                        grid.Contains(query.window.max) && attempt_->expansions >= 0,
                    "a joint search is for agents or places that do not exist");
  }
  for (const JointPlan& plan : plans_) {
    const auto is_walk = [&](const JointMove& move) {
      return std::ranges::count(plan.agents, move.agent) > 0 &&
             std::ranges::all_of(move.route, [&](const Waypoint& waypoint) {
               return waypoint.travel == Travel::kWalk && is_finite(waypoint.position);
             });
    };
    archive.Require(exists(plan.aim.leader) && std::ranges::all_of(plan.agents, exists) &&
                        std::ranges::all_of(plan.moves, is_walk),
                    "a joint plan is for agents or places that do not exist");
  }
}

}  // namespace foothold::nav
