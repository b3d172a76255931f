// Runs the jobs of a plan, encodes their outcomes, and turns the outcomes into the rows of a study.
#ifndef FOOTHOLD_SIM_SWEEP_JOB_H_
#define FOOTHOLD_SIM_SWEEP_JOB_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/result.h"
#include "reports/model/records.h"
#include "reports/model/study_runs.h"
#include "sim/experiment/compare.h"
#include "sim/sweep/sweep_plan.h"

namespace foothold::sim {

struct JobOutcome {
  // Without its scenario, strategy, seed and agents. Shadows are named as in the run template.
  reports::RunResult run;
  RunTime time;         // Only if the run template is timed.
  std::string machine;  // Where it was timed.
  std::string page;     // Of the replay job.

  void Persist(Archive& archive);
};

// Bytes that only the program that wrote them can read.
std::string Encoded(JobOutcome outcome);
std::optional<JobOutcome> DecodeOutcome(std::string_view bytes);

// A digest of everything in this program that affects a run or the encoding of its outcome.
uint64_t ProgramDigest();

// [job]: a digest of all that decides its outcome, the program included. A job of another study has
// the same key only if it is the same job.
std::vector<uint64_t> JobKeys(const SweepPlan& plan);

// Builds the world of each condition for the first seed, in child processes, and again for each
// contender that changes a profile. An error is bad input. A crash or a hang is left for the runs
// to report. Gives the conditions' ConfinedCrowds(), on the map of any seed.
Result<std::vector<Error>> CheckWorlds(const SweepPlan& plan, int processes);

// Does these jobs in child processes, each within the study's time limit, and hands each encoded
// outcome to `take` in this process. An error from `take` stops all the jobs.
Status DoJobs(const SweepPlan& plan, const std::vector<size_t>& jobs, int processes,
              const std::function<Status(size_t job, std::string outcome)>& take);

// The study as its manifest has it, without a slot for any run.
reports::StudyRuns OutlineOf(const SweepPlan& plan);

// The rows of a job that has no outcome are missing.
reports::StudyRuns Assemble(const SweepPlan& plan,
                            const std::function<std::optional<JobOutcome>(size_t job)>& outcome_of);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_JOB_H_
