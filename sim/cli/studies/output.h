// What `compare`, `sweep` and `report` print and write: a study's plan, and its results.
#ifndef FOOTHOLD_SIM_CLI_STUDIES_OUTPUT_H_
#define FOOTHOLD_SIM_CLI_STUDIES_OUTPUT_H_

#include <cstddef>
#include <filesystem>
#include <string>

#include "foothold/core/result.h"
#include "reports/model/study_runs.h"
#include "reports/store/result_writer.h"
#include "sim/cli/command_line.h"
#include "sim/sweep/sweep_plan.h"

namespace foothold::sim {

// "study 'churn': 12 conditions, 9 strategies, 10 seeds, 840 runs". Not yet Printable.
std::string PlanSummary(const SweepPlan& plan);

// The summary, and a table of the scenarios, factors, strategies and seeds.
std::string PlanText(const SweepPlan& plan);

// Whether no run is missing or was cut short, so that no other copy could add to it.
bool AllRunsFinished(const reports::StudyRuns& study);

// Prints the report, and writes it with the rows. In the exit status, missing runs take precedence
// over failed ones. A shard lacks most runs, so its report and its missing runs are not printed. It
// sets `earlier.on_moved` itself, to say where earlier results went.
ExitStatus Publish(const reports::StudyRuns& study, const std::filesystem::path& folder,
                   const Console& console, reports::EarlierResults earlier, bool is_shard = false);

// Whether PublishComparison could write to `folder`, so that no run is wasted. Changes nothing.
Status CheckFolderForComparison(const std::filesystem::path& folder, bool force);

// Publishes a `compare`. Earlier results that differ are moved aside or, with `force`, removed.
Result<ExitStatus> PublishComparison(const reports::StudyRuns& study,
                                     const std::filesystem::path& folder, bool force,
                                     const Console& console);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_STUDIES_OUTPUT_H_
