#include "runtime/nav/traffic/right_of_way.h"

#include <algorithm>

namespace foothold::nav {
namespace {

constexpr double kLookSeconds = 1;
// The least time between an agent's searches for a refuge, and for a sidestep.
constexpr double kYieldSeconds = 0.1;
constexpr double kRetrySeconds = 0.3;
// An agent that has not moved for this long is standing, and not just slow.
constexpr double kStandingSeconds = 0.05;
constexpr double kCorneredSeconds = 1;
constexpr double kHeadOnCosine = -0.5;
// An agent yields to at most this many of a chain: the leader, and the nearest members.
constexpr size_t kMostYieldedTo = 12;
// Also ends the walk along a cycle of waiting agents.
constexpr int kLongestQueue = 32;

}  // namespace

void RightOfWay::Settle() {
  ways_ahead_.resize(crowd_.roster.size());
  for (const AgentId id : crowd_.roster.ids()) ways_ahead_[id] = {};
  queue_.clear();
  for (const AgentId id : crowd_.roster.ids()) {
    if (!crowd_.roster[id].self_driven()) continue;
    LookAhead(id);
    if (ways_ahead_[id].blocker && crowd_.avoidance[id].role != Role::kJoint)
      queue_.emplace_back(RankOf(id), crowd_.avoidance[id].yielding_to.size(), id);
  }
  std::ranges::sort(queue_);
  for (const auto& [rank, yielding_to, id] : queue_) {
    if (!ways_ahead_[id].settled) FollowChain(id);
  }
}

void RightOfWay::LookAhead(AgentId id) {
  const Profile& profile = crowd_.roster.profile(id);
  crowd_.TraceWay(id, profile.speed * kLookSeconds + profile.body.radius, way_);
  WayAhead& ahead = ways_ahead_[id];
  const Agent& agent = crowd_.roster[id];
  ahead.idle = way_.empty() || ((agent.path.held_by_guard() || agent.link.turned_away()) &&
                                !crowd_.avoidance[id].detour.path);
  ahead.blocker.reset();
  if (ahead.idle) return;
  // A chaser walks up to its quarry, but cannot drop or climb onto it.
  const bool walks = std::ranges::all_of(
      way_.legs(), [](const SweptLeg& swept) { return IsOnFoot(swept.travel); });
  ahead.blocker = crowd_.reservations.FirstOn(way_, id, walks ? crowd_.QuarryOf(id) : id);
}

Rank RightOfWay::RankOf(AgentId id) const {
  const AvoidanceState& avoidance = crowd_.avoidance[id];
  if (avoidance.role != Role::kOwnWay) return avoidance.inherited_rank;
  // A paused agent keeps its rank, or two that pause in turn would yield to each other for ever.
  if ((ways_ahead_[id].idle && !crowd_.HasPaused(id)) || !crowd_.roster[id].travelling()) return {};
  return {crowd_.HasPrecedence(id) ? -1 : crowd_.roster[id].ordered_at, id};
}

bool RightOfWay::IsInChain(AgentId id) const {
  return std::ranges::find(chain_, id) != chain_.end();
}

bool RightOfWay::IsQueued(AgentId id) const {
  if (crowd_.Gate(id) == kInfinity) return false;
  for (int place = 0; place < kLongestQueue; ++place) {
    if (crowd_.LinkToBook(id) != nullptr || crowd_.reservations.HasBooked(id)) return true;
    if (!ways_ahead_[id].blocker) break;
    id = ways_ahead_[id].blocker->agent;
  }
  return false;
}

void RightOfWay::FollowChain(AgentId first) {
  AvoidanceState& avoidance = crowd_.avoidance[first];
  if (avoidance.role == Role::kOwnWay && !crowd_.roster[first].travelling()) {
    avoidance.DropDetour();  // An agent on its way home asks nobody to move.
    return LookAhead(first);
  }
  rank_ = RankOf(first);
  chain_.clear();
  if (avoidance.role == Role::kGivingWay) chain_ = avoidance.yielding_to;
  for (AgentId id = first;;) {
    ways_ahead_[id].settled = true;
    chain_.push_back(id);
    const std::optional<Encounter> blocker = ways_ahead_[id].blocker;
    if (!blocker || !ResolveBlocker(blocker->agent)) return;
    id = blocker->agent;
  }
}

bool RightOfWay::ResolveBlocker(AgentId blocker) {
  const AgentId id = chain_.back();
  const AvoidanceState& own = crowd_.avoidance[id];
  const WayAhead& theirs = ways_ahead_[blocker];
  const Tick standing = crowd_.Ticks(kStandingSeconds);
  const bool in_chain = IsInChain(blocker);
  const bool movable = crowd_.IsMovable(blocker);
  const bool stands =
      crowd_.avoidance[blocker].still_ticks >= standing || crowd_.HasPaused(blocker);
  if (own.role == Role::kOwnWay && (stands || !movable) && TryGoingRound(id)) return false;
  if (in_chain || !movable || theirs.settled || RankOf(blocker) < rank_) {
    if (own.role == Role::kGivingWay && chain_.size() > 1 &&
        (in_chain || own.still_ticks >= standing)) {
      chain_.pop_back();
      AskToYield(id);
    }
    return false;
  }
  const bool leaves = !theirs.idle && !(theirs.blocker && IsInChain(theirs.blocker->agent));
  return leaves || AskToYield(blocker);
}

bool RightOfWay::TryGoingRound(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  if (crowd_.now < own.next_search_at || !detours_.can_search() || !crowd_.IsMovable(id))
    return false;
  own.next_search_at = crowd_.now + crowd_.Ticks(kRetrySeconds);
  const Encounter blocker = *ways_ahead_[id].blocker;
  const bool oncoming = IsInChain(blocker.agent);
  if (!detours_.GoRound(id, blocker.distance, {&blocker.agent, oncoming ? 1U : 0U})) return false;
  LookAhead(id);
  return true;
}

bool RightOfWay::AskToYield(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  if (crowd_.now < own.next_yield_at || !crowd_.IsMovable(id)) return false;
  own.next_yield_at = crowd_.now + crowd_.Ticks(kYieldSeconds);
  // Agents that meet head-on sidestep. At a crossing it is quicker to let the other agent pass.
  const auto heading = [&](AgentId agent) {
    return Normalized(crowd_.roster[agent].body.velocity.xy());
  };
  const bool head_on = own.role == Role::kOwnWay && ways_ahead_[id].blocker &&
                       Dot(heading(id), heading(chain_.back())) < kHeadOnCosine;
  return !(head_on && TryGoingRound(id)) && Yield(id);
}

bool RightOfWay::Yield(AgentId id) {
  if (chain_.size() > kMostYieldedTo)
    chain_.erase(chain_.begin() + 1, chain_.end() - kMostYieldedTo + 1);
  for (bool asked = true; detours_.can_search(); asked = false) {
    if (detours_.SeekRefuge(id, chain_)) {
      GiveWay(id);
      return asked;
    }
    crowd_.avoidance[id].cornered_until = crowd_.now + crowd_.Ticks(kCorneredSeconds);
    if (chain_.size() == 1 || crowd_.avoidance[chain_.back()].role != Role::kGivingWay) {
      crowd_.avoidance[chain_.front()].headway.cornered_another_at = crowd_.now;
      break;
    }
    id = chain_.back();
    chain_.pop_back();
  }
  return false;
}

void RightOfWay::GiveWay(AgentId id) {
  AvoidanceState& own = crowd_.avoidance[id];
  crowd_.counts.ways_given += own.role == Role::kOwnWay ? 1 : 0;
  own.role = Role::kGivingWay;
  own.inherited_rank = rank_;
  own.yielding_to = chain_;
  LookAhead(id);
}

}  // namespace foothold::nav
