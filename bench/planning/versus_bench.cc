// The planners beside their peers, on every query of three public maps.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdint>
#include <format>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/maps/public_map.h"
#include "bench/peers/detour.h"
#include "bench/planning/yardstick.h"
#include "bench/support/measure.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/planner.h"

namespace foothold::bench {
namespace {

// Each round takes every tenth query, so that together they take each once.
constexpr int kRounds = 10;

// One of our planners, for the default body among walls, as in a simulation. It is warm.
class Contender {
 public:
  Contender(const PublicMap& source, std::string_view name) : planner_(*nav::MakePlanner(name)) {
    nav::NavMap map({source.grid.columns, source.grid.rows}, {nav::Profile{}});
    nav::MapEditor editor(map);
    map.grid().all().ForEach([&](nav::Cell cell) {
      if (!source.grid.IsFloor(cell.x, cell.y)) editor.SetColumn(cell, nav::Column::Wall(2));
    });
    editor.Begin();
    const auto snapshot = std::make_shared<const nav::NavMap>(map);
    for (const scenarios::Query& query : source.queries) {
      queries_.push_back({.map = snapshot,
                          .start = {{query.start.column, query.start.row}},
                          .goal = {{query.goal.column, query.goal.row}}});
      expansions_ += Search(queries_.size() - 1, true);
      double& length = lengths_.emplace_back(route_.empty() ? -1 : 0);
      for (size_t i = 1; i < route_.size(); ++i) length += nav::LegTo(route_, i).length();
    }
  }

  // Returns the expansions.
  int64_t Search(size_t query, bool with_route) {
    search_->Begin(queries_[query]);
    const int64_t expansions = search_->Advance(std::numeric_limits<int64_t>::max());
    route_.clear();
    if (with_route && search_->state() == nav::SearchState::kFound) search_->AppendRoute(route_);
    search_->End();
    return expansions;
  }

  // -1 for no path.
  double length(size_t query) const { return lengths_[query]; }

  // Times Search() in turn with peer(query). Returns how many of the queries that took.
  size_t Face(benchmark::State& state, bool with_route, const std::function<void(size_t)>& peer) {
    const size_t count = IsTiny() ? kRounds : queries_.size();
    const auto rounds = static_cast<size_t>(state.max_iterations);
    size_t round = 0;
    Duel(
        state, static_cast<int64_t>(count),
        [&] {
          for (size_t i = round; i < count; i += rounds) Search(i, with_route);
        },
        [&] {
          for (size_t i = round++; i < count; i += rounds) peer(i);
        });
    for (const char* name : {"ours_ns", "peer_ns", "allocations"})
      state.counters[name].value *= static_cast<double>(rounds);
    state.counters["expansions"] =
        static_cast<double>(expansions_) / static_cast<double>(queries_.size());
    return count;
  }

 private:
  std::unique_ptr<nav::Planner> planner_;
  std::unique_ptr<nav::Search> search_ = planner_->NewSearch();
  std::vector<nav::Query> queries_;
  std::vector<double> lengths_;
  int64_t expansions_ = 0;
  nav::Route route_;
};

void Disagree(benchmark::State& state, const scenarios::Query& query, double ours, double theirs) {
  Fail(state,
       std::format("line {}: our length is {}, and the peer's {}", query.line, ours, theirs));
}

// Neither side writes out a route.
void VersusYardstick(benchmark::State& state, std::string_view planner, std::string_view name) {
  const std::optional<PublicMap> map = ReadPublicMap(state, name);
  if (!map) return;
  yardstick::Grid grid = {map->grid.columns, map->grid.rows};
  for (int y = 0; y < grid.height; ++y) {
    std::string& row = grid.rows.emplace_back();
    for (int x = 0; x < grid.width; ++x) row += map->grid.IsFloor(x, y) ? '.' : '@';
  }
  Contender ours(*map, planner);
  std::vector<double> lengths(map->queries.size());
  const size_t count = ours.Face(state, false, [&](size_t i) {
    const scenarios::Query& query = map->queries[i];
    lengths[i] = yardstick::Search(grid, query.start.column, query.start.row, query.goal.column,
                                   query.goal.row);
  });
  for (size_t i = 0; i < count; ++i) {
    if (std::abs(ours.length(i) - lengths[i]) > 1e-6)
      return Disagree(state, map->queries[i], ours.length(i), lengths[i]);
  }
}

// Both sides run the funnel. Detour's two polygons are looked up beforehand.
void VersusDetour(benchmark::State& state, [[maybe_unused]] std::string_view name) {
#ifdef FOOTHOLD_HAS_DETOUR
  const std::optional<PublicMap> map = ReadPublicMap(state, name);
  if (!map) return;
  Contender ours(*map, "navmesh");
  DetourMesh mesh(map->grid, nav::Profile().footprint());
  const auto locate = [&](scenarios::GridCell cell) {
    return mesh.Locate({cell.column + 0.5, cell.row + 0.5});
  };
  std::vector<DetourMesh::Place> starts;
  std::vector<DetourMesh::Place> goals;
  double our_total = 0;
  double their_total = 0;
  for (size_t i = 0; i < map->queries.size(); ++i) {
    starts.push_back(locate(map->queries[i].start));
    goals.push_back(locate(map->queries[i].goal));
    const double theirs = mesh.FindPath(starts[i], goals[i]) ? mesh.PathLength() : -1;
    if ((theirs < 0) != (ours.length(i) < 0))
      return Disagree(state, map->queries[i], ours.length(i), theirs);
    if (theirs < 0) continue;
    our_total += ours.length(i);
    their_total += theirs;
  }
  ours.Face(state, true, [&](size_t i) { mesh.FindPath(starts[i], goals[i]); });
  state.counters["length_ratio"] = our_total / their_total;
  state.counters["polygons"] = mesh.polygons();
  if (std::abs(our_total / their_total - 1) > 0.03) Fail(state, "the routes' lengths differ by 3%");
#else
  state.SkipWithMessage("librecast-dev was not installed when the build was configured");
#endif
}

const bool kRegistered = [] {
  const auto add = [](const std::string& name, auto... function_and_arguments) {
    benchmark::RegisterBenchmark(name, function_and_arguments...)
        ->Iterations(kRounds)
        ->Unit(benchmark::kMillisecond);
  };
  for (const char* map : {"den520d", "Berlin_1_256", "32room_000"}) {
    for (const char* planner : {"astar", "jps"})
      add(std::format("VersusYardstick/{}/{}", planner, map), VersusYardstick, planner, map);
    add(std::format("VersusDetour/navmesh/{}", map), VersusDetour, map);
  }
  return true;
}();

}  // namespace
}  // namespace foothold::bench
