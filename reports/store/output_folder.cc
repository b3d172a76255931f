#include "reports/store/output_folder.h"

#include <algorithm>
#include <format>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <ranges>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "reports/store/file_system.h"

namespace foothold::reports {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListFile = ".written";

// `prefix` and the first number from 1 that makes a name which is not taken.
fs::path FirstFreeName(const std::string& prefix) {
  int number = 1;
  while (NameIsTaken(prefix + std::to_string(number))) ++number;
  return prefix + std::to_string(number);
}

fs::path FolderAround(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

// What a subfolder's list says was written to it.
std::set<std::string> WrittenBefore(const fs::path& list) {
  std::set<std::string> names;
  std::ifstream lines(list);
  for (std::string name; std::getline(lines, name);) {
    if (!name.empty() && !name.starts_with('.') && name.find('/') == name.npos) names.insert(name);
  }
  return names;
}

// Removals of what is stale in the subfolders that `files` write to, and their new lists.
std::vector<OutputFile> Housekeeping(const fs::path& folder, std::span<const OutputFile> files) {
  std::map<fs::path, std::set<std::string>> subfolders;
  for (const OutputFile& file : files) {
    const fs::path name = file.name;
    FOOTHOLD_CHECK(name.is_relative() && std::ranges::count(name, "..") == 0,
                   "an output file is inside its folder");
    if (!name.has_parent_path()) continue;
    std::set<std::string>& written = subfolders[name.parent_path()];
    if (file.content) written.insert(name.filename());
  }
  std::vector<OutputFile> chores;
  for (const auto& [subfolder, written] : subfolders) {
    const std::set<std::string> before = WrittenBefore(folder / subfolder / kListFile);
    if (before.empty() && written.empty()) continue;
    for (const std::string& name : before) {
      if (!written.contains(name)) chores.push_back({subfolder / name});
    }
    std::string list;
    for (const std::string& name : written) list += name + '\n';
    chores.push_back({subfolder / kListFile, list.empty() ? std::nullopt : std::optional(list)});
  }
  return chores;
}

// The steps of writing several files together. Whatever is not published goes with the object.
class FolderWriter {
 public:
  FolderWriter(fs::path folder, std::span<const OutputFile> files)
      : folder_(std::move(folder)), chores_(Housekeeping(folder_, files)) {
    for (const OutputFile& chore : chores_) files_.emplace_back(chore);
    for (const OutputFile& file : files) {
      if (!file.name.ends_with('/')) files_.emplace_back(file);
    }
  }
  FolderWriter(const FolderWriter&) = delete;
  FolderWriter& operator=(const FolderWriter&) = delete;
  ~FolderWriter() {
    drafts_.clear();
    std::error_code ignored;
    for (const fs::path& path : std::views::reverse(created_folders_)) fs::remove(path, ignored);
  }

  bool WouldChangeFiles() const {
    return std::ranges::any_of(files_, [&](const OutputFile& file) {
      const Result<std::optional<std::string>> old = ReadIfPresent(folder_ / file.name);
      return !old.ok() || (*old && *old != file.content);
    });
  }

  // The drafts of a trial get no names, so that a killed one leaves no sign of results.
  Status WriteDrafts(bool trial = false) {
    if (folder_.empty()) return Error{"output.unwritable", "", "the output folder's name is empty"};
    FOOTHOLD_RETURN_IF_ERROR(CreateFolder(folder_));
    for (const OutputFile& file : files_) {
      const fs::path target = folder_ / file.name;
      std::error_code ignored;
      if (fs::is_directory(fs::symlink_status(target, ignored))) {
        return Unwritable(target, "write the file",
                          std::make_error_code(std::errc::is_a_directory));
      }
      std::unique_ptr<Draft>& draft = drafts_.emplace_back();
      if (!file.content) continue;
      FOOTHOLD_RETURN_IF_ERROR(CreateFolder(target.parent_path()));
      FOOTHOLD_ASSIGN_OR_RETURN(draft, Draft::Open(target));
      draft->Write(*file.content);
      FOOTHOLD_RETURN_IF_ERROR(trial ? draft->Sync() : draft->Close());
    }
    return {};
  }

  // Moves the files that Publish() would replace or remove.
  Status MoveOldFiles(const fs::path& aside) {
    for (const OutputFile& file : files_) {
      if (!NameIsTaken(folder_ / file.name)) continue;
      FOOTHOLD_RETURN_IF_ERROR(CreateFolder((aside / file.name).parent_path()));
      std::error_code cause;
      fs::rename(folder_ / file.name, aside / file.name, cause);
      if (cause)
        return Unwritable(folder_ / file.name, "move the file to " + aside.string(), cause);
    }
    return {};
  }

  Status Publish() {
    FOOTHOLD_CHECK(drafts_.size() == files_.size(),
                   "all drafts are written before any is published");
    std::map<fs::path, std::set<std::string>> written;
    for (size_t i = 0; i < files_.size(); ++i) {
      const fs::path target = folder_ / files_[i].get().name;
      written[target.parent_path()].insert(target.filename());
      if (drafts_[i]) {
        FOOTHOLD_RETURN_IF_ERROR(drafts_[i]->Publish());
        continue;
      }
      std::error_code cause;
      fs::remove(target, cause);
      if (cause) return Unwritable(target, "remove the file", cause);
    }
    created_folders_.clear();
    for (const auto& [folder, names] : written) RemoveAbandonedDrafts(folder, names);
    return {};
  }

 private:
  Status CreateFolder(const fs::path& folder) {
    fs::path path;
    for (const fs::path& part : folder) {
      path /= part;
      std::error_code cause;
      if (fs::is_directory(path, cause)) continue;
      if (fs::create_directory(path, cause)) created_folders_.push_back(path);
      if (cause) return Unwritable(path, "create the folder", cause);
    }
    return {};
  }

  DeferredInterrupts deferred_;
  fs::path folder_;
  std::vector<OutputFile> chores_;
  std::vector<std::reference_wrapper<const OutputFile>> files_;
  std::vector<std::unique_ptr<Draft>> drafts_;  // [file]. Null for one that is to be removed.
  std::vector<fs::path> created_folders_;
};

}  // namespace

void SwapContents(std::vector<OutputFile>& files, std::vector<OutputFile>& replacements) {
  for (OutputFile& replacement : replacements) {
    const auto file = std::ranges::find(files, replacement.name, &OutputFile::name);
    FOOTHOLD_CHECK(file != files.end(), "a replacement has the name of one of the files");
    file->content.swap(replacement.content);
  }
}

Status WriteFiles(const fs::path& folder, std::span<const OutputFile> files) {
  FolderWriter writer(folder, files);
  FOOTHOLD_RETURN_IF_ERROR(writer.WriteDrafts());
  return writer.Publish();
}

Status WriteFilesKeepingEarlier(const fs::path& folder, std::span<const OutputFile> files,
                                const OnMovedAside& on_moved) {
  FolderWriter writer(folder, files);
  FOOTHOLD_RETURN_IF_ERROR(writer.WriteDrafts());
  if (writer.WouldChangeFiles()) {
    const fs::path aside = FirstFreeName(folder / "earlier-");
    FOOTHOLD_RETURN_IF_ERROR(writer.MoveOldFiles(aside));
    on_moved(aside);
  }
  return writer.Publish();
}

bool WouldChangeFiles(const fs::path& folder, std::span<const OutputFile> files) {
  return FolderWriter(folder, files).WouldChangeFiles();
}

Result<fs::path> MoveAside(const fs::path& folder) {
  std::error_code cause;
  fs::path named = folder.has_filename() ? folder : folder.parent_path();
  // Renaming a link would not move the folder, and "." cannot be renamed.
  if (fs::is_symlink(named, cause) || named.filename() == "." || named.filename() == "..")
    named = fs::weakly_canonical(named, cause);
  const fs::path aside = FirstFreeName(named.string() + ".earlier-");
  fs::rename(named, aside, cause);
  if (cause) return Unwritable(folder, "move the folder to " + aside.string(), cause);
  return aside;
}

Status CheckReplacesOnlyWritten(const fs::path& folder, std::span<const OutputFile> files,
                                bool trust_unlisted) {
  for (const OutputFile& file : files) {
    const fs::path target = folder / file.name;
    if (!file.content || !fs::path(file.name).has_parent_path() || !Exists(target)) continue;
    const std::set<std::string> before = WrittenBefore(target.parent_path() / kListFile);
    if (before.empty() ? trust_unlisted : before.contains(target.filename())) continue;
    return Error{
        "output.unwritable", target.string(),
        "would be replaced, and is not from an earlier report; move it, or give another --out"};
  }
  return {};
}

Status CheckWritable(const fs::path& folder, std::span<const OutputFile> files) {
  return FolderWriter(folder, files).WriteDrafts(/*trial=*/true);
}

Status WriteFile(const fs::path& file, std::string content) {
  const OutputFile output = {file.filename().string(), std::move(content)};
  return WriteFiles(FolderAround(file), {&output, 1});
}

Status CheckFileWritable(const fs::path& file) {
  const OutputFile output = {file.filename().string(), ""};
  return CheckWritable(FolderAround(file), {&output, 1});
}

}  // namespace foothold::reports
