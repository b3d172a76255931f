#include "runtime/nav/following/follower.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "runtime/nav/following/evasion.h"
#include "runtime/nav/following/external_mover.h"
#include "runtime/nav/following/falling.h"
#include "runtime/nav/following/guard.h"
#include "runtime/nav/following/motion_guard.h"
#include "runtime/nav/search/endpoints.h"

namespace foothold::nav {
namespace {

// Within this distance of its path, an agent steers back with its next step.
constexpr double kMostStray = 0.05;
// A step that falls short by no more than this counts as complete.
constexpr double kStepTolerance = 0.002;

bool HasStrayed(const Agent& agent, const Journey& journey) {
  return Distance(agent.body.feet.xy(), journey.path->PointAt(journey.progress).xy()) > kMostStray;
}

// On a link the navigator moves the real body, even if the game has its own mover.
void ReportOwnMove(Motion& motion) {
  if (motion.external) motion.external = {.feet = motion.body.feet};
}

}  // namespace

Follower::Outcome Follower::Advance(AgentId id, std::optional<double> room) {
  const Agent& agent = roster_[id];
  const Journey& journey = roster_.journey(id);
  roster_.TryLinkAgain(id);
  if (agent.on_link()) return Cross(id);
  if (!journey.path) {
    // The map knows no way from the rim of a floor, or from a place that only just has room.
    const Failure* failure = agent.path.failure();
    if (failure != nullptr && failure->reason == NoPathReason::kStart) {
      Recover(id);
    } else {
      Stand(id);
    }
    return Outcome::kOnItsWay;
  }
  // The agent was pushed or carried off its path. A step would snap it all the way back.
  if (HasStrayed(agent, journey)) {
    Stand(id);
    return Outcome::kOffPath;
  }
  if (const Path::Segment* link = room ? nullptr : LinkToEnter(id)) return Enter(id, *link);

  double limit = Limit(id);
  const Outcome guarded = settings_.guard ? ConsultGuard(id, limit) : Outcome::kOnItsWay;
  limit = LimitForMotion(id, *journey.path, journey.progress, limit);
  const double free = std::clamp(limit - journey.progress, 0.0, room.value_or(kInfinity));
  if (free > kTouchMargin || !Dodge(id))
    roster_.SetProgress(id, Drive(id, *journey.path, journey.progress, free));
  if (agent.stride.bumped) return Outcome::kBumped;
  if (guarded != Outcome::kOnItsWay) return guarded;
  if (HasStrayed(agent, journey)) return Outcome::kOffPath;
  const bool at_end = journey.progress >= journey.path->length() - kStepTolerance;
  return at_end && agent.body.grounded ? Outcome::kPathUsedUp : Outcome::kOnItsWay;
}

const Path::Segment* Follower::LinkToEnter(AgentId id) const {
  const Agent& agent = roster_[id];
  const auto& [path, progress] = roster_.journey(id);
  const Path::Segment* link = path->NextLink(progress);
  const bool ready = link != nullptr && link->begin - progress <= kStepTolerance &&
                     link->end <= agent.path.hold_at() && agent.body.grounded;
  return ready ? link : nullptr;
}

Follower::Outcome Follower::Enter(AgentId id, const Path::Segment& segment) {
  const Link* link = map_.FindLink(segment.leg.from, segment.leg.link);
  if (link == nullptr) {
    Stand(id);
    return Outcome::kBarred;
  }
  const auto is_too_soon = [&](const LinkPenalty& penalty) {
    return penalty.start == link->from && now_ < penalty.retry_at;
  };
  if (driver_ == nullptr || std::ranges::any_of(roster_[id].searches.link_penalties, is_too_soon) ||
      !driver_->Begin(id, now_, *link)) {
    Stand(id);
    roster_.TurnAwayFromLink(id);
    return Outcome::kQueued;
  }
  roster_.EnterLink(id, segment);
  return Cross(id);
}

Follower::Outcome Follower::Cross(AgentId id) {
  using enum LinkDriver::Progress;
  if (roster_[id].link.fallen()) {
    const bool recovered = Recover(id) || HasLeftTheWorld(map_, roster_[id]);
    ReportOwnMove(roster_.motion(id));
    if (recovered) roster_.LeaveLink(id, /*crossed=*/false);
    return Outcome::kFalling;
  }
  Motion& motion = roster_.motion(id);
  const Vec3 before = motion.body.feet;
  motion.stride = {};
  // A driver does not say what shoved the body, so the moving bodies have their turn first.
  const Vec3 pushed =
      motion.body.grounded && !world_.moving_bodies().empty() ? Move(id, {}, 0).pushed : Vec3{};
  const auto progress = driver_ != nullptr ? driver_->Step(id, now_, motion.body) : kUnderWay;
  AddToStride(map_, {.moved = motion.body.feet - before - pushed}, motion);
  ReportOwnMove(motion);
  if (progress == kUnderWay) return Outcome::kOnItsWay;
  if (progress == kFailed) {
    roster_.FallFromLink(id);
    PenaliseLink(id);
    return Outcome::kFailed;
  }
  roster_.LeaveLink(id, /*crossed=*/true);
  return Outcome::kCrossed;
}

void Follower::PenaliseLink(AgentId id) {
  const Transit& transit = *roster_[id].link.transit();
  const Link* link = map_.FindLink(transit.start, transit.link);
  if (link == nullptr) return;
  std::vector<LinkPenalty>& penalties = roster_.searches(id).link_penalties;
  std::erase_if(penalties, [&](const LinkPenalty& old) { return old.start == link->from; });
  penalties.push_back({link->from, map_.version(), now_ + settings_.wait_timeout_ticks});
}

bool Follower::Recover(AgentId id) {
  const ProfileId profile = roster_[id].body_profile();
  const Vec3 feet = roster_[id].body.feet;
  const bool landed = roster_[id].body.grounded;
  const std::optional<Location> safe = landed && !FindEntry(map_, world_, profile, feet, sweeper_)
                                           ? FindSafeGround(map_, world_, profile, feet)
                                           : std::nullopt;
  if (!safe) {
    Stand(id);
    return landed;
  }
  const Vec2 way = map_.StandingPoint(profile, *safe).xy() - feet.xy();
  const double step = std::min(Length(way), roster_.profile(id).speed * settings_.tick_seconds);
  roster_.motion(id).stride = {};
  return Length(Move(id, Normalized(way) * step, settings_.tick_seconds).moved.xy()) <= step / 2;
}

void Follower::LeaveLink(AgentId id) {
  if (!roster_[id].on_link()) return;
  if (roster_[id].link.crossing() && driver_ != nullptr) driver_->Abort(id, now_ + 1);
  roster_.LeaveLink(id, /*crossed=*/false);
}

void Follower::Teleport(AgentId id, const Vec3& feet) {
  LeaveLink(id);
  Motion& motion = roster_.motion(id);
  motion = {PlaceMover(world_, roster_.profile(id).body, feet, motion.body.heading_radians)};
}

bool Follower::AdvanceAside(AgentId id, Journey& detour, double room) {
  const Agent& agent = roster_[id];
  const Profile& profile = roster_.profile(id);
  const Guard guard(world_, profile);
  const double end = detour.progress + Guard::Reach(profile, settings_.tick_seconds);
  bool clear = true;
  detour.path->ForEachLeg(detour.progress, end, [&](const Leg& leg, double) {
    clear = sweeper_.Probe(map_, agent.profile, leg).clear();
    return clear;
  });
  const std::optional<double> blocked_at =
      clear ? guard.LookAlong(agent.body.feet, *detour.path, detour.progress, end) : std::nullopt;
  if (blocked_at) roster_.ReportTouch(id, detour.path->PointAt(*blocked_at));
  if (!clear || blocked_at) {
    Stand(id);
    return false;
  }
  const double limit = LimitForMotion(id, *detour.path, detour.progress, kInfinity);
  const double free = std::min(room, limit - detour.progress);
  if (free > kTouchMargin || !Dodge(id))
    detour.progress = Drive(id, *detour.path, detour.progress, free);
  return !agent.stride.bumped && !HasStrayed(agent, detour);
}

bool Follower::Dodge(AgentId id) {
  const Agent& agent = roster_[id];
  if (moving_.empty() || !settings_.guard || !agent.travelling() || !agent.body.grounded ||
      agent.on_link())
    return false;
  const std::optional<Vec2> refuge =
      FindPlaceToDodge(world_, map_, agent, MotionGuard(world_, map_, agent, moving_), sweeper_);
  if (!refuge) return false;
  const Profile& profile = roster_.profile(id);
  const double seconds = settings_.tick_seconds;
  Motion& motion = roster_.motion(id);
  motion.stride = {};
  motion.speed = std::min(profile.speed, motion.speed + profile.body.acceleration * seconds);
  const Vec2 way = *refuge - agent.body.feet.xy();
  Move(id, Normalized(way) * std::min(Length(way), motion.speed * seconds), seconds);
  return true;
}

void Follower::Stand(AgentId id) {
  if (Dodge(id)) return;
  roster_.motion(id).stride = {};
  roster_.motion(id).speed = 0;
  Move(id, {}, settings_.tick_seconds);
}

double Follower::Drive(AgentId id, const Path& path, double progress, double room) {
  Motion& agent = roster_.motion(id);
  const Profile& profile = roster_.profile(id);
  const double seconds = settings_.tick_seconds;
  agent.stride = {};
  agent.speed = std::min({profile.speed, agent.speed + profile.body.acceleration * seconds,
                          std::sqrt(2 * profile.body.braking * room)});
  if (agent.external) agent.speed = std::min(agent.speed, SpeedForCorners(profile, path, progress));
  return Step(id, path, progress, std::min(agent.speed * seconds, room));
}

double Follower::Limit(AgentId id) {
  const Agent& agent = roster_[id];
  const auto& [path, progress] = roster_.journey(id);
  const size_t segment = path->SegmentAt(progress);
  const bool landing = !agent.body.grounded && segment > 0 &&
                       path->segments()[segment - 1].leg.travel == Travel::kDrop;
  return landing ? progress : std::min(agent.path.hold_at(), path->EndOfWalk(progress));
}

Follower::Outcome Follower::ConsultGuard(AgentId id, double& limit) {
  const Agent& agent = roster_[id];
  const auto& [path, progress] = roster_.journey(id);
  const Profile& profile = roster_.profile(id);
  const Guard guard(world_, profile);
  const double reach = Guard::Reach(profile, settings_.tick_seconds);
  const std::optional<double> blocked_at =
      guard.LookAlong(agent.body.feet, *path, progress, std::min(limit, progress + reach));
  const bool was_held = agent.path.held_by_guard();
  roster_.SetHeldByGuard(id, blocked_at.has_value());
  if (!blocked_at) return Outcome::kOnItsWay;
  roster_.ReportTouch(id, path->PointAt(*blocked_at));
  const bool go_on = settings_.guard_policy == GuardPolicy::kGoSafePart;
  limit = go_on ? *blocked_at - kMostStray : progress;
  return was_held ? Outcome::kOnItsWay : Outcome::kGuardStop;
}

double Follower::LimitForMotion(AgentId id, const Path& path, double progress, double limit) const {
  if (moving_.empty() || !settings_.guard || limit <= progress) return limit;
  const MotionGuard guard(world_, map_, roster_[id], moving_);
  return std::min(limit, guard.Advise(path, progress, limit).limit);
}

double Follower::Step(AgentId id, const Path& path, double progress, double distance) {
  Motion& agent = roster_.motion(id);
  const double end = std::min(progress + distance, path.EndOfWalk(progress));
  if (end <= progress) {
    Move(id, {}, settings_.tick_seconds);
    return progress;
  }
  // A step round a corner is made in parts, so that it cuts nothing off.
  bool first = true;
  path.ForEachLeg(progress, end, [&](const Leg& leg, double begin) {
    const double length = leg.length();
    const MoveResult result =
        Move(id, leg.to.xy() - agent.body.feet.xy(), settings_.tick_seconds * length / distance,
             std::exchange(first, false));
    const double shortfall =
        Dot(leg.to.xy() - agent.body.feet.xy(), Normalized(leg.to.xy() - leg.from.xy()));
    if (shortfall <= kStepTolerance) {
      progress = std::min(end, path.segments()[path.SegmentAt(begin)].end);
      // Land before going on, because the path may lead back under the ledge.
      return leg.travel != Travel::kDrop || agent.body.grounded;
    }
    progress = begin + std::max(0.0, length - shortfall);
    // Sliding past a corner is no collision.
    agent.stride.bumped = result.blocked && shortfall > length / 2;
    return false;
  });
  return progress;
}

MoveResult Follower::Move(AgentId id, Vec2 displacement, double seconds, bool first) {
  Motion& agent = roster_.motion(id);
  const MoveResult result = MovePart(world_, roster_.profile(id).body, displacement, seconds,
                                     first ? settings_.tick_seconds : 0, agent.body);
  AddToStride(map_, result, agent);
  return result;
}

void AddToStride(const NavMap& map, const MoveResult& move, Motion& agent) {
  const Vec3& moved = move.moved;
  if (agent.stride.pushed == 0 && move.pushed != Vec3{})
    agent.stride.pushed_from = agent.body.feet - moved - move.pushed;
  agent.stride.struck |= move.struck;
  agent.stride.run_over |= move.struck && move.crushed;
  agent.stride.climb += std::abs(moved.z);
  agent.stride.pushed += Length(move.pushed);
  agent.stride.distance += Length(moved.xy());
  agent.stride.cost += map.uniform_cost() ? Length(moved.xy())
                                          : TerrainCost(map, agent.body.feet.xy() - moved.xy(),
                                                        agent.body.feet.xy());
}

}  // namespace foothold::nav
