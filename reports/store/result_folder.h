// The files that hold a study's runs. Tables, pages and verdicts can all be made again from them.
#ifndef FOOTHOLD_REPORTS_STORE_RESULT_FOLDER_H_
#define FOOTHOLD_REPORTS_STORE_RESULT_FOLDER_H_

#include <filesystem>
#include <span>
#include <vector>

#include "reports/output_folder.h"
#include "reports/study_runs.h"
#include "runtime/core/result.h"

namespace foothold::reports {

// manifest.json with the whole plan, the CSV files with a row for each run that is not missing, and
// replay.html. Only timings.csv holds a time. ReadResults gives the same study back.
std::vector<OutputFile> ResultFiles(const StudyRuns& study);

// Merges these folders, and their subfolders shard_I_of_N. A run that several hold counts once.
// Folders of different studies or builds, or that disagree on a run, give the code
// "not_comparable". Any other error is bad input.
Result<StudyRuns> ReadResults(std::span<const std::filesystem::path> folders);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_RESULT_FOLDER_H_
