#include "reports/comparison_files.h"

#include <utility>
#include <vector>

#include "reports/output_folder.h"
#include "reports/store/file_names.h"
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
  return RehearseWriting(folder, files);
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
                         const std::filesystem::path& folder) {
  std::error_code ignored;
  FOOTHOLD_RETURN_IF_ERROR(CheckReplacesOnlyWritten(
      folder, report,
      /*trust_unlisted=*/std::filesystem::exists(folder / kManifestFile, ignored)));
  for (OutputFile& file : ResultFiles(study)) report.push_back(std::move(file));
  return WriteFiles(folder, report);
}

}  // namespace foothold::reports
