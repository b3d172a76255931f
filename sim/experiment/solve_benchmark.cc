#include "sim/experiment/solve_benchmark.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>

#include "foothold/nav/map_editor.h"
#include "foothold/nav/planner.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {
namespace {

// A file seldom returns to a goal, and each kept search may cover the whole map.
constexpr int kPoolSize = 8;

void Paint(const scenarios::GridMap& picture, nav::Cell corner, nav::MapEditor& editor) {
  GridOf(picture).all().ForEach([&](nav::Cell cell) {
    editor.SetColumn(corner + cell,
                     picture.IsFloor(cell.x, cell.y) ? nav::Column::Plain() : nav::Column());
  });
}

double LengthOf(const nav::Route& route) {
  double length = route.empty() ? -1 : 0;
  for (size_t i = 1; i < route.size(); ++i) length += nav::LegTo(route, i).length();
  return length;
}

bool Mismatches(const SolvedQuery& answer, bool compare_lengths) {
  if (!compare_lengths) return (answer.cost < 0) != (answer.query.length < 0);
  // Files round their lengths to as few as two decimals.
  return std::abs(answer.cost - answer.query.length) > 0.0051;
}

}  // namespace

Result<SolvedBenchmark> SolveBenchmark(const scenarios::Benchmark& benchmark,
                                       std::string_view planner_name, const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<nav::Planner> planner,
                            nav::MakePlanner(planner_name, {.pool_size = kPoolSize}));
  const std::unique_ptr<nav::Search> search = planner->NewSearch();
  nav::NavMap map(GridOf(benchmark.map), {{.body = {.radius = 0.001, .skin = 0}}});
  nav::MapEditor editor(map);
  Paint(benchmark.map, {}, editor);
  editor.Begin();

  SolvedBenchmark solved;
  solved.lengths_compared =
      std::ranges::find(nav::Planners(), planner_name, &nav::PlannerInfo::name)->optimal;
  std::shared_ptr<const nav::NavMap> snapshot;
  std::chrono::duration<double, std::micro> spent{};
  int searches = 0;
  for (int64_t done = 0; const scenarios::BenchmarkCommand& command : benchmark.commands) {
    if (progress) progress(done++, std::ssize(benchmark.commands));
    if (const auto* patch = std::get_if<scenarios::PatchPlacement>(&command)) {
      snapshot.reset();
      Paint(benchmark.patches[patch->patch], {patch->corner.column, patch->corner.row}, editor);
      continue;
    }
    if (snapshot == nullptr) {
      editor.Commit();
      snapshot = std::make_shared<const nav::NavMap>(map);
    }
    SolvedQuery& answer = solved.queries.emplace_back(std::get<scenarios::Query>(command));
    const nav::Query query = {.map = snapshot,
                              .start = {{answer.query.start.column, answer.query.start.row}},
                              .goal = {{answer.query.goal.column, answer.query.goal.row}}};
    answer.blocked = !map.node(0, query.start).standable || !map.node(0, query.goal).standable;
    if (answer.blocked) continue;
    const auto start = std::chrono::steady_clock::now();
    const nav::Route route = nav::Solve(*search, query);
    spent += std::chrono::steady_clock::now() - start;
    ++searches;
    answer.cost = LengthOf(route);
    answer.mismatches = Mismatches(answer, solved.lengths_compared);
  }
  solved.fallbacks = planner->counts().fallbacks;
  if (searches > 0) solved.mean_us = spent.count() / searches;
  return solved;
}

}  // namespace foothold::sim
