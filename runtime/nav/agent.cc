// The legal transitions of an agent's path and link, and the lists of its saved state.
#include "foothold/nav/agent.h"

#include <algorithm>
#include <cmath>

#include "foothold/core/check.h"

namespace foothold::nav {
namespace {

bool IsLegal(PathState from, PathState to) {
  using enum PathState;
  switch (to) {
    case kNone:
      return true;
    case kUnreachable:
      return from == kNone || from == kUnreachable;
    case kValid:
      return from != kUnreachable;
    case kInDoubt:
      return from == kValid || from == kInDoubt;
    case kBroken:
    case kWaiting:
      return from >= kValid;
  }
  return false;
}

bool IsLegal(LinkState from, LinkState to) {
  using enum LinkState;
  switch (to) {
    case kNone:
      return true;
    case kQueued:
      return from == kNone || from == kQueued || from == kTurnedAway;
    case kTurnedAway:
    case kCrossing:
      return from == kNone || from == kQueued;
    case kFallen:
      return from == kCrossing;
  }
  return false;
}

}  // namespace

void PathStatus::Become(PathState next) {
  FOOTHOLD_CHECK(IsLegal(state_, next), "a path changes state by a legal transition");
  state_ = next;
}

void PathStatus::Apply(bool rerouted) {
  FOOTHOLD_CHECK(!has_path(), "an old path is dropped before a new one is applied");
  Clear();
  Become(PathState::kValid);
  rerouted_ = rerouted;
}

void PathStatus::Doubt(double hold_at, bool broken) {
  FOOTHOLD_CHECK(hold_at < kInfinity, "a path in doubt has a place to stop");
  Become(broken || this->broken() ? PathState::kBroken : PathState::kInDoubt);
  hold_at_ = std::min(hold_at_, hold_at);
}

void PathStatus::HoldAt(double hold_at) {
  Doubt(hold_at, /*broken=*/false);
  hold_at_ = hold_at;
}

void PathStatus::Wait(double hold_at, const HazardWait& wait) {
  Become(PathState::kWaiting);
  hold_at_ = hold_at;
  wait_ = wait;
}

void PathStatus::Confirm() {
  FOOTHOLD_CHECK(has_path(), "only a path that exists is confirmed");
  Become(PathState::kValid);
  hold_at_ = kInfinity;
  wait_.reset();
}

void PathStatus::Fail(const Failure& failure) {
  Become(PathState::kUnreachable);
  failure_ = failure;
}

void PathStatus::Clear() { *this = {}; }

void PathStatus::SetHeldByGuard(bool held) {
  FOOTHOLD_CHECK(has_path(), "the guard looks only along a path");
  held_by_guard_ = held;
}

void PathStatus::Persist(Archive& archive) {
  archive.Field("state", state_).Field("hold_at", hold_at_);
  archive.Field("held_by_guard", held_by_guard_).Field("rerouted", rerouted_);
  archive.Unhashed("wait", wait_);
  if (state_ == PathState::kUnreachable) archive.Field("failure", failure_);
  archive.Require(state_ <= PathState::kWaiting &&
                      (!waiting() || (wait_ && std::isfinite(wait_->hazard_at))) &&
                      (hold_at_ < kInfinity) == (state_ >= PathState::kInDoubt) &&
                      (has_path() || !held_by_guard_),
                  "the path's state does not agree with the place where the agent must stop");
}

void LinkStatus::Become(LinkState next) {
  FOOTHOLD_CHECK(IsLegal(state_, next), "an agent's link changes state by a legal transition");
  state_ = next;
}

void LinkStatus::Wait() {
  if (!turned_away()) Become(LinkState::kQueued);
  ++queued_ticks_;
}

void LinkStatus::TurnAway() { Become(LinkState::kTurnedAway); }

void LinkStatus::TryAgain() {
  if (turned_away()) Become(queued_ticks_ > 0 ? LinkState::kQueued : LinkState::kNone);
}

void LinkStatus::LeaveQueue() {
  if (transit() == nullptr) *this = {};
}

void LinkStatus::Enter(const Transit& transit) {
  Become(LinkState::kCrossing);
  queued_ticks_ = 0;
  transit_ = transit;
}

void LinkStatus::Fall() { Become(LinkState::kFallen); }

void LinkStatus::LeaveLink() {
  FOOTHOLD_CHECK(transit() != nullptr, "only an agent on a link leaves it");
  *this = {};
}

void LinkStatus::Persist(Archive& archive) {
  archive.Field("state", state_).Field("queued_ticks", queued_ticks_);
  if (transit() != nullptr) archive.Field("transit", transit_);
  const bool waits = state_ == LinkState::kQueued || turned_away();
  archive.Require(state_ <= LinkState::kFallen && (waits ? queued_ticks_ >= 0 : queued_ticks_ == 0),
                  "the link's state does not agree with the time spent in its queue");
}

void Failure::Persist(Archive& archive) {
  archive.Field("map_version", map_version).Field("feet", feet);
  archive.Field("goal_generation", goal_generation).Field("reason", reason);
}

void Transit::Persist(Archive& archive) {
  archive.Field("start", start).Field("end", end).Field("link", link).Field("profile", profile);
}

void LinkPenalty::Persist(Archive& archive) {
  archive.Field("start", start).Field("map_version", map_version);
  archive.Field("retry_at", retry_at).Field("avoided", avoided);
}

void SearchMemory::Persist(Archive& archive) {
  archive.Field("latest_request", latest_request).Field("cap", cap);
  archive.Field("repair_failed", repair_failed).Field("timed_out_links", timed_out_links);
  archive.Field("avoids_timed_out_links", avoids_timed_out_links);
  archive.Field("link_penalties", link_penalties).Field("trail", trail);
  archive.Unhashed("response", response);
  archive.Require(response <= Response::kWait, "a response is of no known kind");
}

void Agent::Persist(Archive& archive) {
  archive.Field("handle", handle).Field("intent", intent).Field("goal", goal);
  archive.Field("quarry", quarry).Field("goal_generation", goal_generation);
  archive.Field("goal_set_at", goal_set_at).Field("ordered_at", ordered_at);
  archive.Field("profile", profile).Field("profile_version", profile_version);
  archive.Field("arrived", arrived);

  archive.Field("body", body).Field("speed", speed).Field("external", external);
  // The next tick reads only these parts of the stride.
  archive.Field("stride", stride.distance).Field("pushed", stride.pushed);
  archive.Field("radius", stride.radius).Field("height", stride.height);
  archive.Require(stride.radius ? *stride.radius > 0 && stride.height >= 2 * *stride.radius &&
                                      stride.height < kInfinity
                                : !stride.height,
                  "the agent's capsule has an impossible size");

  archive.Field("path", path).Field("link", link).Field("searches", searches);
}

}  // namespace foothold::nav
