#include "reports/regress/folders.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <format>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "reports/format/text.h"
#include "reports/regress/night_folder.h"
#include "reports/store/file_names.h"
#include "reports/store/file_system.h"
#include "reports/store/result_folder.h"

namespace foothold::reports::regress {
namespace {

namespace fs = std::filesystem;

// It lists the files of the baseline.
constexpr const char* kBaselineMark = ".foothold-baseline";
// verdict.json shows whose the others are, so it is the last to be removed.
constexpr std::array kReportNames = {"report.html", "report.md", "junit.xml", "verdict.json"};

Status CheckOutsideBaselines(const fs::path& real, const fs::path& named) {
  for (fs::path above = real; above.has_relative_path(); above = above.parent_path()) {
    if (!NameIsTaken(above / kBaselineMark)) continue;
    return Error{"usage", named.string(),
                 std::format("is {}an accepted baseline, which only 'foothold accept' may replace",
                             above == RealPath(named) ? "" : "inside ")};
  }
  return {};
}

// By two of its keys, so that a file that was cut short is still known.
bool HasBothKeys(const fs::path& file, std::string_view first, std::string_view second) {
  const std::string text = ContentsOrEmpty(file);
  return std::ranges::all_of(std::array{first, second}, [&](std::string_view key) {
    return text.find(std::format("\"{}\":", key)) != std::string::npos;
  });
}

bool HoldsOurReports(const fs::path& folder) {
  return HasBothKeys(folder / "verdict.json", "colour", "verdicts") ||
         HasBothKeys(folder / kNightFile, "started", "mujoco_version");
}

// All but the mark, at any depth. Each is Printable, and so fits on a line.
Result<std::set<std::string>> FilesBelow(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code cause;
  for (fs::recursive_directory_iterator entry(folder, cause), end; !cause && entry != end;
       entry.increment(cause)) {
    std::error_code ignored;
    if (!fs::is_directory(entry->symlink_status(ignored)))
      names.insert(Printable(entry->path().lexically_relative(folder).string()));
  }
  if (cause) return Unwritable(folder, "read the folder", cause);
  names.erase(kBaselineMark);
  return names;
}

Status WriteMarked(const fs::path& folder, const std::vector<OutputFile>& files) {
  FOOTHOLD_RETURN_IF_ERROR(WriteFiles(folder, files));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::set<std::string> names, FilesBelow(folder));
  std::string list;
  for (const std::string& name : names) list += name + '\n';
  return WriteFiles(folder, std::vector<OutputFile>{{kBaselineMark, list}});
}

// A process that is killed between the two steps leaves no baseline, and never a mixture.
Status MoveOver(const fs::path& draft, const fs::path& folder, const OnMovedAside& keep_old) {
  fs::path old = DraftOf(folder).replace_extension(".old");
  std::error_code cause;
  std::error_code ignored;
  const bool kept = keep_old && NameIsTaken(folder / kBaselineMark);
  if (kept) {
    FOOTHOLD_ASSIGN_OR_RETURN(old, MoveAside(folder));
  } else if (NameIsTaken(folder)) {
    fs::rename(folder, old, cause);
  }
  if (cause) return Unwritable(folder, "replace the folder", cause);
  fs::rename(draft, folder, cause);
  if (cause) {
    fs::rename(old, folder, ignored);
    return Unwritable(folder, "replace the folder", cause);
  }
  if (kept) {
    keep_old(old);
  } else {
    fs::remove_all(old, ignored);
  }
  return {};
}

}  // namespace

bool HoldsOutput(const fs::path& folder) {
  return NameIsTaken(folder / kBaselineMark) || HoldsOurReports(folder) ||
         HasBothKeys(folder / kManifestFile, "strategies", "mujoco_version");
}

bool IsNameOfOutput(const fs::path& folder, const std::string& name) {
  if (IsResultFile(name) || IsShardName(name) || std::ranges::count(kReportNames, name) != 0)
    return true;
  return HoldsNight(folder) && (name == kNightFile || name == kHistoryFile || name == kSoakFolder ||
                                name.starts_with("history.damaged."));
}

