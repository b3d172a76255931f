#include "runtime/nav/scheduling/pursuit.h"

#include <algorithm>

#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

// A chaser replans when its quarry has moved by the larger of a distance and a share of the gap
// between them. Once the path is old or broken, any move is enough.
constexpr double kLeastMove = 0.5;
constexpr double kShareOfDistance = 0.2;
constexpr double kMostSeconds = 2;

constexpr ptrdiff_t kLongestTrail = 1024;  // In cells.

}  // namespace

void Pursuit::Update(AgentId id, Tick now) {
  const Agent& agent = roster_[id];
  const Vec3 quarry = roster_[agent.quarry.slot].origin();
  ExtendTrail(id, quarry);
  if (!IsOutOfDate(id, quarry, now)) return;

  // Cancelling a slow search whenever the quarry moves would never let one finish.
  const bool direct = FindDirectRoute(id, quarry);
  if (!direct && scheduler_.searching(id)) return;
  roster_.MoveGoal(id, quarry, now);
  scheduler_.Cancel(id);
  if (direct && acceptor_.Offer(id, route_, now)) {
    scheduler_.Withdraw(id);
  } else if (!agent.path.failure()) {
    scheduler_.Ask(id, now, /*danger=*/false);
  }
}

void Pursuit::ExtendTrail(AgentId id, const Vec3& quarry) {
  const Agent& agent = roster_[id];
  const std::optional<Location> at = map_.Locate(agent.profile, quarry);
  if (!at || !map_.node(agent.profile, *at).standable) return;
  Route& trail = roster_.searches(id).trail;
  if (!trail.empty() && trail.back().position == map_.StandingPoint(agent.profile, *at)) return;
  if (std::ssize(trail) == kLongestTrail)
    trail.erase(trail.begin(), trail.begin() + kLongestTrail / 2);
  trail.push_back({map_.StandingPoint(agent.profile, *at)});
}

bool Pursuit::IsOutOfDate(AgentId id, const Vec3& quarry, Tick now) const {
  const Agent& agent = roster_[id];
  const bool has_path = roster_.journeys()[id].path.has_value();
  // The chaser has reached the quarry's old place, so even a tiny move needs a new goal.
  if (!has_path && Distance(agent.origin(), agent.goal) <= roster_.ArrivalDistance(id))
    return quarry != agent.goal;
  const bool overdue =
      !has_path || agent.path.broken() ||
      static_cast<double>(now - agent.goal_set_at) * settings_.tick_seconds >= kMostSeconds;
  const double tolerated =
      std::max(kLeastMove, kShareOfDistance * Distance(agent.origin(), quarry));
  return Distance(quarry, agent.goal) > (overdue ? kArrivalRadius : tolerated);
}

bool Pursuit::FindDirectRoute(AgentId id, const Vec3& quarry) {
  const Agent& agent = roster_[id];
  if (acceptor_.IsStraightBest(id, quarry)) {
    route_ = {{agent.origin()}, {quarry}};
    return true;
  }
  const auto& [path, progress] = roster_.journey(id);
  if (agent.searches.trail.empty() || (path && path->length() - progress > Guard::kLeastReach))
    return false;
  route_ = agent.searches.trail;
  route_.push_back({quarry});
  return acceptor_.CanJoin(id, route_);
}

}  // namespace foothold::nav
