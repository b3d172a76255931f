#include "reports/format/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

namespace foothold::reports {
namespace {

// A control character, a line or paragraph separator, a character that changes the direction of
// writing, or one of the two that XML forbids.
bool IsUnsafeToShow(char32_t code) {
  constexpr std::u32string_view kOthers = U"\u061c\u200e\u200f\ufffe\uffff";
  return utf8proc_category(static_cast<utf8proc_int32_t>(code)) == UTF8PROC_CATEGORY_CC ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
         kOthers.find(code) != kOthers.npos;
}

// In bytes, and at least one character. Requires some text.
size_t FirstLineLength(std::string_view text, double width, TextMeasure measure) {
  constexpr std::string_view kSeparators = " :,=_/";
  size_t at_separator = 0;
  double used = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const size_t length = text.size() - rest.size();
    const std::string_view next = TakeCharacter(rest).bytes;
    used += measure(next);
    if (used > width && length > 0 && next != " ") return at_separator > 0 ? at_separator : length;
    if (kSeparators.find(next) != std::string_view::npos) at_separator = length + 1;
  }
  return text.size();
}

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

Utf8Character TakeCharacter(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  const std::string_view bytes = text.substr(0, length > 0 ? length : 1);
  text.remove_prefix(bytes.size());
  if (length <= 0) return {0xfffd, "\ufffd"};
  return {static_cast<char32_t>(code), bytes};
}

std::string ValidUtf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) valid += TakeCharacter(text).bytes;
  return valid;
}

std::string Printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string(text);
  std::string printable;
  while (!text.empty()) {
    const auto [code, bytes] = TakeCharacter(text);
    if (!IsUnsafeToShow(code)) {
      printable += bytes;
    } else if (code == '\n') {
      printable += "\\n";
    } else if (code <= 0xff) {
      printable += std::format("\\x{:02x}", uint32_t{code});
    } else {
      printable += std::format("\\u{:04x}", uint32_t{code});
    }
  }
  return printable;
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty())
    width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(TakeCharacter(text).code));
  return width;
}

std::string Abridged(std::string_view text, size_t columns) {
  if (DisplayWidth(text) <= columns) return std::string(text);
  std::string start;
  for (size_t width = 0;;) {
    const std::string_view next = TakeCharacter(text).bytes;
    width += DisplayWidth(next);
    if (width >= columns) return start + "…";
    start += next;
  }
}

std::string ExactNumber(double value) {
  const bool whole = std::abs(value) < 0x1p53 && value == std::floor(value);
  return whole ? std::to_string(static_cast<int64_t>(value)) : std::format("{}", value);
}

std::string ShortNumber(std::optional<double> value) {
  if (!value) return "-";
  double size = std::abs(*value);
  const char* sign = *value < 0 ? "-" : "";
  if (size < 99.95) return std::format("{}{:.3g}", sign, size);
  if (size < 9999.5) return std::format("{}{:.0f}", sign, size);
  for (const char suffix : {'k', 'M', 'G', 'T'}) {
    size /= 1000;
    if (size < 999.5) return std::format("{}{:.3g}{}", sign, size, suffix);
  }
  return std::format("{:.3g}", *value);
}

std::string Percent(std::optional<double> share) {
  if (!share) return "-";
  if (*share == 0 || *share == 1) return std::format("{:.0f}%", *share * 100);
  if (*share < 0.0005) return "<0.1%";
  if (*share >= 0.9995) return ">99.9%";
  return std::format("{:.1f}%", *share * 100);
}

std::string HashText(uint64_t hash) { return std::format("{:016x}", hash); }

std::string Counted(size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Join(std::span<const std::string> items, std::string_view separator) {
  return absl::StrJoin(items, separator);
}

std::string ListInWords(std::span<const std::string> items) {
  if (items.size() < 2) return Join(items, "");
  return Join(items.first(items.size() - 1), ", ") + " and " + items.back();
}

std::string NumberRanges(std::span<const uint64_t> numbers, std::string_view dash,
                         std::string_view separator) {
  std::string text;
  for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text += std::format("{}{}", first == 0 ? "" : separator, numbers[first]);
    if (last != first) text += std::format("{}{}", dash, numbers[last]);
  }
  return text;
}

std::vector<std::string> BreakLines(std::string_view text, double width, TextMeasure measure) {
  const std::string printable = Printable(text);
  std::vector<std::string> lines;
  for (std::string_view rest = printable; !rest.empty();) {
    const size_t length = FirstLineLength(rest, width, measure);
    lines.emplace_back(absl::StripTrailingAsciiWhitespace(rest.substr(0, length)));
    rest.remove_prefix(length);
  }
  return lines;
}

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
