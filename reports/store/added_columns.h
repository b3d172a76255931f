// Keeps the columns that users add to the CSV files when those files are written again.
#ifndef FOOTHOLD_REPORTS_STORE_ADDED_COLUMNS_H_
#define FOOTHOLD_REPORTS_STORE_ADDED_COLUMNS_H_

#include <filesystem>
#include <span>
#include <vector>

#include "reports/model/study_runs.h"
#include "reports/store/output_folder.h"

namespace foothold::reports {

struct RowsWithAddedColumns {
  std::vector<OutputFile> files;  // Those of the study's CSV files that have an added column.
  // False if writing the study to the folder would still lose something of the user's: a CSV file
  // there cannot be read as this study's, or has an added cell for a run that is now missing.
  bool keeps_all = true;
};

// Copies each added cell in `folder` to the row of the same run of `study`. The folders in `others`
// supply more columns, and fill empty cells.
RowsWithAddedColumns KeepAddedColumns(const StudyRuns& study, const std::filesystem::path& folder,
                                      std::span<const std::filesystem::path> others);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_ADDED_COLUMNS_H_
