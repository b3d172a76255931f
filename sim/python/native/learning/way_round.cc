#include "sim/python/native/learning/way_round.h"

#include <memory>

#include "foothold/nav/agent.h"
#include "runtime/nav/search/endpoints.h"
#include "runtime/nav/smoothing/smoother.h"

namespace foothold::python {

std::optional<double> WayRound::Length(const nav::Journey& journey, nav::OperationCounts& account) {
  const nav::Path& path = *journey.path;
  // Unlike FindEntry(), this does not ask the real world.
  const auto node_near = [&](double along) {
    return nav::FindExit(map_, path.profile(), path.PointAt(along), nav::kArrivalRadius, sweeper_);
  };
  const std::optional<nav::Exit> start = node_near(journey.progress);
  const std::optional<nav::Exit> goal = node_near(path.length());
  if (!start || !goal) return std::nullopt;

  // The search ends within this call, so it needs no snapshot of its own.
  const std::shared_ptr<const nav::NavMap> unowned(std::shared_ptr<void>(), &map_);
  account.Add(nav::Operation::kSearch);
  nav::Route route = nav::Solve(search_, {.map = unowned,
                                          .profile = path.profile(),
                                          .start = start->node,
                                          .goal = goal->node,
                                          .account = &account});
  if (route.empty()) return std::nullopt;
  if (route.front().position != start->end) route.insert(route.begin(), {start->end});
  if (route.back().position != goal->end) route.push_back({goal->end});
  // A smoother remembers blocked shortcuts, so a kept one would be state to save.
  nav::Smoother().Smooth(map_, path.profile(), route);

  double length = 0;
  for (size_t i = 1; i < route.size(); ++i)
    length += Distance(route[i - 1].position.xy(), route[i].position.xy());
  return length;
}

}  // namespace foothold::python
