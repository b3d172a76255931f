#ifndef FOOTHOLD_SIM_EXPERIMENT_PARALLEL_H_
#define FOOTHOLD_SIM_EXPERIMENT_PARALLEL_H_

#include <cstddef>
#include <functional>

#include "foothold/core/result.h"
#include "sim/experiment/run.h"

namespace foothold::sim {

// The cores that this process may use.
int AvailableCores();

// Runs task(0) to task(count - 1) on up to `jobs` threads, starting them in order. After a failure
// it starts no more. Returns the error of the lowest task that failed, whatever the number of jobs.
Status RunInParallel(size_t count, int jobs, const std::function<Status(size_t)>& task,
                     const Progress& progress);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_PARALLEL_H_
