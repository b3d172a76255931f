#include "bench/support/measure.h"

#include <algorithm>
#include <ctime>
#include <vector>

namespace foothold::bench {
namespace {

bool is_tiny = false;
bool any_failed = false;

double SecondsOf(const std::function<void()>& work) {
  const double began = CpuSeconds();
  work();
  return CpuSeconds() - began;
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

bool IsTiny() { return is_tiny; }
void SetTiny(bool tiny) { is_tiny = tiny; }

void Fail(benchmark::State& state, const std::string& message) {
  state.SkipWithError(message);
  any_failed = true;
}
bool AnyFailed() { return any_failed; }

double CpuSeconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

void Duel(benchmark::State& state, int64_t items, const std::function<void()>& ours,
          const std::function<void()>& peer) {
  std::vector<double> our_seconds;
  std::vector<double> peer_seconds;
  std::vector<double> ratios;
  int64_t allocations = 0;
  for (auto _ : state) {
    double seconds = 0;
    allocations += AllocationsOf([&] { seconds = SecondsOf(ours); });
    our_seconds.push_back(seconds);
    peer_seconds.push_back(SecondsOf(peer));
    ratios.push_back(peer_seconds.back() / seconds);
  }
  const auto count = static_cast<double>(items);
  state.counters["ours_ns"] = 1e9 * Median(our_seconds) / count;
  state.counters["peer_ns"] = 1e9 * Median(peer_seconds) / count;
  state.counters["speedup"] = Median(ratios);
  state.counters["allocations"] = {static_cast<double>(allocations) / count,
                                   benchmark::Counter::kAvgIterations};
}

}  // namespace foothold::bench
