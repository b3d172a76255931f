#include "foothold/nav/roster.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "foothold/core/check.h"
#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

bool LiesOn(const Grid& grid, const Path& path) {
  return std::ranges::all_of(path.segments(), [&](const Path::Segment& segment) {
    return grid.Contains(grid.CellAt(segment.leg.from.xy())) &&
           grid.Contains(grid.CellAt(segment.leg.to.xy()));
  });
}

Vec2 HeadingAt(const Path& path, double along) {
  const Leg& leg = path.segments()[path.SegmentAt(along)].leg;
  return Normalized(leg.to.xy() - leg.from.xy());
}

}  // namespace

bool Roster::Holds(AgentHandle handle) const {
  return handle.slot < size() && agents_[handle.slot].handle == handle &&
         agents_[handle.slot].intent != Intent::kGone;
}

double Roster::ArrivalDistance(AgentId id) const {
  if (agents_[id].intent != Intent::kChase) return kArrivalRadius;
  return profile(id).body.radius + profile(agents_[id].quarry.slot).body.radius + kCatchGap;
}

bool Roster::IsAtGoal(AgentId id, const CollisionWorld& world) const {
  const Agent& agent = agents_[id];
  // A given path may pass its last point on the way, as a patrol's does.
  const auto& [path, progress] = journeys_[id];
  if (agent.intent == Intent::kGivenPath && (!path || path->length() - progress > kArrivalRadius))
    return false;
  const Vec3 offset =
      (agent.intent == Intent::kChase ? agents_[agent.quarry.slot].feet() : agent.goal) -
      agent.feet();
  // Floors that an agent can stand on lie a whole body's height apart. A goal may hover.
  const double height = profile(id).body.height;
  const double highest = agent.intent == Intent::kGoal ? height : height / 2;
  return Length(offset.xy()) <= ArrivalDistance(id) && agent.body.grounded && !agent.on_link() &&
         offset.z > -height / 2 && offset.z <= highest &&
         (agent.intent != Intent::kChase ||
          CanTouch(id, agent.feet(), agents_[agent.quarry.slot].feet(), world));
}

bool Roster::CanTouch(AgentId id, const Vec3& feet, const Vec3& quarry,
                      const CollisionWorld& world) const {
  const AgentId prey = agents_[id].quarry.slot;
  const MoverSettings& own = profile(id).body;
  const MoverSettings& theirs = profile(prey).body;
  // A ray would slip through the seam between two boxes of one wall.
  const double radius = std::min(own.radius, theirs.radius) / 4;
  const Vec3 from = feet + Vec3{0, 0, own.height / 2};
  const Vec3 to = quarry + Vec3{0, 0, agents_[prey].stride.height.value_or(theirs.height) / 2};
  // The world may hold the quarry's own body.
  QueryFilter filter = own.filter;
  if (theirs.filter.ignored_body) filter.also_ignored_body = theirs.filter.ignored_body;
  return !world.Sweep({from - Vec3{0, 0, radius}, radius, 2 * radius}, to - from, filter);
}

void Roster::Put(const Agent& agent, const Journey& journey) {
  const AgentId id = agent.handle.slot;
  FOOTHOLD_CHECK(id < kMostAgents, "the roster has room for another agent");
  FOOTHOLD_CHECK(agent.path.has_path() == journey.path.has_value(),
                 "an agent's path agrees with the path's state");
  agents_.resize(std::max(size(), id + 1));
  journeys_.resize(agents_.size());
  const bool was_present = agents_[id].intent != Intent::kGone;
  const bool is_present = agent.intent != Intent::kGone;
  if (is_present && !was_present) ids_.insert(std::ranges::lower_bound(ids_, id), id);
  if (was_present && !is_present) ids_.erase(std::ranges::lower_bound(ids_, id));
  agents_[id] = agent;
  journeys_[id] = journey;
}

void Roster::Remove(AgentId id) {
  Agent removed = agents_[id];
  FOOTHOLD_CHECK(!removed.path.has_path() && !removed.on_link(),
                 "an agent gives up its path and its link before it is removed");
  removed.intent = Intent::kGone;
  removed.stride = {};
  Put(removed);
}

