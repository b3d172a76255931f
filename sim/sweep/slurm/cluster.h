// Has a sweep's jobs done by a Slurm cluster.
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

// The queue stopped answering. Its tasks may well be going on.
inline constexpr std::string_view kQueueLost = "slurm.queue_lost";

// Those that have any of the sweep's pending jobs.
std::set<uint64_t> TasksWithWork(const Sweep& sweep, uint64_t tasks);

// Waits for any tasks that an earlier call left in the queue. Then submits those that have work,
// and waits for them. The sweep then knows all that they did, and `tell` has heard, a line at a
// time, how it went and why any task left work undone. Requires a whole sweep that has claimed its
// folder.
Status RunOnSlurm(Sweep& sweep, const JobArray& array,
                  const std::function<void(const std::string&)>& tell,
                  const Progress& progress = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_SLURM_CLUSTER_H_
