#include "runtime/nav/search/planner.h"

#include <array>
#include <limits>
#include <string>
#include <vector>

#include "runtime/core/spelling.h"
#include "runtime/nav/search/astar.h"

namespace foothold::nav {
namespace {

template <typename SearchType>
class StatelessPlanner : public Planner {
 public:
  std::unique_ptr<Search> NewSearch() override { return std::make_unique<SearchType>(); }
};

template <typename PlannerType>
std::unique_ptr<Planner> Make() {
  return std::make_unique<PlannerType>();
}

constexpr auto kPlanners = std::to_array<PlannerInfo>({
    {"astar", "A* over cell costs, 8-connected, without cutting corners.",
     Make<StatelessPlanner<AStar>>},
});

}  // namespace

void Search::Persist(Archive& archive, const Query& query, int64_t expansions) {
  if (!archive.restoring()) return;
  Begin(query);
  const bool can_run = expansions > 0 && state() == SearchState::kRunning;
  archive.Require((can_run ? Advance(expansions) : 0) == expansions, "a search does not repeat");
}

std::span<const PlannerInfo> Planners() { return kPlanners; }

Result<std::unique_ptr<Planner>> MakePlanner(std::string_view name) {
  std::vector<std::string> names;
  std::string list;
  for (const PlannerInfo& planner : kPlanners) {
    if (planner.name == name) return planner.make();
    names.emplace_back(planner.name);
    list += (list.empty() ? "" : ", ") + names.back();
  }
  return Error{"nav.unknown_planner", "",
               "unknown planner '" + std::string(name) + "' (there are: " + list + ")" +
                   DidYouMean(name, names)};
}

Route Solve(Search& search, const Query& query) {
  search.Begin(query);
  while (search.state() == SearchState::kRunning)
    search.Advance(std::numeric_limits<int64_t>::max());
  Route route;
  if (search.state() == SearchState::kFound) search.AppendRoute(route);
  search.End();
  return route;
}

}  // namespace foothold::nav