void Roster::SetOrder(AgentId id, Intent intent, const Vec3& goal, AgentHandle quarry, Tick now) {
  Agent& agent = agents_[id];
  FOOTHOLD_CHECK(agent.intent != Intent::kGone && intent != Intent::kGone,
                 "a removed agent takes no orders");
  if (agent.path.failure() != nullptr) agent.path.Clear();
  agent.intent = intent;
  agent.quarry = quarry;
  agent.ordered_at = now;
  agent.arrived = false;
  MoveGoal(id, goal, now);
}

void Roster::MoveGoal(AgentId id, const Vec3& goal, Tick now) {
  agents_[id].goal = goal;
  ++agents_[id].goal_generation;
  agents_[id].goal_set_at = now;
}

void Roster::SetProfile(AgentId id, ProfileId profile) {
  FOOTHOLD_CHECK(!agents_[id].path.has_path(), "a path is for one profile");
  agents_[id].profile = profile;
  ++agents_[id].profile_version;
}

void Roster::Arrive(AgentId id) {
  FOOTHOLD_CHECK(agents_[id].travelling() && !agents_[id].path.has_path(),
                 "an agent arrives once, and gives up its path");
  agents_[id].path.Clear();
  agents_[id].arrived = true;
  Report(id, Event::Kind::kArrived);
}

void Roster::ApplyPath(AgentId id, Path path, Source source) {
  Agent& agent = agents_[id];
  Journey& journey = journeys_[id];
  FOOTHOLD_CHECK(agent.travelling() && path.profile() == agent.profile,
                 "a path is applied to a travelling agent of the path's profile");
  const bool replaces = journey.path.has_value();
  const double kept =
      replaces ? Dot(HeadingAt(*journey.path, journey.progress), HeadingAt(path, 0)) : 0;
  const double speed = agent.speed * std::max(0.0, kept);
  const LinkStatus place_in_queue = agent.link;
  DropPath(id);
  if (source == Source::kAroundAgents) {
    agent.link = place_in_queue;
    agent.link.TryAgain();
  }
  agent.speed = speed;
  agent.path.Apply(/*rerouted=*/source != Source::kPlanner);
  journey.path = std::move(path);
  for (PathObserver* observer : observers_) observer->OnApplied(id, *journey.path);
  Report(id, replaces ? Event::Kind::kPathReplaced : Event::Kind::kPathFound);
}

void Roster::DropPath(AgentId id) {
  Agent& agent = agents_[id];
  const bool stays_invalid = agent.intent == Intent::kGivenPath && !agent.path.may_serve();
  if (agent.path.has_path()) {
    for (PathObserver* observer : observers_) observer->OnDropped(id);
    journeys_[id] = {};
    agent.speed = 0;
    agent.link.LeaveQueue();
    agent.searches.repair_failed = agent.searches.avoids_timed_out_links = false;
    agent.searches.response.reset();
  }
  agent.path.Clear();
  if (stays_invalid) agent.path.Fail({});
}

void Roster::DoubtPath(AgentId id, double hold_at, bool broken) {
  Agent& agent = agents_[id];
  if (agent.intent == Intent::kGivenPath && broken && agent.path.may_serve())
    Report(id, Event::Kind::kPathInvalid);
  agent.path.Doubt(hold_at, broken);
}

void Roster::WaitForHazard(AgentId id, double hazard_at, Tick now, Tick search_at) {
  PathStatus& path = agents_[id].path;
  path.Wait(std::max(journeys_[id].progress, hazard_at - Guard::kLeastReach),
            {hazard_at, path.wait() ? path.wait()->since : now, search_at});
}

void Roster::FailPath(AgentId id, const Failure& failure) {
  const bool is_news = agents_[id].path.failure() == nullptr;
  DropPath(id);
  agents_[id].path.Fail(failure);
  const bool given = agents_[id].intent == Intent::kGivenPath;
  if (is_news) Report(id, given ? Event::Kind::kPathInvalid : Event::Kind::kNoPath);
}

