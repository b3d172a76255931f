// Commands that can be pasted into Bash.
#ifndef FOOTHOLD_REPORTS_FORMAT_SHELL_H_
#define FOOTHOLD_REPORTS_FORMAT_SHELL_H_

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstdint>
#include <format>
#include <span>
#include <string>
#include <string_view>

#include "reports/format/transformed.h"

namespace foothold::reports {

// Quotes `text` as one shell word that is never expanded, on one line of printable ASCII.
inline std::string ShellWord(std::string_view text) {
  const auto is_plain = [](char letter) {
    return absl::ascii_isalnum(letter) ||
           std::string_view("/._-=:,").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  if (std::ranges::all_of(text, absl::ascii_isprint))
    return "'" + absl::StrReplaceAll(text, {{"'", "'\\''"}}) + "'";
  // sbatch reads the script too, and would obey a line that looked like a directive.
  std::string word = "$'";
  for (const char letter : text)
    word += is_plain(letter) ? std::string(1, letter)
                             : std::format("\\x{:02x}", static_cast<uint8_t>(letter));
  return word + "'";
}

inline std::string ShellWords(std::span<const std::string> words) {
  return absl::StrJoin(Transformed(words, ShellWord), " ");
}

// Puts "./" before a file name that would otherwise be read as an option.
inline std::string FileArgument(const std::string& name) {
  return name.starts_with('-') ? "./" + name : name;
}

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FORMAT_SHELL_H_
