#include "runtime/nav/traffic/traffic.h"

#include <algorithm>

#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

constexpr double kLongestRefugeSeconds = 3;
// An agent that stepped aside goes home after this long undisturbed.
constexpr double kPeaceSeconds = 1;
// An agent in a refuge watches this much of another agent's way, in metres.
constexpr double kWatchedWay = 12;
// An agent that has come off a link goes first for this long.
constexpr double kPrecedenceSeconds = 2;
constexpr double kSamePlace = 0.002;

}  // namespace

Traffic::Traffic(const NavMap& map, const CollisionWorld& world, const Settings& settings,
                 Roster& roster, Follower& follower, LinkQueue& link_queue, PathAcceptor& acceptor)
    : follower_(follower),
      link_queue_(link_queue),
      acceptor_(acceptor),
      crowd_{map, settings, roster},
      detours_(crowd_),
      right_of_way_(crowd_, detours_),
      jams_(crowd_, detours_),
      bypasses_(world, crowd_, detours_, acceptor),
      overlaps_(world, crowd_) {
  roster.AddObserver(*this);
}

void Traffic::AddAgent() {
  crowd_.avoidance.emplace_back();
  crowd_.reservations.AddAgent();
}

void Traffic::OnOrder(AgentId id) {
  crowd_.avoidance[id] = {.first_until = crowd_.avoidance[id].first_until};
  if (!crowd_.roster[id].on_link()) crowd_.reservations.Cancel(id);
}

void Traffic::OnNewProfile(AgentId id) {
  crowd_.avoidance[id].Resume();
  crowd_.avoidance[id].headway = {};
  if (crowd_.roster[id].intent != Intent::kGone) overlaps_.Track(id);
}

void Traffic::OnRemoved(AgentId id) {
  crowd_.avoidance[id] = {};
  crowd_.reservations.Release(id);
}

Journey* Traffic::DetourOf(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  return own.detour.path || own.aside ? &own.detour : nullptr;
}

void Traffic::OnApplied(AgentId id, const Path& path) {
  crowd_.avoidance[id].aside = false;
  jams_.OnNewPath(id, path);
}

void Traffic::OnDropped(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  if (own.rejoin_at) own.DropDetour();
  own.waited_ticks = 0;
  if (!crowd_.roster[id].on_link()) crowd_.reservations.Cancel(id);
}

void Traffic::Move(Tick now) {
  Roster& roster = crowd_.roster;
  const auto for_each_driven = [&](void (Traffic::*stage)(AgentId)) {
    for (const AgentId id : roster.ids()) {
      if (roster[id].self_driven()) (this->*stage)(id);
    }
  };
  crowd_.now = now;
  steps_.resize(roster.size());
  for (const AgentId id : roster.ids()) steps_[id] = {};
  detours_.BeginTick();

  bypasses_.Run();
  const std::optional<AgentId> at_hazard = jams_.Plan();
  for_each_driven(&Traffic::TimeOut);
  for_each_driven(&Traffic::Reconsider);
  const std::span<const AgentId> queue = link_queue_.Form();
  BookLinks(queue, /*turned_away=*/false);
  right_of_way_.Settle();
  // An agent that its link has turned away books last, so that it can be asked to step aside.
  BookLinks(queue, /*turned_away=*/true);
  overlaps_.Mark();
  for_each_driven(&Traffic::Advance);
  for_each_driven(&Traffic::TrackShove);
  for (const AgentId id : overlaps_.PutBackIntruders()) UndoStep(id);
  jams_.EndMoves();
  if (at_hazard && steps_[*at_hazard].outcome == Follower::Outcome::kOnItsWay)
    GiveUpPath(*at_hazard);
  for (const AgentId id : roster.ids()) EndTick(id);
}

void Traffic::TimeOut(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  if (own.waited_ticks < crowd_.settings.wait_timeout_ticks || own.role != Role::kOwnWay ||
      !crowd_.roster.journey(id).path || !crowd_.IsMovable(id) || !detours_.can_search_far()) {
    return;
  }
  // Both waits time out together, so rerouting would cancel the search for another link every time.
  if (acceptor_.SeeksWayRoundQueue(id)) return;
  own.waited_ticks = 0;
  // A queuing agent looks for another link instead, unless its way to this link is barred.
  if (own.queued && !detours_.IsBarred(id)) return;
  ++crowd_.counts.timeouts;
  acceptor_.Reroute(id, detours_.FindOtherRoute(id), crowd_.now);
}

