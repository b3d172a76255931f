#include "reports/format/text.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <utility>

namespace foothold::reports {
namespace {

using CodeRange = std::pair<char32_t, char32_t>;

bool IsIn(std::span<const CodeRange> ranges, char32_t code) {
  return std::ranges::any_of(
      ranges, [&](const CodeRange& range) { return range.first <= code && code <= range.second; });
}

constexpr auto kControls = std::to_array<CodeRange>({{0, 0x1f},
                                                     {0x7f, 0x9f},
                                                     {0x61c, 0x61c},
                                                     {0x200e, 0x200f},
                                                     {0x2028, 0x202e},
                                                     {0x2066, 0x2069},
                                                     {0xfffe, 0xffff}});  // XML forbids these two.
// The main blocks only. wcwidth knows more, but depends on the locale.
constexpr auto kZeroWidth =
    std::to_array<CodeRange>({{0x300, 0x36f}, {0x200b, 0x200d}, {0xfe00, 0xfe0f}});
constexpr auto kDoubleWidth = std::to_array<CodeRange>({{0x1100, 0x115f},
                                                        {0x2e80, 0xa4cf},
                                                        {0xac00, 0xd7a3},
                                                        {0xf900, 0xfaff},
                                                        {0xff00, 0xff60},
                                                        {0x1f300, 0x1faff},
                                                        {0x20000, 0x3fffd}});

}  // namespace

Utf8Character TakeCharacter(std::string_view& text) {
  const auto byte = [&](size_t i) { return static_cast<unsigned char>(text[i]); };
  const size_t length = byte(0) < 0x80 ? 1 : byte(0) < 0xe0 ? 2 : byte(0) < 0xf0 ? 3 : 4;
  bool valid = (length == 1 || (byte(0) >= 0xc0 && byte(0) < 0xf8)) && length <= text.size();
  char32_t code = length == 1 ? byte(0) : byte(0) & (0x7f >> length);
  for (size_t i = 1; valid && i < length; ++i) {
    valid = (byte(i) & 0xc0) == 0x80;
    code = code << 6 | (byte(i) & 0x3f);
  }
  constexpr std::array<char32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  if (!valid || code < kLeastOfLength[length] || code > 0x10ffff || surrogate) {
    text.remove_prefix(1);
    return {0xfffd, "\ufffd"};
  }
  const Utf8Character character{code, text.substr(0, length)};
  text.remove_prefix(length);
  return character;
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
    if (!IsIn(kControls, code)) {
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
  while (!text.empty()) {
    const char32_t code = TakeCharacter(text).code;
    width += IsIn(kZeroWidth, code) ? 0 : IsIn(kDoubleWidth, code) ? 2 : 1;
  }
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

}  // namespace foothold::reports
