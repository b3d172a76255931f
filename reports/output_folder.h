// Files that appear whole or not at all. Errors have the code "output.unwritable".
#ifndef FOOTHOLD_REPORTS_OUTPUT_FOLDER_H_
#define FOOTHOLD_REPORTS_OUTPUT_FOLDER_H_

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/core/result.h"

namespace foothold::reports {

// A subfolder lists the files that were written to it in its file ".written". Writing to it again
// removes those that are not written anew, and never a file that someone else put there.
struct OutputFile {
  // "runs.csv" or "figures/front.svg". "figures/" writes to that subfolder, but no file.
  std::string name;
  std::optional<std::string> content;  // Without one, an old file of that name is removed.
};

// The hidden name beside `target` under which this process writes it: ".runs.csv.4711.part".
std::filesystem::path DraftOf(std::filesystem::path target);
// Whether `name` is such a draft, of any process.
bool IsDraftOf(std::string_view name, std::string_view target_name);

// Creates `folder` if need be. Replaces no file until all are on the disk in full.
Status WriteFiles(const std::filesystem::path& folder, std::span<const OutputFile> files);

// Whether, in the subfolders, `files` would replace nothing but what was written there before.
// With `trust_unlisted`, a subfolder that has lost its list, as copies do, is taken as written.
Status CheckReplacesOnlyWritten(const std::filesystem::path& folder,
                                std::span<const OutputFile> files, bool trust_unlisted);

// Does all that WriteFiles does short of replacing the files, and then undoes it.
Status RehearseWriting(const std::filesystem::path& folder, std::span<const OutputFile> files);

// WriteFiles and RehearseWriting for a single file, which may be anywhere.
Status WriteFile(const std::filesystem::path& file, std::string content);
Status RehearseWritingFile(const std::filesystem::path& file);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_OUTPUT_FOLDER_H_
