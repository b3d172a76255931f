// Ten times the agents, ticks or cells. Each pair reports the ratios `time` and `memory`.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <optional>

#include "bench/simulation/busy_run.h"
#include "bench/support/measure.h"

namespace foothold::bench {
namespace {

struct Cost {
  double seconds = 0;
  double bytes = 0;  // Of the heap, that the run holds at its end.
};

// Of `ticks` once the run is warm or, without any, of setting it up.
Cost CostOf(const Workload& workload, std::optional<int64_t> ticks) {
  const int64_t bytes_before = HeapBytesInUse();
  double began = CpuSeconds();
  BusyRun run(workload);
  if (ticks) {
    run.WarmUp();
    began = CpuSeconds();
    run.Step(*ticks);
  }
  return {CpuSeconds() - began, static_cast<double>(HeapBytesInUse() - bytes_before)};
}

void ReportGrowth(benchmark::State& state, const Cost& small, const Cost& large) {
  state.counters["time"] = large.seconds / small.seconds;
  state.counters["memory"] = large.bytes / small.bytes;
  state.counters["large_seconds"] = large.seconds;
  state.counters["large_bytes"] = large.bytes;
}

// On one map, whose own cost is taken off both sides.
void TenfoldAgents(benchmark::State& state) {
  const auto cost_with = [](int64_t agents) {
    return CostOf({RoomsOfSide(Sized(1024, 40)), agents, 10}, Sized(120, 2));
  };
  for (auto _ : state) {
    const Cost map = cost_with(1);
    const auto beyond_map = [&](const Cost& cost) {
      return Cost{cost.seconds - map.seconds, cost.bytes - map.bytes};
    };
    const Cost small = cost_with(Sized(1000, 2));
    const Cost large = cost_with(Sized(10'000, 20));
    ReportGrowth(state, beyond_map(small), beyond_map(large));
    state.counters["whole_bytes"] = large.bytes;
  }
}

void TenfoldTicks(benchmark::State& state) {
  const Workload workload = {RoomsOfSide(Sized(128, 40)), Sized(100, 2), 10};
  for (auto _ : state)
    ReportGrowth(state, CostOf(workload, Sized(2000, 2)), CostOf(workload, Sized(20'000, 20)));
}

// Of building the world. On a tick, the cells add only a pointer for each chunk to a snapshot.
void TenfoldCells(benchmark::State& state) {
  const auto cost_at = [](int64_t side) { return CostOf({RoomsOfSide(side), 1}, std::nullopt); };
  for (auto _ : state) ReportGrowth(state, cost_at(Sized(648, 20)), cost_at(Sized(2048, 63)));
}

BENCHMARK(TenfoldAgents)->Name("VersusATenth/agents")->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(TenfoldTicks)->Name("VersusATenth/ticks")->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(TenfoldCells)->Name("VersusATenth/cells")->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace foothold::bench
