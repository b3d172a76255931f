#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>
#include <vector>

#include "reports/store/file_names.h"
#include "reports/store/file_system.h"
#include "reports/store/result_folder.h"
#include "sim/cli/commands.h"
#include "sim/cli/studies/output.h"
#include "sim/sweep/ownership.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;

// The one folder, or the one that holds all these shards.
Result<fs::path> ObviousFolder(const std::vector<fs::path>& folders) {
  if (folders.size() == 1) return folders.front();
  std::set<fs::path> parents;
  bool all_shards = true;
  for (const fs::path& folder : folders) {
    const fs::path plain = (folder / "").lexically_normal().parent_path();
    all_shards = all_shards && reports::BeginsLikeShardName(plain.filename().string());
    parents.insert(plain.has_parent_path() ? plain.parent_path() : ".");
  }
  if (all_shards && parents.size() == 1) return *parents.begin();
  return Error{"usage", "--out", "is needed to merge these folders"};
}

}  // namespace

Result<ExitStatus> ReportCommand(const ReportArguments& arguments, const Console& console) {
  const std::vector<fs::path> folders(arguments.folders.begin(), arguments.folders.end());
  FOOTHOLD_ASSIGN_OR_RETURN(const fs::path out,
                            arguments.out ? fs::path(*arguments.out) : ObviousFolder(folders));
  if (out.empty()) return Error{"usage", "", "a folder's name is empty"};
  FOOTHOLD_ASSIGN_OR_RETURN(reports::StudyRuns study, reports::ReadResults(folders));
  const auto is_out = [&](const fs::path& folder) { return reports::IsSameFile(folder, out); };
  if (const Status usable = CheckHoldsNoOtherResults(study, out); !usable.ok()) {
    if (!arguments.force) return usable.error();
    const auto is_in_out = [&](const fs::path& folder) {
      return is_out(folder) || is_out(folder / "..");
    };
    if (std::ranges::any_of(folders, is_in_out))
      return Error{"usage", "--force",
                   "would remove the results that are to be merged; give another --out"};
    FOOTHOLD_RETURN_IF_ERROR(ClearForOtherResults(out));
  } else if (std::ranges::none_of(folders, is_out)) {
    FOOTHOLD_ASSIGN_OR_RETURN(study, reports::WithStoredRuns(std::move(study), out));
  }
  return Publish(study, out, console,
                 {.policy = reports::EarlierResults::Policy::kUpdate,
                  .merged_folders = folders,
                  .replaces_users_figures = arguments.force});
}

}  // namespace foothold::sim
