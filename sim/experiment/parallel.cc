#include "sim/experiment/parallel.h"

#include <sched.h>

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace foothold::sim {

int AvailableCores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

Status RunInParallel(size_t count, int jobs, const std::function<Status(size_t)>& task,
                     const Progress& progress) {
  std::mutex mutex;
  size_t started = 0;
  int64_t done = 0;
  std::map<size_t, Status> failures;
  const auto work = [&] {
    std::unique_lock lock(mutex);
    while (started < count && failures.empty()) {
      const size_t index = started++;
      lock.unlock();
      const Status status = task(index);
      lock.lock();
      if (!status.ok()) failures.emplace(index, status);
      if (progress) progress(++done, static_cast<int64_t>(count));
    }
  };
  // Futures carry an exception back to the caller.
  std::vector<std::future<void>> workers(std::min<size_t>(jobs, count));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return failures.empty() ? Status() : failures.begin()->second;
}

}  // namespace foothold::sim
