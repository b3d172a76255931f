// Runs tasks in child processes, so that a crash or a hang does not affect the other tasks.
#ifndef FOOTHOLD_SIM_SWEEP_PROCESS_POOL_H_
#define FOOTHOLD_SIM_SWEEP_PROCESS_POOL_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "reports/model/records.h"

namespace foothold::sim {

inline constexpr const char* kPoolFailed = "pool.failed";

struct TaskEnd {
  enum class Kind { kFinished, kCrashed, kTimedOut };

  Kind kind = Kind::kFinished;
  // What the task returned, or else what became of it: "its process died of signal 11 (...)".
  std::string text;
};

// The crash or the timeout as the result of a run. Nothing if the task finished.
std::optional<reports::RunResult> RunCutShort(const TaskEnd& end);

struct PoolOptions {
  int jobs = 1;
  // Of wall-clock time for each task, not counting while the program is suspended. 0 for none.
  double time_limit_seconds = 0;
};

// Runs task(0) to task(count - 1), starting them in order, in up to `jobs` forks of this process. A
// fork serves one task after another, and is replaced if it dies. None outlives the call, or this
// process, however that ends. A task that is killed from outside, as by a scheduler that is
// clearing a node, is tried once more. A task that throws counts as crashed.
//
// `on_end` is called in this process, once for each task, in the order that they end. An error from
// it ends all tasks and is returned. So is kPoolFailed, if no process can be started.
//
// Requires that this process has no other threads.
Status RunInProcesses(size_t count, const PoolOptions& options,
                      const std::function<std::string(size_t task)>& task,
                      const std::function<Status(size_t task, TaskEnd end)>& on_end);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_PROCESS_POOL_H_
