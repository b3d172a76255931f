// Stores any bytes as UTF-8 text that reads back exactly.
#ifndef FOOTHOLD_REPORTS_STORE_STORED_TEXT_H_
#define FOOTHOLD_REPORTS_STORE_STORED_TEXT_H_

#include <string>
#include <string_view>

namespace foothold::reports {

// Each byte that is not UTF-8 becomes "\xff". So does each byte of a control character, if
// `one_line`, and a backslash that would read as such an escape. Ordinary text is unchanged.
std::string EscapeBytes(std::string_view raw, bool one_line = false);

// Undoes EscapeBytes.
std::string UnescapeBytes(std::string_view text);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_STORED_TEXT_H_
