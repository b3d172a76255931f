// A comparison's result folder.
#ifndef FOOTHOLD_REPORTS_COMPARISON_FILES_H_
#define FOOTHOLD_REPORTS_COMPARISON_FILES_H_

#include <filesystem>

#include "reports/comparison.h"
#include "runtime/core/result.h"

namespace foothold::reports {

// Says whether WriteComparison could write to `folder`, so that no run is wasted. Leaves nothing
// behind, not even the folder.
Status CheckComparisonFolder(const std::filesystem::path& folder);

// Creates `folder` and writes runs.csv, shadow.csv, summary.json, manifest.json and report.html.
// Writes timings.csv if the runs were timed, and removes an old one if not. No file is replaced
// until all are written in full. Errors have the code "output.unwritable".
Status WriteComparison(const Comparison& comparison, const std::filesystem::path& folder);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_COMPARISON_FILES_H_
