// Formats numbers and users' text, for display and for storage.
#ifndef FOOTHOLD_REPORTS_FORMAT_TEXT_H_
#define FOOTHOLD_REPORTS_FORMAT_TEXT_H_

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace foothold::reports {

struct Utf8Character {
  char32_t code;
  std::string_view bytes;
};

// Takes the first character off `text`, which is not empty. A byte that is not UTF-8 gives U+FFFD.
Utf8Character TakeCharacter(std::string_view& text);

// `text` with each byte that is not UTF-8 replaced by U+FFFD.
std::string ValidUtf8(std::string_view text);

// Valid UTF-8 on one line, with no terminal escape sequences. Control characters, and those that
// change the direction of writing, are spelt out: "\n", "\x1b", "\u202e".
std::string Printable(std::string_view text);

// The terminal columns that Printable text takes.
size_t DisplayWidth(std::string_view text);

// Printable text within `columns`, ending in "…" if it was cut.
std::string Abridged(std::string_view text, size_t columns);

// The number that is all of `text`, as std::from_chars reads it: no space or plus sign, but "nan"
// and "inf" are doubles. An integer may be given a base.
template <typename Number, typename... Base>
std::optional<Number> NumberIn(std::string_view text, Base... base) {
  Number number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number, base...);
  return problem == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// The shortest text that reads back as `value`. A whole number has no point or exponent.
std::string ExactNumber(double value);

// Three or four digits for people: "0.0312", "12.5", "1234", "45.6k", "1.25M". Only 0 gives "0".
// An absent value gives "-".
std::string ShortNumber(std::optional<double> value);

// "97.5%". Only 0 and 1 give "0%" and "100%". An absent share gives "-".
std::string Percent(std::optional<double> share);

// Sixteen hexadecimal digits.
std::string HashText(uint64_t hash);

// "1 seed", "2 seeds".
std::string Counted(size_t count, std::string_view noun);

std::string Join(std::span<const std::string> items, std::string_view separator);

// "a", "a and b", "a, b and c".
std::string ListInWords(std::span<const std::string> items);

// Joins consecutive numbers into ranges: "1 to 10, 12".
std::string NumberRanges(std::span<const uint64_t> numbers, std::string_view dash = " to ",
                         std::string_view separator = ", ");

using TextMeasure = double (*)(std::string_view text);

// Breaks text into lines, for figures and tables that have no layout engine to do it. The lines are
// Printable, and `measure` at most `width`. A line ends at a space, after a separator such as ':'
// or '=', or failing that anywhere. Empty text has no lines.
std::vector<std::string> BreakLines(std::string_view text, double width, TextMeasure measure);

// Stores any bytes as UTF-8 text that reads back exactly. Each byte that is not UTF-8 becomes
// "\xff". So does each byte of a control character, if `one_line`, and a backslash that would read
// as such an escape. Ordinary text is unchanged.
std::string EscapeBytes(std::string_view raw, bool one_line = false);

// Undoes EscapeBytes.
std::string UnescapeBytes(std::string_view text);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FORMAT_TEXT_H_
