#include "reports/store/result_writer.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reports/store/file_names.h"
#include "reports/store/file_system.h"
#include "reports/store/output_folder.h"
#include "reports/store/result_folder.h"
#include "reports/store/rows.h"

namespace foothold::reports {
namespace {

namespace fs = std::filesystem;

Result<std::vector<AddedColumn>> AddedColumnsIn(const fs::path& folder, const StudyRuns& study,
                                                RowFile file) {
  const fs::path path = folder / file.name();
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> text, ReadIfPresent(path));
  if (!text || text->empty()) return std::vector<AddedColumn>();
  return ReadAddedColumns(*text, path.string(), study, file);
}

bool AllCellsHaveRows(const AddedColumn& column, const StudyRuns& study, RowFile file) {
  const bool shadowed = file.kind == RowKind::kDriver || file.kind == RowKind::kShadow;
  return std::ranges::all_of(column.cells, [&](const auto& cell) {
    const auto [condition, strategy, seed] = cell.first;
    const ComparisonRuns& runs = file.of(study.conditions[condition]);
    return (shadowed ? runs.shadow_runs[seed] : runs.closed_loop[strategy][seed]).status !=
           RunStatus::kMissing;
  });
}

void MergeColumns(std::vector<AddedColumn> more, std::vector<AddedColumn>& columns) {
  for (AddedColumn& column : more) {
    const auto same = std::ranges::find(columns, column.heading, &AddedColumn::heading);
    if (same == columns.end()) {
      columns.push_back(std::move(column));
    } else {
      same->cells.merge(column.cells);
    }
  }
}

}  // namespace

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

RowsWithAddedColumns KeepAddedColumns(const StudyRuns& study, const fs::path& folder,
                                      std::span<const fs::path> others) {
  RowsWithAddedColumns rows;
  for (const RowFile file : kRowFiles) {
    Result<std::vector<AddedColumn>> own = AddedColumnsIn(folder, study, file);
    if (!own.ok()) rows.keeps_all = false;
    std::vector<AddedColumn> columns = own.ok() ? *std::move(own) : std::vector<AddedColumn>();
    for (const AddedColumn& column : columns) {
      if (!AllCellsHaveRows(column, study, file)) rows.keeps_all = false;
    }
    for (const fs::path& other : others) {
      if (IsSameFile(other, folder)) continue;
      // The other folders are not written to, so nothing is lost if one cannot be read.
      Result<std::vector<AddedColumn>> more = AddedColumnsIn(other, study, file);
      if (more.ok()) MergeColumns(*std::move(more), columns);
    }
    if (columns.empty()) continue;
    rows.files.push_back({file.name(), WriteRows(study, file, columns)});
    if (!rows.files.back().content) rows.keeps_all = false;
  }
  return rows;
}

}  // namespace foothold::reports
