#include "runtime/nav/scheduling/path_acceptor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/nav/following/evasion.h"
#include "runtime/nav/following/guard.h"
#include "runtime/nav/following/motion_guard.h"

namespace foothold::nav {
namespace {

// In metres. See Acceptance::kIfCheaper.
constexpr double kLeastGain = 0.01;
// An agent that waits for a moving body looks for a way round this often.
constexpr double kSecondsBetweenTries = 0.5;

}  // namespace

void PathAcceptor::Run(Tick now) {
  now_ = now;
  scheduler_.Run(now, roster_.ids(), *this);
}

bool PathAcceptor::ClearOutdatedFailure(AgentId id) {
  constexpr double kNoticeableMove = 0.01;
  const Agent& agent = roster_[id];
  const Failure* failure = agent.path.failure();
  if (failure == nullptr) return false;
  if (failure->map_version == map_.version() && failure->goal_generation == agent.goal_generation &&
      Distance(failure->feet, agent.origin()) < kNoticeableMove) {
    return false;
  }
  // Agents that share the nearest place push each other off it, which is no reason to go back.
  const bool is_new_task = failure->map_version != map_.version() ||
                           failure->goal_generation != agent.goal_generation ||
                           failure->reason == NoPathReason::kStart;
  if (job_maker_.HasRoute(id) || (is_new_task && job_maker_.FindNearer(id, agent.origin()))) {
    roster_.DropPath(id);
    return true;
  }
  roster_.FailPath(
      id, {map_.version(), agent.origin(), agent.goal_generation, job_maker_.WhyNoPath(id)});
  return false;
}

bool PathAcceptor::HasPartialPath(AgentId id) const {
  const Agent& agent = roster_[id];
  const std::optional<Path>& path = roster_.journey(id).path;
  if (!settings_.partial_paths || !path) return false;
  const Vec3 miss = OnFloorBelow(map_, agent.profile, agent.goal) - path->PointAt(kInfinity);
  return Length(miss.xy()) > roster_.ArrivalDistance(id) ||
         std::abs(miss.z) > map_.profile(agent.profile).body.height / 2;
}

bool PathAcceptor::CanGetFarther(AgentId id) {
  if (!map_changed_ || !HasPartialPath(id)) return false;
  const Vec3 end = roster_.journey(id).path->PointAt(kInfinity);
  return job_maker_.HasRoute(id) || job_maker_.FindNearer(id, end).has_value();
}

bool PathAcceptor::CanJoin(AgentId id, const Route& route) {
  route_ = route;
  JoinFromFeet(roster_[id]);
  return RouteCost(map_, roster_[id].profile, route_, sweeper_).has_value();
}

bool PathAcceptor::Offer(AgentId id, const Route& route, Tick now) {
  now_ = now;
  route_ = route;
  return OfferRoute(id, NewStamp(id, map_.version())) != DeliveryResult::kRefused;
}

void PathAcceptor::Reroute(AgentId id, const Route& route, Tick now) {
  const Agent& agent = roster_[id];
  if (agent.intent == Intent::kGivenPath ||
      roster_.journey(id).path->stamp().goal_generation != agent.goal_generation)
    return;
  // Take the request number only once the route has passed, so that a failure cancels no search.
  const Stamp stamp = {last_request_ + 1, map_.version(), agent.goal_generation,
                       agent.profile_version};
  std::optional<Path> path = Path::Make(map_, agent.profile, route, stamp, now, sweeper_);
  if (!path || !PassesGuard(id, *path)) return;
  roster_.searches(id).latest_request = ++last_request_;
  scheduler_.Withdraw(id);
  scheduler_.Cancel(id);
  roster_.ApplyPath(id, *std::move(path), Roster::Source::kAroundAgents);
}

void PathAcceptor::Adopt(AgentId id, const Route& route, Tick now) {
  const Stamp stamp = NewStamp(id, map_.version());
  std::optional<Path> path = Path::Make(map_, roster_[id].profile, route, stamp, now, sweeper_);
  if (!path) return roster_.DropPath(id);
  path->IgnoreCosts();
  roster_.ApplyPath(id, *std::move(path));
}

bool PathAcceptor::SeeksWayRoundQueue(AgentId id) const {
  const Job* job = scheduler_.JobOf(id);
  return (roster_[id].searches.avoids_timed_out_links && scheduler_.waiting(id)) ||
         (job != nullptr && job->round_queue);
}

void PathAcceptor::Prepare(Job& job) {
  job.stamp = NewStamp(job.query.agent, map_.version());
  job_maker_.Fill(job);
  roster_.searches(job.query.agent).avoids_timed_out_links = false;
}

Stamp PathAcceptor::NewStamp(AgentId id, uint64_t map_version) {
  const Agent& agent = roster_[id];
  roster_.searches(id).latest_request = ++last_request_;
  return {last_request_, map_version, agent.goal_generation, agent.profile_version};
}

bool PathAcceptor::IsCurrent(AgentId id, const Stamp& stamp) const {
  const Agent& agent = roster_[id];
  return agent.travelling() && stamp.request == agent.searches.latest_request &&
         stamp.goal_generation == agent.goal_generation &&
         stamp.profile_version == agent.profile_version;
}

DeliveryResult PathAcceptor::Deliver(const Job& job, JobOutcome outcome, const Route& found) {
  const AgentId id = job.query.agent;
  if (outcome == JobOutcome::kCancelled || !IsCurrent(id, job.stamp))
    return DeliveryResult::kRefused;
  if (outcome == JobOutcome::kFound) return DeliverRoute(job, found);
  const Agent& agent = roster_[id];
  SearchMemory& searches = roster_.searches(id);
  if (job.kind == Job::Kind::kRepair) {
    searches.repair_failed = true;
  } else if (outcome == JobOutcome::kOutOfBudget) {
    searches.cap = 2 * job.cap;
    searches.avoids_timed_out_links = job.round_queue;
  } else if (job.round_queue) {
    // There is no other way, so the agent must wait. Its next timeout may try the other queues
    // again.
    searches.timed_out_links.clear();
    // A replan request that was merged into this search still needs its own answer.
    if (agent.path.hold_at() < kInfinity) scheduler_.Ask(id, now_, /*danger=*/false);
    return DeliveryResult::kNotNeeded;
  } else if (!job.query.avoided_links.empty()) {
    for (LinkPenalty& penalty : searches.link_penalties) penalty.avoided = false;
  } else if (!job_maker_.HasOtherEnd(job)) {
    return DeliverNoPath(job);
  }
  scheduler_.Ask(id, now_, /*danger=*/agent.path.broken());
  return DeliveryResult::kRefused;
}

DeliveryResult PathAcceptor::DeliverRoute(const Job& job, const Route& found) {
  const AgentId id = job.query.agent;
  route_ = job.lead_in;
  route_.insert(route_.end(), found.begin(), found.end());
  route_.insert(route_.end(), job.lead_out.begin(), job.lead_out.end());
  const DeliveryResult offer = OfferRoute(id, job.stamp, job.round_queue);
  if (offer == DeliveryResult::kRefused) {
    roster_.searches(id).repair_failed = job.kind == Job::Kind::kRepair;
    // The agent stops, so that the next route begins where it stands.
    if (roster_[id].path.has_path()) roster_.HoldHere(id);
    // If the map is unchanged, an urgent search would only return the same route sooner.
    scheduler_.Ask(id, now_, /*danger=*/job.stamp.map_version != map_.version());
    return DeliveryResult::kRefused;
  }
  if (offer == DeliveryResult::kUsed &&
      HasGrownCostlier(*roster_.journey(id).path, *job.query.map)) {
    scheduler_.Ask(id, now_, /*danger=*/false);
  }
  if (settings_.merge_radius > 0 && job.kind == Job::Kind::kSearch && !HasPartialPath(id) &&
      job.query.avoided_links.empty())
    MergeNeighbours(job, found);
  return offer;
}

DeliveryResult PathAcceptor::DeliverNoPath(const Job& job) {
  const AgentId id = job.query.agent;
  // A straight line can pass where no standing point lies.
  route_ = job_maker_.StraightRoute(id);
  if (const DeliveryResult offer = OfferRoute(id, job.stamp); offer != DeliveryResult::kRefused)
    return offer;
  // Keep the old path if the map allows it, unless the guard finds it blocked.
  const auto& [path, progress] = roster_.journey(id);
  if (CostOfOldPath(id) && !(roster_[id].path.broken() && GuardStop(id, *path, progress))) {
    roster_.ConfirmPath(id);
    return DeliveryResult::kNotNeeded;
  }
  roster_.FailPath(id, {job.stamp.map_version, job.lead_in.front().position,
                        job.stamp.goal_generation, job.no_path_reason});
  scheduler_.Withdraw(id);
  return DeliveryResult::kUsed;
}

void PathAcceptor::MergeNeighbours(const Job& job, const Route& found) {
  for (const AgentId id : scheduler_.queue()) {
    const Agent& agent = roster_[id];
    if (!scheduler_.waiting(id) || agent.profile != job.query.profile ||
        agent.searches.avoids_timed_out_links || !agent.searches.link_penalties.empty() ||
        Distance(agent.origin(), job.lead_in.front().position) > settings_.merge_radius ||
        Distance(agent.goal, job.lead_out.back().position) > settings_.merge_radius) {
      continue;
    }
    route_ = found;
    route_.push_back({agent.goal});
    const Tick asked_at = scheduler_.asked_at(id);
    if (OfferRoute(id, NewStamp(id, job.stamp.map_version)) != DeliveryResult::kRefused)
      scheduler_.Merge(id, asked_at, now_);
  }
}

DeliveryResult PathAcceptor::OfferRoute(AgentId id, const Stamp& stamp, bool round_queue) {
  const Agent& agent = roster_[id];
  JoinFromFeet(agent);
  if (!smoother_.Smooth(map_, agent.profile, route_)) return DeliveryResult::kRefused;

  // The costs of two paths say nothing if one of them ends short.
  const bool ends_elsewhere =
      HasPartialPath(id) && roster_.journey(id).path->PointAt(kInfinity) != route_.back().position;
  const std::optional<double> old_cost =
      agent.path.broken() || ends_elsewhere ? std::nullopt : CostOfOldPath(id);
  if (old_cost && !ReplacesValidPath(id, *old_cost, round_queue)) {
    roster_.ConfirmPath(id);
    return DeliveryResult::kNotNeeded;
  }
  std::optional<Path> path = Path::Make(map_, agent.profile, route_, stamp, now_, sweeper_);
  if (path && !AllowForMotion(id, *path)) return DeliveryResult::kNotNeeded;
  if (!path || !PassesGuard(id, *path)) return DeliveryResult::kRefused;
  // Any valid path answers a request that was made because the old path broke.
  if (agent.path.broken()) scheduler_.Withdraw(id);
  roster_.searches(id).cap = 0;
  roster_.ApplyPath(id, *std::move(path),
                    round_queue ? Roster::Source::kAroundQueue : Roster::Source::kPlanner);
  return DeliveryResult::kUsed;
}

bool PathAcceptor::ReplacesValidPath(AgentId id, double old_cost, bool round_queue) {
  const Agent& agent = roster_[id];
  const auto new_cost = [&] { return *RouteCost(map_, agent.profile, route_, sweeper_); };
  if (round_queue) {
    const double waited = static_cast<double>(agent.link.queued_ticks()) * settings_.tick_seconds *
                          map_.profile(agent.profile).speed;
    return new_cost() <= old_cost + waited - kLeastGain;
  }
  if (agent.path.rerouted() || settings_.accept_path == Acceptance::kNever) return false;
  return settings_.accept_path == Acceptance::kAlways ||
         new_cost() <= old_cost - std::max(kLeastGain, settings_.least_gain * old_cost);
}

bool PathAcceptor::AllowForMotion(AgentId id, Path& path) {
  const Agent& agent = roster_[id];
  // It is the guard that keeps a waiting agent out of the way.
  if (moving_.empty() || !settings_.guard || agent.on_link()) return true;
  const MotionGuard guard(world_, map_, agent, moving_);
  const std::optional<double> closes_at = guard.ClosesAt(path);
  if (!closes_at) return true;

  const auto& [old, progress] = roster_.journey(id);
  const bool may_keep = old && old->stamp().goal_generation == agent.goal_generation;
  const std::optional<Hazard> hazard =
      may_keep ? job_maker_.HazardAfter(*old, progress) : std::nullopt;
  if (may_keep && !hazard && !agent.path.broken()) {
    roster_.ConfirmPath(id);
    return false;
  }
  // The forecast is rough, so a wider way must be clearly quicker than waiting.
  const double worth = guard.SecondsUntilOpen(path) * map_.profile(agent.profile).speed / 2;
  if (std::optional<Path> wider = FindWiderPath(map_, guard, path, *closes_at, worth, sweeper_)) {
    path = *std::move(wider);
    return true;
  }
  // Bodies may keep crossing the only way round a hazard that will never go by itself.
  const std::optional<HazardWait>& wait = agent.path.wait();
  const bool overdue = wait && now_ - wait->since >= settings_.wait_timeout_ticks;
  if (hazard && (!overdue || guard.IsNearMovingBody(old->PointAt(hazard->at))) &&
      guard.Advise(*old, progress, std::max(progress, hazard->at - Guard::kLeastReach)).safe) {
    scheduler_.Withdraw(id);
    roster_.WaitForHazard(id, hazard->at, now_,
                          now_ + 1 + Floor(kSecondsBetweenTries / settings_.tick_seconds));
    return false;
  }
  if (guard.Advise(path, 0, kInfinity).safe) return true;
  if (std::optional<Path> evasive = FindEvasivePath(map_, guard, path, sweeper_))
    path = *std::move(evasive);
  return true;
}

std::optional<double> PathAcceptor::GuardStop(AgentId id, const Path& path, double begin) {
  const Profile& profile = map_.profile(path.profile());
  const Guard guard(world_, profile);
  const double reach = Guard::Reach(profile, settings_.tick_seconds);
  const std::optional<double> stop =
      guard.LookAlong(roster_[id].origin(), path, begin, begin + reach);
  if (stop) roster_.ReportTouch(id, path.PointAt(*stop));
  return stop;
}

bool PathAcceptor::PassesGuard(AgentId id, const Path& path) {
  if (!settings_.guard || !GuardStop(id, path, 0)) return true;
  ++guard_stops_;
  return false;
}

void PathAcceptor::JoinFromFeet(const Agent& agent) {
  const Vec3 feet = agent.origin();
  if (Distance(feet, route_.front().position) < kTouchMargin) {
    route_.front().position = feet;
    return;
  }
  const auto nearest = std::ranges::min_element(
      route_, {}, [&](const Waypoint& at) { return Distance(feet, at.position); });
  if (sweeper_.Probe(map_, agent.profile, {feet, nearest->position}).clear())
    route_.erase(route_.begin(), nearest);
  route_.front() = {route_.front().position};
  route_.insert(route_.begin(), {feet});
}

std::optional<double> PathAcceptor::CostOfOldPath(AgentId id) {
  const auto& [path, progress] = roster_.journey(id);
  if (!path || path->stamp().goal_generation != roster_[id].goal_generation) return std::nullopt;
  if (job_maker_.HazardAfter(*path, progress)) return std::nullopt;
  return RouteCost(map_, path->profile(), path->Between(progress, kInfinity), sweeper_);
}

bool PathAcceptor::HasGrownCostlier(const Path& path, const NavMap& before) const {
  return before.version() != map_.version() &&
         std::ranges::any_of(path.segments(), [&](const Path::Segment& segment) {
           const auto cost_on = [&](const NavMap& map) {
             return TerrainCost(map, segment.leg.from.xy(), segment.leg.to.xy());
           };
           return !segment.is_link() && cost_on(map_) > cost_on(before);
         });
}

void PathAcceptor::Persist(Archive& archive) {
  archive.Field("last_request", last_request_).Unhashed("smoother", smoother_);
  archive.Unhashed("guard_stops", guard_stops_).Unhashed("job_maker", job_maker_);
}

}  // namespace foothold::nav
