// The end that `compare`, `sweep` and `report` share.
#ifndef FOOTHOLD_SIM_CLI_STUDIES_PUBLISH_H_
#define FOOTHOLD_SIM_CLI_STUDIES_PUBLISH_H_

#include <cstddef>
#include <filesystem>

#include "foothold/core/result.h"
#include "reports/model/study_runs.h"
#include "reports/store/comparison_files.h"
#include "sim/cli/command_line.h"

namespace foothold::sim {

// Whether no run is missing or was cut short, so that no other copy could add to it.
bool AllRunsFinished(const reports::StudyRuns& study);

// Prints the report, and writes it with the rows. Runs that are missing outweigh those that failed.
// A shard lacks most runs, so for one neither the report nor what is missing is mentioned.
// It sets `earlier.on_moved` itself, to say where earlier results went.
ExitStatus Publish(const reports::StudyRuns& study, const std::filesystem::path& folder,
                   const Console& console, reports::EarlierResults earlier, bool is_shard = false);

// Whether PublishComparison could write to `folder`, so that no run is wasted. Changes nothing.
Status CheckFolderForComparison(const std::filesystem::path& folder, bool force);

// Publishes a `compare`. Earlier results that differ are moved aside or, with `force`, removed.
Result<ExitStatus> PublishComparison(const reports::StudyRuns& study,
                                     const std::filesystem::path& folder, bool force,
                                     const Console& console);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_STUDIES_PUBLISH_H_
