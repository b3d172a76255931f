// The file names that mark a result folder and its shards. scripts/nightly.sh uses the same names.
#ifndef FOOTHOLD_REPORTS_STORE_FILE_NAMES_H_
#define FOOTHOLD_REPORTS_STORE_FILE_NAMES_H_

#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "reports/store/file_system.h"

namespace foothold::reports {

// Written last, so a folder that has it holds results.
inline constexpr const char* kManifestFile = "manifest.json";

inline constexpr std::string_view kShardPrefix = "shard_";
inline constexpr std::string_view kShardInfix = "_of_";

// "shard_2_of_16".
inline std::string ShardName(uint64_t index, uint64_t count) {
  return std::format("{}{}{}{}", kShardPrefix, index, kShardInfix, count);
}

// Also true of a shard that was copied or renamed: "shard_2_of_16.old".
inline bool BeginsLikeShardName(std::string_view name) { return name.starts_with(kShardPrefix); }

// Whether it has just the form that ShardName gives.
inline bool IsShardName(std::string_view name) {
  if (!BeginsLikeShardName(name)) return false;
  const std::vector<std::string_view> numbers =
      absl::StrSplit(name.substr(kShardPrefix.size()), kShardInfix);
  return numbers.size() == 2 && std::ranges::all_of(numbers, [](std::string_view number) {
           return !number.empty() && number.find_first_not_of("0123456789") == number.npos;
         });
}

// `folder` itself, and then its entries that have the name of a shard, sorted by name.
inline std::vector<std::filesystem::path> FolderAndShards(const std::filesystem::path& folder,
                                                          std::error_code* cause = nullptr) {
  std::vector<std::filesystem::path> folders = {folder};
  for (const std::string& name : NamesIn(folder, cause)) {
    if (IsShardName(name)) folders.push_back(folder / name);
  }
  return folders;
}

inline bool HasManifest(const std::filesystem::path& folder) {
  return Exists(folder / kManifestFile);
}

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_FILE_NAMES_H_
