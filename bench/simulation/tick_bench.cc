// Whole ticks of a crowd, searches included.
#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdint>
#include <format>

#include "bench/simulation/busy_run.h"
#include "bench/support/measure.h"
#include "runtime/core/check.h"
#include "sim/experiment/compare.h"

namespace foothold::bench {
namespace {

Workload CrowdOnDen() { return {"file: '../shared/maps/den520d.map'", Sized(1000, 10), 10}; }

void ReportAgentTicks(benchmark::State& state, const Workload& workload) {
  state.counters["agent_ticks"] = {static_cast<double>(workload.agents),
                                   benchmark::Counter::kIsIterationInvariantRate};
}

void CrowdTick(benchmark::State& state) {
  const Workload workload = CrowdOnDen();
  BusyRun run(workload);
  run.WarmUp();
  Measure(state, [&] { run.Step(); });
  ReportAgentTicks(state, workload);
}

// `speedup` is how many times as long the run takes with them.
void VersusOracleAndShadows(benchmark::State& state) {
  const Workload workload = CrowdOnDen();
  const int64_t ticks = Sized(60, 2);
  BusyRun bare(workload);
  BusyRun watched(workload, {"world", "chunk", "centerline", "cell"});
  bare.WarmUp();
  watched.WarmUp();
  Duel(state, workload.agents * ticks, [&] { bare.Step(ticks); }, [&] { watched.Step(ticks); });
  FOOTHOLD_CHECK(bare.simulation().hash() == watched.simulation().hash(),
                 "watching changes nothing");
}

// By the wall clock, so it needs two idle cores.
void VersusOneJob(benchmark::State& state) {
  const scenarios::Scenario scenario =
      Workload{RoomsOfSide(64), 30, 4, {std::format("max_ticks={}", Sized(1800, 2))}}.Load();
  const auto seconds_with = [&](int jobs) {
    const auto began = std::chrono::steady_clock::now();
    const sim::CompareOptions options = {.strategies = {"world", "chunk", "cell", "corridor"},
                                         .seeds = static_cast<int>(Sized(10, 1)),
                                         .jobs = jobs};
    FOOTHOLD_CHECK(sim::Compare(scenario, options).ok(), "the comparison runs");
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  };
  double one = 0;
  double two = 0;
  for (auto _ : state) {
    one += seconds_with(1);
    two += seconds_with(2);
  }
  state.counters["speedup"] = one / two;
}

BENCHMARK(CrowdTick)->Iterations(1200)->Unit(benchmark::kMicrosecond);
BENCHMARK(VersusOracleAndShadows)->Iterations(15)->Unit(benchmark::kMillisecond);
BENCHMARK(VersusOneJob)->Iterations(3)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace foothold::bench
