// The planners on 256 x 256 cells of rooms, 16 cells wide, with doors and pillars.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>
#include <vector>

#include "bench/support/measure.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/planner.h"
#include "runtime/core/random.h"

namespace foothold::nav {
namespace {

constexpr int kSide = 256;
constexpr int kRoomSide = 16;

struct Rooms {
  Rooms() {
    for (int y = 0; y < kSide; y += kRoomSide) {
      for (int x = 0; x < kSide; x += kRoomSide) BuildRoom({x, y});
    }
    editor.Begin();
  }

  void BuildRoom(Cell corner) {
    editor.SetColumn(corner, Column::Wall(2));
    for (const Cell along : {Cell{1, 0}, Cell{0, 1}}) {
      const int door = random.Between(1, kRoomSide - 2);
      for (int i = 1; i < kRoomSide; ++i) {
        if (i != door && i != door + 1) editor.SetColumn(corner + along * i, Column::Wall(2));
      }
    }
    const Cell pillar = {random.Between(3, kRoomSide - 3), random.Between(3, kRoomSide - 3)};
    editor.SetColumn(corner + pillar, Column::Wall(2));
  }

  Location OnTheFloor() {
    while (true) {
      const Cell cell = {random.Between(1, kSide - 1), random.Between(1, kSide - 1)};
      if (map.column(cell) == Column::Plain()) return {cell};
    }
  }

  std::shared_ptr<const NavMap> Snapshot() const { return std::make_shared<const NavMap>(map); }

  RandomStream random{1, "rooms"};
  NavMap map{{kSide, kSide}, {Profile{}}};
  MapEditor editor{map};
};

// Returns the expansions.
int64_t Run(Search& search, const Query& query, Route& route) {
  int64_t expansions = 0;
  search.Begin(query);
  while (search.state() == SearchState::kRunning)
    expansions += search.Advance(std::numeric_limits<int64_t>::max());
  route.clear();
  if (search.state() == SearchState::kFound) search.AppendRoute(route);
  search.End();
  return expansions;
}

void ReportWork(benchmark::State& state, int64_t expansions, int64_t allocations) {
  state.counters["allocations"] = bench::PerIteration(allocations);
  state.counters["expansions"] = bench::PerIteration(expansions);
}

// Between random places, with nothing kept from one search for the next.
void PlanAfresh(benchmark::State& state, std::string_view name) {
  Rooms rooms;
  const std::unique_ptr<Planner> planner = *MakePlanner(name, {.pool_size = 0});
  const std::unique_ptr<Search> search = planner->NewSearch();
  const std::shared_ptr<const NavMap> snapshot = rooms.Snapshot();
  std::vector<Query> queries(bench::Sized(256, 2));
  for (Query& query : queries) query = {snapshot, 0, rooms.OnTheFloor(), rooms.OnTheFloor()};
  Route route;
  for (const Query& query : queries) Run(*search, query, route);
  int64_t expansions = 0;
  int64_t allocations = 0;
  while (state.KeepRunningBatch(std::ssize(queries))) {
    for (const Query& query : queries)
      allocations += AllocationsOf([&] { expansions += Run(*search, query, route); });
  }
  ReportWork(state, expansions, allocations);
}

// From corner to corner. Before each search, a crate is moved onto the last route. The time
// includes that change to the map, and the snapshot. The allocations are the search's alone.
void PlanAgain(benchmark::State& state, std::string_view name) {
  Rooms rooms;
  const std::unique_ptr<Planner> planner = *MakePlanner(name);
  const std::unique_ptr<Search> search = planner->NewSearch();
  Query query = {rooms.Snapshot(), 0, {{1, 1}}, {{kSide - 1, kSide - 1}}};
  Route route;
  Run(*search, query, route);
  Cell crate = {2, 2};
  int64_t expansions = 0;
  int64_t allocations = 0;
  for (auto _ : state) {
    rooms.editor.SetColumn(crate, Column::Plain());
    const Waypoint& on_route = route[1 + rooms.random.Below(route.size() - 2)];
    crate = rooms.map.grid().CellAt(on_route.position.xy());
    rooms.editor.SetColumn(crate, Column::Wall(1));
    rooms.editor.Commit();
    query.map = rooms.Snapshot();
    allocations += AllocationsOf([&] { expansions += Run(*search, query, route); });
  }
  ReportWork(state, expansions, allocations);
}

BENCHMARK_CAPTURE(PlanAfresh, astar, "astar")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(PlanAfresh, jps, "jps")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(PlanAfresh, dstar_lite, "dstar_lite")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(PlanAfresh, navmesh, "navmesh")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(PlanAgain, astar, "astar")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(PlanAgain, jps, "jps")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(PlanAgain, dstar_lite, "dstar_lite")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(PlanAgain, navmesh, "navmesh")->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace foothold::nav
