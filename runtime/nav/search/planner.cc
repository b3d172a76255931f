#include "foothold/nav/planner.h"

#include <array>
#include <limits>
#include <string>
#include <vector>

#include "runtime/core/spelling.h"
#include "runtime/nav/search/astar.h"
#include "runtime/nav/search/built_in.h"

namespace foothold::nav {
namespace {

class AStarPlanner : public Planner {
 public:
  std::unique_ptr<Search> NewSearch() override { return std::make_unique<AStar>(); }
};

std::unique_ptr<Planner> MakeAStarPlanner(const PlannerSettings& /*settings*/) {
  return std::make_unique<AStarPlanner>();
}

constexpr auto kPlanners = std::to_array<PlannerInfo>({
    {"astar", "A* over cell costs, 8-connected, without cutting corners.", MakeAStarPlanner},
    {"jps", "Jump point search over flat ground of cost 1. Elsewhere it falls back to astar.",
     MakeJpsPlanner},
    {"dstar_lite", "D* Lite: repairs an agent's last search for the same goal.",
     MakeDStarLitePlanner},
    {"navmesh", "A* over rectangles and portals, then the funnel. Any-angle, and not optimal.",
     MakeNavMeshPlanner, false},
});

}  // namespace

void Search::Persist(Archive& archive, const Query& query, int64_t expansions) {
  if (!archive.restoring()) return;
  Begin(query);
  const bool can_run = expansions > 0 && state() == SearchState::kRunning;
  archive.Require((can_run ? Advance(expansions) : 0) == expansions,
                  "a saved search gives a different result when it is run again");
}

std::span<const PlannerInfo> Planners() { return kPlanners; }

Result<std::unique_ptr<Planner>> MakePlanner(std::string_view name,
                                             const PlannerSettings& settings) {
  std::vector<std::string> names;
  for (const PlannerInfo& planner : kPlanners) {
    if (planner.name == name) return planner.make(settings);
    names.emplace_back(planner.name);
  }
  return Error{"nav.unknown_planner", "",
               "unknown planner '" + std::string(name) + "' " + Alternatives(name, names)};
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
