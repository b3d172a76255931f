#include "sim/oracle/regret.h"

#include <algorithm>
#include <memory>

#include "runtime/nav/search/endpoints.h"

namespace foothold::sim {

void RegretSampler::Sample() {
  const std::unique_ptr<nav::Planner> planner = *nav::MakePlanner(planner_);
  const std::unique_ptr<nav::Search> search = planner->NewSearch();
  const auto snapshot = std::make_shared<const nav::NavMap>(map_);
  for (nav::AgentId agent = 0; agent < roster_.size(); ++agent) {
    const auto& [path, progress] = roster_.journeys()[agent];
    if (!path) continue;
    const nav::Route left = path->Between(progress, kInfinity);
    const std::optional<double> kept = nav::RouteCost(map_, path->profile(), left, sweeper_);
    if (!kept) continue;
    const std::optional<double> fresh =
        FreshCost(*search, {.map = snapshot, .profile = path->profile(), .agent = agent},
                  left.front().position, left.back().position);
    ++samples_;
    // Smoothing is not optimal, so a fresh plan can be the costlier. Keeping is then no loss.
    total_ += std::max(0.0, *kept - fresh.value_or(*kept));
  }
}

std::optional<double> RegretSampler::FreshCost(nav::Search& search, nav::Query query,
                                               const Vec3& from, const Vec3& to) {
  const std::optional<nav::Location> entry =
      nav::FindEntry(map_, world_, query.profile, from, sweeper_);
  const std::optional<nav::Exit> exit = nav::FindExit(map_, query.profile, to, 0, sweeper_);
  if (!entry || !exit) return std::nullopt;
  query.start = *entry;
  query.goal = exit->node;
  nav::Route route = nav::Solve(search, query);
  if (route.empty()) return std::nullopt;
  route.insert(route.begin(), {from});
  route.push_back({to});
  if (!smoother_.Smooth(map_, query.profile, route)) return std::nullopt;
  return nav::RouteCost(map_, query.profile, route, sweeper_);
}

}  // namespace foothold::sim
