// Prints and writes results: the last step of `compare`, `sweep` and `report`.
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

#endif  // FOOTHOLD_SIM_CLI_STUDIES_PUBLISH_H_
