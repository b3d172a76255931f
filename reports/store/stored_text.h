// Any bytes as UTF-8 that reads back exactly, and the files that hold it.
#ifndef FOOTHOLD_REPORTS_STORE_STORED_TEXT_H_
#define FOOTHOLD_REPORTS_STORE_STORED_TEXT_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "foothold/core/result.h"

namespace foothold::reports {

// Each byte that is not UTF-8 becomes "\xff". So does each byte of a control character, if
// `one_line`, and a backslash that would read as such an escape. Ordinary text is unchanged.
std::string EscapeBytes(std::string_view raw, bool one_line = false);

// Undoes EscapeBytes.
std::string UnescapeBytes(std::string_view text);

// The whole of a regular file, or nothing if there is no such name.
Result<std::optional<std::string>> ReadIfPresent(const std::filesystem::path& file);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_STORED_TEXT_H_
