// Queries of the file system that do not throw, and the errors about stored results.
#ifndef FOOTHOLD_REPORTS_STORE_FILE_SYSTEM_H_
#define FOOTHOLD_REPORTS_STORE_FILE_SYSTEM_H_

#include <cerrno>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>

#include "foothold/core/result.h"

namespace foothold::reports {

// The results come from different studies, builds or platforms, or contradict each other.
inline constexpr const char* kNotComparable = "not_comparable";
// The folder is not there, or holds no results.
inline constexpr const char* kNoResults = "results.absent";
// A file cannot be read, or is damaged. This is bad input.
inline constexpr const char* kBadResults = "results.invalid";

// Follows symbolic links.
bool Exists(const std::filesystem::path& path);
// As Exists, but also true of a broken link.
bool NameIsTaken(const std::filesystem::path& path);

// Absolute, without links, and without a final slash. The path need not exist.
std::filesystem::path RealPath(const std::filesystem::path& path);
// Whether both exist, and are the same file or folder.
bool IsSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

// The names of the entries of `folder`. If it cannot be read, `cause` receives the reason.
std::set<std::string> NamesIn(const std::filesystem::path& folder,
                              std::error_code* cause = nullptr);

// The whole of a regular file, or nothing if there is no such file.
Result<std::optional<std::string>> ReadIfPresent(const std::filesystem::path& file);
// Empty if the file is absent or cannot be read.
std::string ContentsOrEmpty(const std::filesystem::path& file);

// "cannot write the file: no space left on device", for the attempt "write the file".
std::string Cannot(std::string_view attempt,
                   std::error_code cause = {errno, std::generic_category()});
// That message as an error with the code "output.unwritable".
Error Unwritable(const std::filesystem::path& path, std::string_view attempt,
                 std::error_code cause);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_FILE_SYSTEM_H_
