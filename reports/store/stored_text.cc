#include "reports/store/stored_text.h"

#include <absl/strings/ascii.h>

#include <charconv>
#include <format>

#include "reports/format/text.h"

namespace foothold::reports {
namespace {

bool StartsWithEscape(std::string_view text) {
  return text.size() >= 4 && text.starts_with("\\x") && absl::ascii_isxdigit(text[2]) &&
         absl::ascii_isxdigit(text[3]);
}

// The bytes of the first character, if it can stand as it is. Otherwise 0.
size_t PlainLength(std::string_view text, bool one_line) {
  std::string_view rest = text;
  const std::string_view bytes = TakeCharacter(rest).bytes;
  const bool valid = text.starts_with(bytes);
  return !valid || StartsWithEscape(text) || (one_line && Printable(bytes) != bytes) ? 0
                                                                                     : bytes.size();
}

}  // namespace

std::string EscapeBytes(std::string_view raw, bool one_line) {
  std::string text;
  while (!raw.empty()) {
    const size_t length = PlainLength(raw, one_line);
    if (length == 0) text += std::format("\\x{:02x}", static_cast<unsigned char>(raw[0]));
    text += raw.substr(0, length);
    raw.remove_prefix(length == 0 ? 1 : length);
  }
  return text;
}

std::string UnescapeBytes(std::string_view text) {
  std::string raw;
  while (!text.empty()) {
    const bool escape = StartsWithEscape(text);
    auto byte = static_cast<unsigned char>(text[0]);
    if (escape) std::from_chars(&text[2], &text[2] + 2, byte, 16);
    raw += static_cast<char>(byte);
    text.remove_prefix(escape ? 4 : 1);
  }
  return raw;
}

}  // namespace foothold::reports
