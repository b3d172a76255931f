#include "reports/store/stored_text.h"

#include <absl/strings/ascii.h>

#include <cerrno>
#include <charconv>
#include <format>
#include <fstream>
#include <system_error>

#include "reports/format/text.h"
#include "reports/store/errors.h"

namespace foothold::reports {
namespace {

bool StartsWithEscape(std::string_view text) {
  return text.size() >= 4 && text.starts_with("\\x") && absl::ascii_isxdigit(text[2]) &&
         absl::ascii_isxdigit(text[3]);
}

// The bytes of the first character, if it can stand as it is. Otherwise 0.
size_t PlainLength(std::string_view text, bool one_line) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return StartsWithEscape(text) || (one_line && absl::ascii_iscntrl(lead)) ? 0 : 1;
  const std::string_view character = text.substr(0, lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);
  const std::string shown = one_line ? Printable(character) : ValidUtf8(character);
  return shown == character ? character.size() : 0;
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

Result<std::optional<std::string>> ReadIfPresent(const std::filesystem::path& file) {
  const auto unreadable = [&](std::error_code cause) {
    return Error{std::string(kBadResults), file.string(),
                 "cannot read the file: " + absl::AsciiStrToLower(cause.message())};
  };
  std::error_code cause;
  const uintmax_t size = std::filesystem::file_size(file, cause);
  if (cause == std::errc::no_such_file_or_directory) return std::optional<std::string>();
  if (cause) return unreadable(cause);
  std::string bytes(size, '\0');
  errno = EIO;
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    return unreadable({errno, std::generic_category()});
  return std::optional(std::move(bytes));
}

}  // namespace foothold::reports
