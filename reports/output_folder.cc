#include "reports/output_folder.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <format>
#include <ranges>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace foothold::reports {
namespace {

namespace fs = std::filesystem;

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

// Drafts beside the files that they will replace. Whatever is not published goes with the object.
class Drafts {
 public:
  Drafts(fs::path folder, std::span<const OutputFile> files)
      : folder_(std::move(folder)), files_(files) {}
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts() {
    std::error_code ignored;
    for (const fs::path& path : std::views::reverse(created_)) fs::remove(path, ignored);
  }

  Status Write() {
    FOOTHOLD_RETURN_IF_ERROR(CreateFolder());
    for (const OutputFile& file : files_) {
      const fs::path target = folder_ / file.name;
      std::error_code cause;
      if (fs::is_directory(fs::symlink_status(target, cause))) {
        return Unwritable(target, "write the file",
                          std::make_error_code(std::errc::is_a_directory));
      }
      if (!file.content) continue;
      created_.push_back(DraftOf(file));
      cause = WriteToDisk(DraftOf(file), *file.content);
      if (cause) return Unwritable(target, "write the file", cause);
    }
    return {};
  }

  Status Publish() {
    for (const OutputFile& file : files_) {
      const fs::path target = folder_ / file.name;
      std::error_code cause;
      if (file.content) {
        fs::rename(DraftOf(file), target, cause);
      } else {
        fs::remove(target, cause);
      }
      if (cause) return Unwritable(target, "replace the file", cause);
    }
    created_.clear();
    return {};
  }

 private:
  Status CreateFolder() {
    if (folder_.empty()) return Error{"output.unwritable", "", "the output folder's name is empty"};
    fs::path path;
    for (const fs::path& part : folder_) {
      path /= part;
      std::error_code cause;
      if (fs::is_directory(path, cause)) continue;
      if (fs::create_directory(path, cause)) created_.push_back(path);
      if (cause) return Unwritable(path, "create the folder", cause);
    }
    return {};
  }

  fs::path DraftOf(const OutputFile& file) const {
    return folder_ / std::format(".{}.{}.part", file.name, getpid());
  }

  fs::path folder_;
  std::span<const OutputFile> files_;
  std::vector<fs::path> created_;
};

}  // namespace

Status WriteFiles(const fs::path& folder, std::span<const OutputFile> files) {
  Drafts drafts(folder, files);
  FOOTHOLD_RETURN_IF_ERROR(drafts.Write());
  return drafts.Publish();
}

Status RehearseWriting(const fs::path& folder, std::span<const OutputFile> files) {
  return Drafts(folder, files).Write();
}

}  // namespace foothold::reports
