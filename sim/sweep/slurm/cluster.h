// Runs a sweep's jobs on a Slurm cluster.
#ifndef FOOTHOLD_SIM_SWEEP_SLURM_CLUSTER_H_
#define FOOTHOLD_SIM_SWEEP_SLURM_CLUSTER_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "sim/sweep/sweep.h"

namespace foothold::sim {

inline constexpr std::string_view kScriptBeginning =
    "#!/bin/bash\n# One task of the job array of `foothold sweep --slurm`.\n";

// The script and the command that put a study's shards on a Slurm cluster. Paths are quoted in
// both, so they may hold any character. Task I runs shard I of `tasks`. The nodes must see the same
// files at the same paths.
struct JobArray {
  std::filesystem::path program;         // Absolute.
  std::filesystem::path working_folder;  // Absolute. The next two may be relative to it.
  std::filesystem::path study;
  std::filesystem::path folder;
  uint64_t tasks = 1;
  std::optional<int> cores;     // For each task. Default: what Slurm gives.
  std::optional<int> throttle;  // The most tasks that run at once. Default: no limit.
  bool retry = false;
  std::vector<std::string> sbatch_options;  // The user's.
  std::vector<std::string> plugin_arguments;

  // The same for every array that works in this folder, so that the queue can be asked for them.
  std::string Name() const;
  std::filesystem::path ScriptFile() const;
  std::filesystem::path LogFile(std::string_view task) const;

  std::string Script() const;
  // Requires at least one task.
  std::vector<std::string> SubmitCommand(const std::set<uint64_t>& wanted_tasks) const;
};

// Refuses what is not one long option, and those that the sweep must set itself.
Status CheckSbatchOptions(std::span<const std::string> options);

// The queue stopped answering. The tasks may still be running.
inline constexpr const char* kQueueLost = "slurm.queue_lost";

// The indices of the tasks that have a pending job.
std::set<uint64_t> TasksWithWork(const Sweep& sweep, uint64_t tasks);

// Waits for any tasks that an earlier call left in the queue. Then submits those that have work,
// and waits for them. The sweep then has all their outcomes. `tell` receives progress messages, a
// line at a time, and the reason why any task left work undone. Requires a sweep that is not a
// shard, and has claimed its folder.
Status RunOnSlurm(Sweep& sweep, const JobArray& array,
                  const std::function<void(const std::string&)>& tell,
                  const Progress& progress = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_SLURM_CLUSTER_H_
