#include "reports/output_folder.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <format>
#include <fstream>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace foothold::reports {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListFile = ".written";

Error Unwritable(const fs::path& path, std::string_view attempt, std::error_code cause) {
  std::string reason = cause.message();
  if (!reason.empty() && reason[0] >= 'A' && reason[0] <= 'Z') reason[0] += 'a' - 'A';
  return {"output.unwritable", path.string(), std::format("cannot {}: {}", attempt, reason)};
}

std::error_code WriteToDisk(const fs::path& path, std::string_view content) {
  std::FILE* const file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return {errno, std::generic_category()};
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                       std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  int cause = written ? 0 : errno;
  if (std::fclose(file) != 0 && written) cause = errno;
  return {cause, std::generic_category()};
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

// Drafts beside the files that they will replace. Whatever is not published goes with the object.
class Drafts {
 public:
  Drafts(fs::path folder, std::span<const OutputFile> files)
      : folder_(std::move(folder)), chores_(Housekeeping(folder_, files)) {
    for (const OutputFile& chore : chores_) files_.emplace_back(chore);
    for (const OutputFile& file : files) {
      if (!file.name.ends_with('/')) files_.emplace_back(file);
    }
  }
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts() {
    std::error_code ignored;
    for (const fs::path& path : std::views::reverse(created_)) fs::remove(path, ignored);
  }

  Status Write() {
    if (folder_.empty()) return Error{"output.unwritable", "", "the output folder's name is empty"};
    FOOTHOLD_RETURN_IF_ERROR(CreateFolder(folder_));
    for (const OutputFile& file : files_) {
      const fs::path target = folder_ / file.name;
      std::error_code cause;
      if (fs::is_directory(fs::symlink_status(target, cause))) {
        return Unwritable(target, "write the file",
                          std::make_error_code(std::errc::is_a_directory));
      }
      if (!file.content) continue;
      FOOTHOLD_RETURN_IF_ERROR(CreateFolder(target.parent_path()));
      created_.push_back(DraftOf(target));
      cause = WriteToDisk(DraftOf(target), *file.content);
      if (cause) return Unwritable(target, "write the file", cause);
    }
    return {};
  }

  Status Publish() {
    for (const OutputFile& file : files_) {
      const fs::path target = folder_ / file.name;
      std::error_code cause;
      if (file.content) {
        fs::rename(DraftOf(target), target, cause);
      } else {
        fs::remove(target, cause);
      }
      if (cause) return Unwritable(target, "replace the file", cause);
    }
    created_.clear();
    return {};
  }

 private:
  Status CreateFolder(const fs::path& folder) {
    fs::path path;
    for (const fs::path& part : folder) {
      path /= part;
      std::error_code cause;
      if (fs::is_directory(path, cause)) continue;
      if (fs::create_directory(path, cause)) created_.push_back(path);
      if (cause) return Unwritable(path, "create the folder", cause);
    }
    return {};
  }

  fs::path folder_;
  std::vector<OutputFile> chores_;
  std::vector<std::reference_wrapper<const OutputFile>> files_;
  std::vector<fs::path> created_;
};

}  // namespace

fs::path DraftOf(fs::path target) {
  return target.replace_filename(std::format(".{}.{}.part", target.filename().string(), getpid()));
}

bool IsDraftOf(std::string_view name, std::string_view target_name) {
  return name.starts_with(std::format(".{}.", target_name)) && name.ends_with(".part");
}

Status WriteFiles(const fs::path& folder, std::span<const OutputFile> files) {
  Drafts drafts(folder, files);
  FOOTHOLD_RETURN_IF_ERROR(drafts.Write());
  return drafts.Publish();
}

Status CheckReplacesOnlyWritten(const fs::path& folder, std::span<const OutputFile> files,
                                bool trust_unlisted) {
  for (const OutputFile& file : files) {
    const fs::path target = folder / file.name;
    std::error_code ignored;
    if (!file.content || !fs::path(file.name).has_parent_path() || !fs::exists(target, ignored))
      continue;
    const std::set<std::string> before = WrittenBefore(target.parent_path() / kListFile);
    if (before.empty() ? trust_unlisted : before.contains(target.filename())) continue;
    return Error{
        "output.unwritable", target.string(),
        "would be replaced, and is not from an earlier report; move it, or give another --out"};
  }
  return {};
}

Status RehearseWriting(const fs::path& folder, std::span<const OutputFile> files) {
  return Drafts(folder, files).Write();
}

Status WriteFile(const fs::path& file, std::string content) {
  const OutputFile output = {file.filename().string(), std::move(content)};
  return WriteFiles(FolderAround(file), {&output, 1});
}

Status RehearseWritingFile(const fs::path& file) {
  const OutputFile output = {file.filename().string(), ""};
  return RehearseWriting(FolderAround(file), {&output, 1});
}

}  // namespace foothold::reports
