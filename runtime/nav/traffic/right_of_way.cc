#include "runtime/nav/traffic/right_of_way.h"

#include <algorithm>

namespace foothold::nav {
namespace {

constexpr double kLookSeconds = 1;
// Between one agent's searches for a refuge, and between those for a way round.
constexpr double kYieldSeconds = 0.1;
constexpr double kRetrySeconds = 0.3;
// An agent that has not moved for this long is standing, and not just slow.
constexpr double kStandingSeconds = 0.05;
constexpr double kCorneredSeconds = 1;
constexpr double kHeadOnCosine = -0.5;
// An agent gives way to the leader of a chain and its nearest members.
constexpr size_t kMostBetters = 12;
// Also ends the search along a line that closes on itself.
constexpr int kLongestQueue = 32;

}  // namespace

void RightOfWay::Settle() {
  outlooks_.assign(street_.roster.size(), {});
  queue_.clear();
  for (AgentId id = 0; id < street_.roster.size(); ++id) {
    if (!street_.roster[id].self_driven()) continue;
    LookAhead(id);
    if (outlooks_[id].blocker)
      queue_.emplace_back(RankOf(id), street_.conduct[id].betters.size(), id);
  }
  std::ranges::sort(queue_);
  for (const auto& [rank, betters, id] : queue_) {
    if (!outlooks_[id].settled) FollowChain(id);
  }
}

void RightOfWay::LookAhead(AgentId id) {
  const Profile& profile = street_.roster.profile(id);
  street_.TraceWay(id, profile.speed * kLookSeconds + profile.body.radius, way_);
  Outlook& outlook = outlooks_[id];
  const Agent& agent = street_.roster[id];
  outlook.idle = way_.empty() ||
                 ((agent.held_by_guard || agent.turned_away) && !street_.conduct[id].detour.path);
  outlook.blocker.reset();
  if (outlook.idle) return;
  // A chaser walks up to its quarry, but cannot drop or climb onto it.
  const bool walks = std::ranges::all_of(
      way_.stretches(), [](const Stretch& stretch) { return stretch.travel == Travel::kWalk; });
  outlook.blocker = street_.reservations.FirstOn(way_, id, walks ? street_.QuarryOf(id) : id);
}

Rank RightOfWay::RankOf(AgentId id) const {
  const Conduct& conduct = street_.conduct[id];
  if (conduct.role != Role::kOwnWay) return conduct.borrowed;
  // Two who pause by turns would otherwise give way to each other for ever.
  if ((outlooks_[id].idle && !street_.HasPaused(id)) || !street_.roster[id].travelling()) return {};
  return {street_.HasPrecedence(id) ? -1 : conduct.ordered_at, id};
}

bool RightOfWay::IsInChain(AgentId id) const {
  return std::ranges::find(chain_, id) != chain_.end();
}

template <typename Test>
bool RightOfWay::WaitsFor(AgentId id, Test test) const {
  for (int place = 0; place < kLongestQueue; ++place) {
    if (test(id)) return true;
    if (!outlooks_[id].blocker) break;
    id = outlooks_[id].blocker->agent;
  }
  return false;
}

bool RightOfWay::IsQueued(AgentId id) const {
  return street_.Gate(id) < kInfinity && WaitsFor(
                                             id,
                                             [&](AgentId agent) {
                                               return street_.LinkToBook(agent) != nullptr ||
                                                      street_.reservations.HasBooked(agent);
                                             });
}

bool RightOfWay::IsStalled(AgentId id) const {
  // A queue at a link moves, however slowly.
  return street_.conduct[id].still_ticks >= street_.settings.wait_timeout_ticks &&
         !WaitsFor(id, [&](AgentId agent) { return street_.HasPrecedence(agent); });
}

void RightOfWay::FollowChain(AgentId first) {
  Conduct& conduct = street_.conduct[first];
  if (conduct.role == Role::kOwnWay && !street_.roster[first].travelling()) {
    conduct.DropDetour();  // On its way home, it troubles nobody.
    return LookAhead(first);
  }
  rank_ = RankOf(first);
  chain_.clear();
  if (conduct.role == Role::kGivingWay) chain_ = conduct.betters;
  for (AgentId id = first;;) {
    outlooks_[id].settled = true;
    chain_.push_back(id);
    const std::optional<Encounter> blocker = outlooks_[id].blocker;
    if (!blocker || !Confront(blocker->agent)) return;
    id = blocker->agent;
  }
}

bool RightOfWay::Confront(AgentId blocker) {
  const AgentId id = chain_.back();
  const Conduct& own = street_.conduct[id];
  const Outlook& theirs = outlooks_[blocker];
  const Tick standing = street_.Ticks(kStandingSeconds);
  const bool in_chain = IsInChain(blocker);
  const bool movable = street_.IsMovable(blocker);
  const bool stands =
      street_.conduct[blocker].still_ticks >= standing || street_.HasPaused(blocker);
  if (own.role == Role::kOwnWay && (stands || !movable) && TryGoingRound(id)) return false;
  if (in_chain || !movable || theirs.settled || RankOf(blocker) < rank_) {
    if (own.role == Role::kGivingWay && chain_.size() > 1 &&
        (in_chain || own.still_ticks >= standing)) {
      chain_.pop_back();
      AskToYield(id);
    } else if (!in_chain && movable && IsStalled(blocker) && IsStalled(id) &&
               !detours_.IsBarred(id)) {
      // Rank is no reason to stand in the way for ever.
      AskToYield(blocker);
    }
    return false;
  }
  const bool leaves = !theirs.idle && !(theirs.blocker && IsInChain(theirs.blocker->agent));
  return leaves || AskToYield(blocker);
}

bool RightOfWay::TryGoingRound(AgentId id) {
  Conduct& own = street_.conduct[id];
  if (street_.now < own.next_search_at || !detours_.can_search() || !street_.IsMovable(id))
    return false;
  own.next_search_at = street_.now + street_.Ticks(kRetrySeconds);
  const Encounter blocker = *outlooks_[id].blocker;
  const bool oncoming = IsInChain(blocker.agent);
  if (!detours_.GoRound(id, blocker.distance, {&blocker.agent, oncoming ? 1U : 0U})) return false;
  LookAhead(id);
  return true;
}

bool RightOfWay::AskToYield(AgentId id) {
  Conduct& own = street_.conduct[id];
  if (street_.now < own.next_yield_at || !street_.IsMovable(id)) return false;
  own.next_yield_at = street_.now + street_.Ticks(kYieldSeconds);
  // Going round suits those who meet head-on. At a crossing it is quicker to let the other by.
  const auto heading = [&](AgentId agent) {
    return Normalized(street_.roster[agent].body.velocity.xy());
  };
  const bool head_on = own.role == Role::kOwnWay && outlooks_[id].blocker &&
                       Dot(heading(id), heading(chain_.back())) < kHeadOnCosine;
  return !(head_on && TryGoingRound(id)) && Yield(id);
}

bool RightOfWay::Yield(AgentId id) {
  if (chain_.size() > kMostBetters)
    chain_.erase(chain_.begin() + 1, chain_.end() - kMostBetters + 1);
  for (bool asked = true; detours_.can_search(); asked = false) {
    if (detours_.SeekRefuge(id, chain_)) {
      Assign(id, Role::kGivingWay);
      return asked;
    }
    street_.conduct[id].cornered_until = street_.now + street_.Ticks(kCorneredSeconds);
    if (chain_.size() == 1 || street_.conduct[chain_.back()].role != Role::kGivingWay) {
      if (detours_.can_search() && detours_.Escape(id, chain_)) Assign(id, Role::kEscaping);
      break;
    }
    id = chain_.back();
    chain_.pop_back();
  }
  return false;
}

void RightOfWay::Assign(AgentId id, Role role) {
  Conduct& own = street_.conduct[id];
  street_.counts.ways_given += own.role == Role::kOwnWay ? 1 : 0;
  own.role = role;
  own.borrowed = rank_;
  own.betters = chain_;
  if (role == Role::kEscaping) --own.borrowed.escapes;
  LookAhead(id);
}

}  // namespace foothold::nav
