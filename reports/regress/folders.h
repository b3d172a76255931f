// Which folders may be written to. Only `accept` changes a baseline, and nothing overwrites a file
// of the user's. scripts/nightly.sh keeps the same rules, for when there is no program to ask.
#ifndef FOOTHOLD_REPORTS_REGRESS_FOLDERS_H_
#define FOOTHOLD_REPORTS_REGRESS_FOLDERS_H_

#include <filesystem>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "reports/store/output_folder.h"

namespace foothold::reports::regress {

// Whether `nightly`, `regress`, `accept`, `compare` or `sweep` wrote into the folder itself.
bool HoldsOutput(const std::filesystem::path& folder);

// Whether those commands write a file or subfolder of this name into `folder`. Requires
// HoldsOutput(folder). False for subfolders that hold output of their own, or no documents.
bool IsNameOfOutput(const std::filesystem::path& folder, const std::string& name);

// Refuses a baseline, or a folder in one.
Status CheckIsNoBaseline(const std::filesystem::path& folder);

// Refuses a baseline, the results of `compare` or `sweep`, and a folder in which a user's file has
// the name of a report.
Status CheckFolderForReports(const std::filesystem::path& folder);

// Removes old reports, so that they are not mistaken for the output of a command that stops early.
// Requires CheckFolderForReports.
Status RemoveReports(const std::filesystem::path& folder);

// Moves the night in `folder`, and nothing else that is there, to a new subfolder. Returns that
// subfolder. Requires a folder that holds a night.
Result<std::filesystem::path> MoveNightAside(const std::filesystem::path& folder);

// Passes a folder that is absent or empty, or that holds only what ReplaceBaseline put there.
Status CheckFolderForBaseline(const std::filesystem::path& folder);

// Replaces the contents of `folder` with these files and the mark of a baseline. On failure the
// folder is unchanged. With `keep_old`, the old baseline is moved aside, and `keep_old` is told
// where. Requires CheckFolderForBaseline.
Status ReplaceBaseline(const std::filesystem::path& folder, const std::vector<OutputFile>& files,
                       const OnMovedAside& keep_old);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_FOLDERS_H_
