#include "runtime/nav/following/follower.h"

#include <algorithm>
#include <cmath>

#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

// Nearer to its path than this, an agent steers back onto it with its next step.
constexpr double kMostStray = 0.05;
// A step that falls short by no more than this is whole.
constexpr double kStepTolerance = 0.002;

}  // namespace

Follower::Outcome Follower::Advance(AgentId id) {
  Agent& agent = roster_[id];
  Journey& journey = roster_.journey(id);
  const double seconds = settings_.tick_seconds;
  agent.stride = {};
  if (!journey.path) {
    Move(id, {}, seconds);
    return Outcome::kOnItsWay;
  }

  double limit = Limit(id);
  const bool guard_stop = settings_.guard && ConsultGuard(id, limit);
  const Profile& profile = roster_.profile(id);
  const double room = std::max(0.0, limit - journey.progress);
  agent.speed = std::min({profile.speed, agent.speed + profile.body.acceleration * seconds,
                          std::sqrt(2 * profile.body.braking * room)});
  if (!Step(id, std::min(agent.speed * seconds, room))) return Outcome::kBumped;

  if (guard_stop) return Outcome::kGuardStop;
  if (Distance(agent.body.feet.xy(), journey.path->PointAt(journey.progress).xy()) > kMostStray) {
    return Outcome::kOffPath;
  }
  const bool at_end = journey.progress >= journey.path->length() - kStepTolerance;
  return at_end && agent.body.grounded ? Outcome::kPathUsedUp : Outcome::kOnItsWay;
}

double Follower::Limit(AgentId id) {
  const Agent& agent = roster_[id];
  const auto& [path, progress] = roster_.journey(id);
  const size_t segment = path->SegmentAt(progress);
  const bool landing = !agent.body.grounded && segment > 0 &&
                       path->segments()[segment - 1].leg.travel == Travel::kDrop;
  return landing ? progress : std::min(agent.hold_at, path->length());
}

bool Follower::ConsultGuard(AgentId id, double& limit) {
  Agent& agent = roster_[id];
  const auto& [path, progress] = roster_.journey(id);
  const Profile& profile = roster_.profile(id);
  const Guard guard(world_, profile);
  const double reach = guard.Reach(profile.speed, settings_.tick_seconds);
  const std::optional<double> blocked_at =
      guard.LookAlong(agent.body.feet, *path, progress, std::min(limit, progress + reach));
  const bool newly_blocked = blocked_at && !agent.held_by_guard;
  agent.held_by_guard = blocked_at.has_value();
  if (blocked_at) {
    const bool go_on = settings_.guard_policy == GuardPolicy::kGoSafePart;
    limit = go_on ? *blocked_at - kMostStray : progress;
  }
  return newly_blocked;
}

bool Follower::Step(AgentId id, double distance) {
  Agent& agent = roster_[id];
  Journey& journey = roster_.journey(id);
  const double end = std::min(journey.progress + distance, journey.path->length());
  if (end <= journey.progress) {
    Move(id, {}, settings_.tick_seconds);
    return true;
  }
  // A step round a corner is made in parts, so that it cuts nothing off.
  journey.path->ForEachLeg(journey.progress, end, [&](const Leg& leg, double begin) {
    const double length = leg.length();
    const MoveResult result =
        Move(id, leg.to.xy() - agent.body.feet.xy(), settings_.tick_seconds * length / distance);
    const double shortfall =
        Dot(leg.to.xy() - agent.body.feet.xy(), Normalized(leg.to.xy() - leg.from.xy()));
    if (shortfall <= kStepTolerance) {
      journey.progress =
          std::min(end, journey.path->segments()[journey.path->SegmentAt(begin)].end);
      return true;
    }
    journey.progress = begin + std::max(0.0, length - shortfall);
    // Sliding past a corner is no collision.
    agent.stride.bumped = result.blocked && shortfall > length / 2;
    return false;
  });
  return !agent.stride.bumped;
}

MoveResult Follower::Move(AgentId id, Vec2 displacement, double seconds) {
  Agent& agent = roster_[id];
  const MoveResult result =
      MoveBy(world_, roster_.profile(id).body, displacement, seconds, agent.body);
  AddToStride(map_, result.moved, agent);
  return result;
}

void AddToStride(const NavMap& map, const Vec3& moved, Agent& agent) {
  agent.stride.distance += Length(moved.xy());
  agent.stride.cost += map.uniform_cost() ? Length(moved.xy())
                                          : TerrainCost(map, agent.body.feet.xy() - moved.xy(),
                                                        agent.body.feet.xy());
}

}  // namespace foothold::nav
