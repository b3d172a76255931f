// What a budget of expansions costs a frame: every agent asks for a new path at every change.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <format>
#include <string_view>
#include <vector>

#include "bench/simulation/busy_run.h"
#include "bench/support/measure.h"

namespace foothold::bench {
namespace {

// The argument is `expansions_per_tick`, and an iteration is a whole tick.
void ReplanStorm(benchmark::State& state, std::string_view planner) {
  BusyRun run({RoomsOfSide(Sized(256, 40)),
               Sized(200, 5),
               /*obstacles_per_second=*/10,
               {std::format("navigation.expansions_per_tick={}", state.range(0)),
                std::format("navigation.planner={}", planner), "navigation.strategy=world",
                "navigation.response=REPLAN", "navigation.cooldown_ticks=0",
                "navigation.ghost_agents=true"}});
  run.Step(Sized(60, 1));
  const nav::SchedulerCounts& counts = run.simulation().navigator().scheduler().counts();
  const nav::SchedulerCounts before = counts;
  std::vector<double> microseconds;
  microseconds.reserve(state.max_iterations);
  Measure(state, [&] {
    const double began = CpuSeconds();
    run.Step();
    microseconds.push_back(1e6 * (CpuSeconds() - began));
  });
  std::ranges::sort(microseconds);
  state.counters["median_us"] = microseconds[microseconds.size() / 2];
  state.counters["p99_us"] = microseconds[microseconds.size() * 99 / 100];
  state.counters["worst_us"] = microseconds.back();
  state.counters["expansions"] = PerIteration(counts.expansions - before.expansions);
  state.counters["searches"] = PerIteration(counts.searches - before.searches);
}

BENCHMARK_CAPTURE(ReplanStorm, astar, "astar")
    ->ArgsProduct({{1000, 5000, 20'000, 50'000}})
    ->Iterations(600)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ReplanStorm, jps, "jps")
    ->ArgsProduct({{200, 1000, 5000}})
    ->Iterations(600)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace foothold::bench
