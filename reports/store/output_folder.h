// Files that appear whole or not at all. Errors have the code "output.unwritable".
#ifndef FOOTHOLD_REPORTS_STORE_OUTPUT_FOLDER_H_
#define FOOTHOLD_REPORTS_STORE_OUTPUT_FOLDER_H_

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "reports/store/draft.h"

namespace foothold::reports {

// Each subfolder has a file ".written", which lists the files that were written to it. The next
// write removes the listed files that it does not write again, and never a file that someone else
// put there.
struct OutputFile {
  // "runs.csv" or "figures/front.svg". "figures/" writes to that subfolder, but no file.
  std::string name;
  std::optional<std::string> content;  // Without one, an old file of that name is removed.
};

// Swaps the content of each replacement with that of the file of the same name, which must exist.
void SwapContents(std::vector<OutputFile>& files, std::vector<OutputFile>& replacements);

// Creates `folder` if need be. Replaces no file until all are on the disk in full. Also removes the
// drafts that killed processes left there.
Status WriteFiles(const std::filesystem::path& folder, std::span<const OutputFile> files);

// Called with the folder to which earlier files were moved.
using OnMovedAside = std::function<void(const std::filesystem::path& aside)>;

// As WriteFiles, but no byte is lost. If it would change or remove any file, all the files that it
// would replace are first moved to a new subfolder: "earlier-1", "earlier-2" and so on.
Status WriteFilesKeepingEarlier(const std::filesystem::path& folder,
                                std::span<const OutputFile> files, const OnMovedAside& on_moved);

// Whether WriteFiles would change or remove a file that is there.
bool WouldChangeFiles(const std::filesystem::path& folder, std::span<const OutputFile> files);

// Renames a whole folder to the first free name of "NAME.earlier-1", "NAME.earlier-2" and so on,
// beside it. Returns that name. The folder must exist.
Result<std::filesystem::path> MoveAside(const std::filesystem::path& folder);

// Refuses `files` if they would replace a file in a subfolder that ".written" does not list. With
// `trust_unlisted`, a subfolder without that list, as a copy may be, passes.
Status CheckReplacesOnlyWritten(const std::filesystem::path& folder,
                                std::span<const OutputFile> files, bool trust_unlisted);

// Does all that WriteFiles does short of replacing the files, and then undoes it.
Status CheckWritable(const std::filesystem::path& folder, std::span<const OutputFile> files);

// WriteFiles and CheckWritable for a single file, which may be anywhere.
Status WriteFile(const std::filesystem::path& file, std::string content);
Status CheckFileWritable(const std::filesystem::path& file);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_OUTPUT_FOLDER_H_
