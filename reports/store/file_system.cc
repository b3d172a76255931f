#include "reports/store/file_system.h"

#include <absl/strings/ascii.h>

#include <format>
#include <fstream>

namespace foothold::reports {

namespace fs = std::filesystem;

bool Exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool NameIsTaken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

fs::path RealPath(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  return real.has_filename() ? real : real.parent_path();
}

bool IsSameFile(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

std::set<std::string> NamesIn(const fs::path& folder, std::error_code* cause) {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    names.insert(entry->path().filename());
  if (cause != nullptr) *cause = error;
  return names;
}

Result<std::optional<std::string>> ReadIfPresent(const fs::path& file) {
  std::error_code cause;
  const uintmax_t size = fs::file_size(file, cause);
  if (cause == std::errc::no_such_file_or_directory) return std::optional<std::string>();
  if (cause) return Error{kBadResults, file, Cannot("read the file", cause)};
  std::string bytes(size, '\0');
  errno = EIO;
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    return Error{kBadResults, file, Cannot("read the file")};
  return std::optional(std::move(bytes));
}

std::string ContentsOrEmpty(const fs::path& file) {
  const Result<std::optional<std::string>> text = ReadIfPresent(file);
  return text.ok() ? text->value_or("") : "";
}

std::string Cannot(std::string_view attempt, std::error_code cause) {
  return std::format("cannot {}: {}", attempt, absl::AsciiStrToLower(cause.message()));
}

Error Unwritable(const fs::path& path, std::string_view attempt, std::error_code cause) {
  return {"output.unwritable", path.string(), Cannot(attempt, cause)};
}

}  // namespace foothold::reports
