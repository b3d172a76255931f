// Writing a result folder. Errors have the code "output.unwritable".
#ifndef FOOTHOLD_REPORTS_STORE_RESULT_WRITER_H_
#define FOOTHOLD_REPORTS_STORE_RESULT_WRITER_H_

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/study_runs.h"
#include "reports/store/output_folder.h"

namespace foothold::reports {

// Checks in advance that WriteResultFolder could write to `folder`, so that no run is wasted.
// Leaves nothing behind, not even the folder.
Status CheckResultFolder(const std::filesystem::path& folder);

// A `compare` as a study of one condition.
StudyRuns StudyOfComparison(ComparisonRuns runs, std::optional<Metric> rank_by = std::nullopt);

// What becomes of the results that a folder holds already.
struct EarlierResults {
  enum class Policy {
    kReplace,
    // The earlier results are of the same study, and are updated. Columns that the user added to
    // the CSV files stay. If one cannot stay, the earlier results are moved aside.
    kUpdate,
    // The earlier results are moved aside, unless they differ from the new ones only in the user's
    // columns.
    kMoveAside,
  };

  Policy policy = Policy::kReplace;
  OnMovedAside on_moved;  // Required for kUpdate and kMoveAside.
  // For kUpdate: other folders of this study, whose added columns are taken over too.
  std::vector<std::filesystem::path> merged_folders;
  // Whether a figure or table may take the place of a user's file of its name.
  bool replaces_users_figures = false;
};

// Creates `folder`, and writes the study's runs with the files of its report. Removes the files
// that an earlier result had and this one lacks. No file is replaced until all are written in full,
// and none at all if a figure or table would take the place of a user's file.
Status WriteResultFolder(const StudyRuns& study, std::vector<OutputFile> report,
                         const std::filesystem::path& folder, const EarlierResults& earlier = {});

struct RowsWithAddedColumns {
  std::vector<OutputFile> files;  // Those of the study's CSV files that have an added column.
  // False if writing the study to the folder would still lose something of the user's: a CSV file
  // there cannot be read as this study's, or has an added cell for a run that is now missing.
  bool keeps_all = true;
};

// Keeps the columns that users add to the CSV files when those files are written again. Copies each
// added cell in `folder` to the row of the same run of `study`. The folders in `others` supply more
// columns, and fill empty cells.
RowsWithAddedColumns KeepAddedColumns(const StudyRuns& study, const std::filesystem::path& folder,
                                      std::span<const std::filesystem::path> others);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_RESULT_WRITER_H_
