#include <benchmark/benchmark.h>

#include <algorithm>
#include <string_view>

#include "bench/support/measure.h"

int main(int argc, char** argv) {
  foothold::bench::SetTiny(std::any_of(
      argv, argv + argc, [](std::string_view word) { return word == "--benchmark_dry_run"; }));
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const bool any_matched = benchmark::RunSpecifiedBenchmarks() > 0;
  benchmark::Shutdown();
  if (foothold::bench::AnyFailed()) return 1;
  return any_matched ? 0 : 2;
}
