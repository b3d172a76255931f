#include "sim/experiment/cpu_timer.h"

#include <algorithm>
#include <array>
#include <ctime>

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

}  // namespace foothold::sim
