// The one place where input files are opened, and where bytes become text.
#ifndef FOOTHOLD_SCENARIOS_TEXT_FILES_H_
#define FOOTHOLD_SCENARIOS_TEXT_FILES_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/core/result.h"

namespace foothold::scenarios {

// ".map" for "Arena.MAP".
std::string LowerCaseExtension(const std::filesystem::path& file);

// Checks that a file named at `where` exists, and is a regular file within the size limit.
Status CheckNamedFile(std::string where, const std::filesystem::path& file);

// Refuses an empty file, which is what a failed export leaves.
Result<std::string> ReadBytes(const std::filesystem::path& file);

// Gives UTF-8 without a byte-order mark, with lines that end in '\n'. Takes UTF-8, and UTF-16 in
// either byte order. Other bytes pass through, since they do no harm in a comment.
Result<std::string> DecodeText(std::string_view bytes, std::string_view file_name);

Result<std::string> ReadText(const std::filesystem::path& file);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_TEXT_FILES_H_
