// The files that hold a study's runs. Tables, pages and verdicts can all be made again from them.
#ifndef FOOTHOLD_REPORTS_STORE_RESULT_FOLDER_H_
#define FOOTHOLD_REPORTS_STORE_RESULT_FOLDER_H_

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/study_runs.h"
#include "reports/store/output_folder.h"

namespace foothold::reports {

// Closed-loop runs in one study, those for tuning included. Each takes about 3 kB of memory.
inline constexpr size_t kMostStoredRuns = 2'000'000;

// Whether the CSV files have a column of this name already, so that no factor can take it.
bool IsResultColumn(std::string_view name);

// manifest.json with the whole plan, the CSV files with a row for each run that is not missing,
// scenes.json and replay.html. Entries without content clear away what an earlier result left. Only
// timings.csv and tuning_timings.csv hold a time or name a machine. ReadResults gives the same
// study back, except for RunResult::agents and the metrics of a run that failed.
std::vector<OutputFile> ResultFiles(const StudyRuns& study);

// Merges these folders, and their subfolders shard_I_of_N. A run that several hold counts once, and
// a finished run replaces one that crashed or timed out. Folders of different studies or builds, or
// that disagree on a run, give the code "not_comparable". Any other error is bad input.
Result<StudyRuns> ReadResults(std::span<const std::filesystem::path> folders);

// Adds the runs in `folder` itself, so that writing the result there loses none. Requires a folder
// with no manifest, or with that of this study. Errors are as for ReadResults.
Result<StudyRuns> WithStoredRuns(StudyRuns study, const std::filesystem::path& folder);

// Whether ResultFiles or a report would replace or remove a file of this name in the folder itself.
bool IsResultFile(std::string_view name);

// Removes those files, and the figures and tables that a report wrote. Files of other names stay.
Status RemoveResults(const std::filesystem::path& folder);

// Whether the run crashed or timed out. The machine may be the cause, so a retry may succeed.
inline bool WasCutShort(RunStatus status) {
  return status == RunStatus::kCrashed || status == RunStatus::kTimedOut;
}

// As ReadResults, for one folder that is in memory.
Result<StudyRuns> DecodeResults(std::span<const OutputFile> files);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_RESULT_FOLDER_H_
