// Runs a sweep's jobs on a Slurm cluster.
#ifndef FOOTHOLD_SIM_SWEEP_SLURM_CLUSTER_H_
#define FOOTHOLD_SIM_SWEEP_SLURM_CLUSTER_H_

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "sim/sweep/slurm/job_array.h"
#include "sim/sweep/sweep.h"

namespace foothold::sim {

// The queue stopped answering. The tasks may still be running.
inline constexpr std::string_view kQueueLost = "slurm.queue_lost";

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
