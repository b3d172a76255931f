#include "reports/store/added_columns.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "reports/store/file_system.h"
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