void Traffic::Reconsider(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  if (own.role == Role::kJoint) return;
  if (own.role != Role::kOwnWay && HasGivenWay(id)) {
    own.Resume();
    if (!crowd_.roster[id].travelling())
      own.next_search_at = crowd_.now + crowd_.Ticks(kPeaceSeconds);
  }
  if (own.role != Role::kOwnWay || own.detour.path || !detours_.can_search()) return;
  if (own.aside && crowd_.roster.journey(id).path) ReturnToPath(id);
  if (own.home && crowd_.now >= own.next_search_at) ReturnHome(id);
}

bool Traffic::HasGivenWay(AgentId id) {
  const AvoidanceState& own = crowd_.avoidance[id];
  if (own.still_ticks >= crowd_.Ticks(kLongestRefugeSeconds) && !own.detour.path) return true;
  if (own.detour.path) {
    return own.waited_ticks >= crowd_.settings.wait_timeout_ticks &&
           crowd_.now - own.detour.path->applied_at() >= crowd_.Ticks(kLongestRefugeSeconds) &&
           own.still_ticks > 0;
  }
  return std::ranges::none_of(own.yielding_to, [&](AgentId other) {
    // A leader that pauses or is between detours has no way to trace just now.
    const AvoidanceState& theirs = crowd_.avoidance[other];
    const bool will_resume = theirs.role == Role::kOwnWay && !theirs.detour.path &&
                             (theirs.aside || crowd_.HasPaused(other));
    if (other == own.yielding_to.front() && will_resume && crowd_.roster.journey(other).path)
      return true;
    crowd_.TraceWay(other, kWatchedWay, way_);
    return way_.Approaches(crowd_.roster[id].body.feet.xy());
  });
}

void Traffic::ReturnToPath(AgentId id) {
  const Agent& agent = crowd_.roster[id];
  const auto& [path, progress] = crowd_.roster.journey(id);
  if (Distance(agent.body.feet.xy(), path->PointAt(progress).xy()) < kSamePlace) {
    crowd_.avoidance[id].aside = false;
  } else if (!agent.path.broken() && agent.body.grounded && !detours_.Rejoin(id)) {
    GiveUpPath(id);
  }
}

void Traffic::GiveUpPath(AgentId id) {
  const bool barred = !crowd_.roster[id].path.broken() && detours_.IsHazardNear(id);
  steps_[id].outcome = barred ? Follower::Outcome::kBarred : Follower::Outcome::kOffPath;
}

void Traffic::ReturnHome(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  own.next_search_at = crowd_.now + crowd_.Ticks(kPeaceSeconds);
  if (Distance(crowd_.roster[id].body.feet.xy(), own.home->xy()) < kSamePlace) {
    own.home.reset();
  } else if (crowd_.IsMovable(id)) {
    detours_.GoHome(id);
  }
}

void Traffic::BookLinks(std::span<const AgentId> queue, bool turned_away) {
  for (const AgentId id : queue) {
    if (crowd_.roster[id].link.turned_away() != turned_away || crowd_.LinkToBook(id) == nullptr ||
        crowd_.reservations.HasBooked(id))
      continue;
    way_.Clear();
    const double end = crowd_.EndOfBooking(id, *crowd_.LinkToBook(id));
    crowd_.TracePath(id, crowd_.roster.journey(id).progress, end, way_);
    crowd_.reservations.Book(id, way_);
  }
}

std::optional<double> Traffic::ReserveRoom(AgentId id) {
  if (crowd_.roster[id].on_link() || crowd_.reservations.HasBooked(id)) return std::nullopt;
  const double reach = Guard::Reach(crowd_.roster.profile(id), crowd_.settings.tick_seconds);
  crowd_.TraceWay(id, reach, way_);
  // A detour ends no later than the gate.
  const double to_gate = crowd_.avoidance[id].detour.path
                             ? kInfinity
                             : std::max(0.0, crowd_.Gate(id) - crowd_.roster.journey(id).progress);
  const double limit = std::min(to_gate, jams_.RoomOn(id, way_));
  const std::optional<double> room = crowd_.reservations.Reserve(id, way_, std::min(reach, limit));
  return limit < reach ? std::min(room.value_or(limit), limit) : room;
}