void Roster::SetProgress(AgentId id, double progress) {
  Journey& journey = journeys_[id];
  FOOTHOLD_CHECK(progress >= 0 && progress <= (journey.path ? journey.path->length() : 0),
                 "an agent's progress lies on its path");
  journey.progress = progress;
}

void Roster::EnterLink(AgentId id, const Path::Segment& segment) {
  Agent& agent = agents_[id];
  agent.link.Enter({segment.leg.from, segment.leg.to, segment.leg.link, agent.profile});
  agent.path.SetHeldByGuard(false);
  agent.speed = 0;
  agent.searches.timed_out_links.clear();
  agent.searches.avoids_timed_out_links = false;
  SetProgress(id, segment.end);
  Report(id, Event::Kind::kLinkBegun);
}

void Roster::FallFromLink(AgentId id) {
  agents_[id].link.Fall();
  Report(id, Event::Kind::kLinkFailed);
}

void Roster::LeaveLink(AgentId id, bool crossed) {
  agents_[id].link.LeaveLink();
  if (crossed) Report(id, Event::Kind::kLinkCrossed);
}

void Roster::Report(AgentId id, Event::Kind kind) {
  if (events_ == nullptr) return;
  const Agent& agent = agents_[id];
  events_->push_back({kind, agent.handle, agent.feet()});
  if (kind == Event::Kind::kNoPath) events_->back().reason = agent.path.failure()->reason;
}

void Roster::ReportStop(AgentId id) {
  for (PathObserver* observer : observers_) observer->OnStopped(id);
}

bool Roster::CanHold(const Agent& agent, const Journey& journey) const {
  const size_t profiles = map_.profiles().size();
  const auto is_finite = [](const Vec3& place) { return std::isfinite(Length(place)); };
  const bool in_range = agent.intent <= Intent::kGivenPath && is_finite(agent.goal) &&
                        is_finite(agent.origin()) && is_finite(agent.feet()) && agent.speed >= 0 &&
                        std::isfinite(agent.speed) &&
                        std::ranges::all_of(agent.searches.trail, is_finite, &Waypoint::position);
  return in_range && agent.handle.slot < size() && agent.quarry.slot < size() &&
         agent.profile < profiles && agent.body_profile() < profiles &&
         agent.path.has_path() == journey.path.has_value() &&
         (!journey.path || (agent.travelling() && journey.path->profile() == agent.profile &&
                            LiesOn(map_.grid(), *journey.path)));
}

void Roster::Persist(Archive& archive) {
  AgentId slots = size();
  archive.Field("slots", slots).Field("ids", ids_);
  if (archive.restoring()) {
    const bool sound = (agents_.empty() ? slots <= kMostAgents : slots == size()) &&
                       std::ranges::adjacent_find(ids_, std::greater_equal()) == ids_.end() &&
                       (ids_.empty() || ids_.back() < slots);
    if (!archive.Require(sound, "the list of agents does not fit this navigator")) return;
    agents_.assign(slots, {});
    journeys_.assign(slots, {});
  }
  archive.Some("agents", agents_, ids_).Some("journeys", journeys_, ids_);
  if (!archive.restoring()) return;
  for (const AgentId id : ids_) {
    const Agent& agent = agents_[id];
    archive.Require(
        agent.handle.slot == id && agent.intent != Intent::kGone && CanHold(agent, journeys_[id]),
        "an agent's numbers are out of range, or its profile, quarry or path does not exist");
  }
}

void Roster::PersistRemoved(Archive& archive) {
  for (AgentId id = 0; id < size(); ++id) {
    Agent& agent = agents_[id];
    if (agent.intent != Intent::kGone) continue;
    archive.Unhashed("removed", agent);
    archive.Require(!archive.restoring() || (agent.intent == Intent::kGone &&
                                             agent.handle.slot == id && CanHold(agent, {})),
                    "a removed agent's numbers are out of range");
  }
}

}  // namespace foothold::nav
