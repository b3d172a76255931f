#include "sim/experiment/cpu_timer.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "foothold/core/check.h"

namespace foothold::sim {

double ThreadCpuSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

CpuTimer::CpuTimer() {
  std::array<double, 101> empty_intervals{};
  for (double& interval : empty_intervals) {
    const double start = ThreadCpuSeconds();
    interval = ThreadCpuSeconds() - start;
  }
  std::ranges::sort(empty_intervals);
  read_seconds_ = empty_intervals[empty_intervals.size() / 2];
}

double CpuTimer::seconds() const {
  return std::max(0.0, total_ - static_cast<double>(intervals_) * read_seconds_);
}

// Printing and reading numbers mixes arithmetic, branches and calls, as a run does. A tight loop
// would hardly feel a neighbour on the same core.
double TimeCalibration() {
  constexpr int kNumbers = 20000;
  std::array<char, 32> text{};
  const std::clock_t start = std::clock();
  for (int i = 1; i <= kNumbers; ++i) {
    const double number = 1e6 / i;
    std::snprintf(text.data(), text.size(), "%.17g", number);
    const double read = std::strtod(text.data(), nullptr);
    FOOTHOLD_CHECK(read == number, "17 digits give a number back");
  }
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace foothold::sim