void Traffic::Advance(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  StepRecord& step = steps_[id];
  step.progress = crowd_.roster.journey(id).progress;
  step.detour_progress = own.detour.progress;

  const std::optional<double> room = ReserveRoom(id);
  step.held = room.has_value();
  if (own.detour.path) {
    const bool was_aside = std::exchange(own.aside, true);
    const double ahead = std::min(room.value_or(kInfinity), way_.length());
    if (!follower_.AdvanceAside(id, own.detour, ahead)) {
      // A new detour was clear on the map, so it has met something that the map does not show. An
      // agent still on its path keeps the path, because the next detour would fail the same way.
      if (own.rejoin_at && own.detour.path->applied_at() == crowd_.now) {
        own.aside = was_aside;
        if (was_aside) GiveUpPath(id);
      }
      own.DropDetour();
    }
  } else if (own.aside || own.role != Role::kOwnWay) {
    follower_.Stand(id);
    step.held = own.role != Role::kOwnWay;
  } else {
    step.outcome = follower_.Advance(id, room);
  }
  // A shove may be undone, so until all have moved it must not bar anyone's way.
  if (crowd_.roster[id].stride.pushed == 0) overlaps_.Track(id);
}

void Traffic::TrackShove(AgentId id) {
  if (crowd_.roster[id].stride.pushed > 0) overlaps_.Track(id);
}

void Traffic::UndoStep(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  StepRecord& step = steps_[id];
  if (!crowd_.roster[id].on_link()) crowd_.roster.SetProgress(id, step.progress);
  if (own.detour.path) own.detour.progress = step.detour_progress;
  step.held = true;
  // The shove that took the agent off its path is undone too.
  if (step.outcome == Follower::Outcome::kOffPath && !own.aside)
    step.outcome = Follower::Outcome::kOnItsWay;
}

void Traffic::EndTick(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  const Agent& agent = crowd_.roster[id];
  const Journey& journey = crowd_.roster.journey(id);
  StepRecord& step = steps_[id];
  if (own.detour.path && own.detour.progress >= own.detour.path->length() - kTouchMargin) {
    if (own.rejoin_at) {
      crowd_.roster.SetProgress(id, *own.rejoin_at);
      own.aside = false;
    }
    own.DropDetour();
  }

  const bool still = agent.stride.distance < kTouchMargin && !agent.on_link();
  if (!still) own.still_ticks = 0;
  if (still && (own.role != Role::kOwnWay || !crowd_.HasPaused(id))) ++own.still_ticks;
  if (still || !agent.self_driven()) crowd_.reservations.ReleaseRoomAhead(id);
  if (journey.progress > step.progress + kTouchMargin) own.waited_ticks = 0;
  if (still && step.held) {
    ++own.waited_ticks;
    crowd_.counts.waiting_ticks += agent.travelling() ? 1 : 0;
  }
  own.queued = still && step.held && step.outcome == Follower::Outcome::kOnItsWay &&
               right_of_way_.IsQueued(id);
  if (own.queued) step.outcome = Follower::Outcome::kQueued;
  UpdateBooking(id, still);
  jams_.TrackHeadway(id, /*hindered=*/step.held || own.aside);
}

void Traffic::UpdateBooking(AgentId id, bool still) {
  const Agent& agent = crowd_.roster[id];
  if (agent.on_link())
    crowd_.avoidance[id].first_until = crowd_.now + 1 + crowd_.Ticks(kPrecedenceSeconds);
  if (!crowd_.reservations.HasBooked(id)) return;
  const bool over = steps_[id].outcome == Follower::Outcome::kCrossed || agent.link.fallen();
  if (over || still) {
    crowd_.reservations.Cancel(id);
  } else {
    crowd_.reservations.Shorten(id);
  }
}

void Traffic::Persist(Archive& archive) {
  const Roster& roster = crowd_.roster;
  if (archive.restoring()) crowd_.avoidance.assign(roster.size(), {});
  archive.Some("avoidance", crowd_.avoidance, roster.ids()).Unhashed("counts", crowd_.counts);
  crowd_.reservations.Persist(archive, roster.ids());
  jams_.Persist(archive);
  bypasses_.Persist(archive);
  if (!archive.restoring()) return;
  for (const AgentId id : roster.ids()) {
    const AvoidanceState& own = crowd_.avoidance[id];
    const auto exists = [&](AgentId other) { return other < roster.size(); };
    archive.Require(std::ranges::all_of(own.yielding_to, exists) &&
                        (!own.detour.path || own.detour.path->profile() == roster[id].profile) &&
                        (!own.rejoin_at || roster.journeys()[id].path),
                    "a detour's profile or path, or an agent that it yields to, does not exist");
  }
}

}  // namespace foothold::nav
