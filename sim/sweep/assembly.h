// From a plan and the outcomes of its jobs to the rows of a study.
#ifndef FOOTHOLD_SIM_SWEEP_ASSEMBLY_H_
#define FOOTHOLD_SIM_SWEEP_ASSEMBLY_H_

#include <cstddef>
#include <functional>
#include <optional>

#include "reports/model/study_runs.h"
#include "sim/sweep/job.h"
#include "sim/sweep/sweep_plan.h"

namespace foothold::sim {

// The study as its manifest has it, without a slot for any run.
reports::StudyRuns OutlineOf(const SweepPlan& plan);

// The rows of a job that has no outcome are missing.
reports::StudyRuns Assemble(const SweepPlan& plan,
                            const std::function<std::optional<JobOutcome>(size_t job)>& outcome_of);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_ASSEMBLY_H_