Status CheckIsNoBaseline(const fs::path& folder) {
  return CheckOutsideBaselines(RealPath(folder), folder);
}

Status CheckFolderForReports(const fs::path& folder) {
  if (folder.empty()) return Error{"usage", "--out", "the folder's name is empty"};
  FOOTHOLD_RETURN_IF_ERROR(CheckIsNoBaseline(folder));
  if (NameIsTaken(folder / kManifestFile) || FolderAndShards(folder).size() > 1)
    return Error{"usage", folder.string(), "holds the results of compare or sweep"};
  if (HoldsOurReports(folder)) return {};
  std::vector<std::string> taken(kReportNames.begin(), kReportNames.end());
  taken.emplace_back(kNightFile);
  // A night's history may be put in place before the night, as the workflow for GitHub does.
  if (!HasBothKeys(folder / kHistoryFile, "format", "nights"))
    taken.insert(taken.end(), {kHistoryFile, kComparisonsFolder});
  std::erase_if(taken, [&](const std::string& name) { return !NameIsTaken(folder / name); });
  if (taken.empty()) return {};
  return Error{"usage", folder.string(),
               std::format("was not written by nightly or regress, and its {} would be lost",
                           ListInWords(taken))};
}

Status RemoveReports(const fs::path& folder) {
  std::vector<OutputFile> removals;
  for (const char* const name : kReportNames) {
    if (NameIsTaken(folder / name)) removals.push_back({name});
  }
  return removals.empty() ? Status() : WriteFiles(folder, removals);
}

Result<fs::path> MoveNightAside(const fs::path& folder) {
  std::vector<OutputFile> removals = {{kNightFile}, {kHistoryFile}};
  for (const char* const name : kReportNames) removals.push_back({name});
  fs::path aside;
  const DeferredInterrupts uninterrupted;
  FOOTHOLD_RETURN_IF_ERROR(
      WriteFilesKeepingEarlier(folder, removals, [&](const fs::path& to) { aside = to; }));
  FOOTHOLD_CHECK(!aside.empty(), "a folder whose night is moved aside holds one");
  for (const char* const name : {kComparisonsFolder, kSoakFolder}) {
    std::error_code cause;
    if (NameIsTaken(folder / name)) fs::rename(folder / name, aside / name, cause);
    if (cause) return Unwritable(folder / name, "move the folder", cause);
  }
  return aside;
}

Status CheckFolderForBaseline(const fs::path& folder) {
  const fs::path real = RealPath(folder);
  if (real.empty()) return Error{"usage", "--baseline", "is not the name of a folder"};
  FOOTHOLD_RETURN_IF_ERROR(CheckOutsideBaselines(real.parent_path(), folder));
  std::error_code ignored;
  if (!NameIsTaken(real) || (fs::is_directory(real, ignored) && fs::is_empty(real, ignored)))
    return {};
  if (!NameIsTaken(real / kBaselineMark)) {
    return Error{"usage", folder.string(),
                 "is neither empty nor an accepted baseline; choose another folder, or remove it"};
  }
  FOOTHOLD_ASSIGN_OR_RETURN(std::set<std::string> others, FilesBelow(real));
  const std::string list = ContentsOrEmpty(real / kBaselineMark);
  for (const auto name : absl::StrSplit(list, '\n')) others.erase(std::string(name));
  if (others.empty()) return {};
  return Error{
      "usage", folder.string(),
      std::format("would be replaced entirely, so {} that 'foothold accept' did not write would be "
                  "lost, such as {}",
                  Counted(others.size(), "file"), *others.begin())};
}

Status ReplaceBaseline(const fs::path& folder, const std::vector<OutputFile>& files,
                       const OnMovedAside& keep_old) {
  const DeferredInterrupts uninterrupted;
  const fs::path real = RealPath(folder);
  const fs::path draft = DraftOf(real);
  std::error_code ignored;
  fs::remove_all(draft, ignored);
  Status done = WriteMarked(draft, files);
  if (done.ok()) done = MoveOver(draft, real, keep_old);
  fs::remove_all(draft, ignored);
  if (done.ok()) RemoveAbandonedDrafts(real.parent_path(), {real.filename()});
  return done;
}

}  // namespace foothold::reports::regress
