#ifndef FOOTHOLD_BENCH_SUPPORT_MEASURE_H_
#define FOOTHOLD_BENCH_SUPPORT_MEASURE_H_

#include <benchmark/benchmark.h>

#include <cstdint>
#include <functional>
#include <string>

#include "tests/support/heap/allocations.h"

namespace foothold::bench {

inline constexpr double kTickSeconds = 1.0 / 60;

// Whether this is the tests' dry run, for which every workload shrinks to a few milliseconds.
bool IsTiny();
void SetTiny(bool tiny);

// `full`, or `tiny` in the dry run.
inline int64_t Sized(int64_t full, int64_t tiny) { return IsTiny() ? tiny : full; }

// Ends a benchmark with an error, for which the program then exits with 1.
void Fail(benchmark::State& state, const std::string& message);
bool AnyFailed();

// Of this thread, so that other programs on the machine count for little.
double CpuSeconds();

inline benchmark::Counter PerIteration(int64_t total) {
  return {static_cast<double>(total), benchmark::Counter::kAvgIterations};
}

// Runs the benchmark's loop over `step`, and reports its `allocations` per iteration.
template <typename Step>
void Measure(benchmark::State& state, Step&& step) {
  int64_t allocations = 0;
  for (auto _ : state) allocations += AllocationsOf(step);
  state.counters["allocations"] = PerIteration(allocations);
}

// Times two ways to do the same `items` of work. Each iteration is a round in which both run, in
// turn, so that a slow spell of the machine hits both. Reports the medians `ours_ns` and `peer_ns`
// for an item, the median ratio `speedup`, and our `allocations` for an item.
//
// Name such a benchmark Versus..., which the nightly leaves out, and fix its Iterations. Warm both
// sides first, by checking that their answers agree.
void Duel(benchmark::State& state, int64_t items, const std::function<void()>& ours,
          const std::function<void()>& peer);

}  // namespace foothold::bench

#endif  // FOOTHOLD_BENCH_SUPPORT_MEASURE_H_
