#include "reports/store/comparison_files.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "reports/store/added_columns.h"
#include "reports/store/file_names.h"
#include "reports/store/output_folder.h"
#include "reports/store/result_folder.h"

namespace foothold::reports {

Status CheckResultFolder(const std::filesystem::path& folder) {
  std::vector<OutputFile> files;
  // Not empty, so that a full disk shows.
  for (const char* name :
       {"runs.csv", "driver.csv", "shadow.csv", "timings.csv", "scenes.json", kManifestFile,
        "summary.json", "report.html", "replay.html", "figures/figure.svg", "tables/table.md"}) {
    files.push_back({name, "\n"});
  }
  return CheckWritable(folder, files);
}

StudyRuns StudyOfComparison(ComparisonRuns runs, std::optional<Metric> rank_by) {
  StudyRuns study = {.kind = StudyRuns::Kind::kCompare,
                     .name = runs.scenario,
                     .description = runs.description,
                     .primary_metric = rank_by};
  study.conditions.push_back({.runs = std::move(runs)});
  return study;
}

Status WriteResultFolder(const StudyRuns& study, std::vector<OutputFile> report,
                         const std::filesystem::path& folder, const EarlierResults& earlier) {
  using enum EarlierResults::Policy;
  if (!earlier.replaces_users_figures) {
    FOOTHOLD_RETURN_IF_ERROR(CheckReplacesOnlyWritten(folder, report,
                                                      /*trust_unlisted=*/HasManifest(folder)));
  }
  std::vector<OutputFile> files = std::move(report);
  for (OutputFile& file : ResultFiles(study)) files.push_back(std::move(file));
  if (earlier.policy == kReplace) return WriteFiles(folder, files);

  RowsWithAddedColumns rows = KeepAddedColumns(study, folder, earlier.merged_folders);
  SwapContents(files, rows.files);
  if (rows.keeps_all && (earlier.policy == kUpdate || !WouldChangeFiles(folder, files)))
    return WriteFiles(folder, files);
  // The user's columns describe the earlier runs, and go with them.
  if (earlier.policy == kMoveAside) SwapContents(files, rows.files);
  return WriteFilesKeepingEarlier(folder, files, earlier.on_moved);
}

}  // namespace foothold::reports
