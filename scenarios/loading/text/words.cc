#include "scenarios/loading/text/words.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <utf8_validity.h>

#include <array>
#include <charconv>
#include <cmath>
#include <format>

namespace foothold::scenarios {

std::optional<double> ParseNumber(std::string_view word) {
  double number = 0;
  if (!absl::SimpleAtod(word, &number)) return std::nullopt;
  return number;
}

std::optional<absl::int128> ParseInteger(std::string_view word) {
  const size_t point = word.find_last_not_of('0');
  const bool ends_in_zeros = point != std::string_view::npos && word[point] == '.';
  absl::int128 integer = 0;
  if (absl::SimpleAtoi(ends_in_zeros ? word.substr(0, point) : word, &integer)) return integer;

  constexpr double kFirstInexact = 0x1p53;
  const std::optional<double> number = ParseNumber(word);
  if (!number || *number != std::trunc(*number) || std::abs(*number) >= kFirstInexact) {
    return std::nullopt;
  }
  return static_cast<int64_t>(*number);
}

bool IsUtf8(std::string_view text) { return utf8_range::IsStructurallyValid(text); }

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 200;
  const std::string_view shown = text.substr(0, kLongest);
  const size_t readable = utf8_range::SpanStructurallyValid(shown);
  std::string quoted = "'";
  for (size_t i = 0; i < shown.size(); ++i) {
    const auto byte = static_cast<unsigned char>(shown[i]);
    const bool plain = absl::ascii_isprint(byte) || (!absl::ascii_isascii(byte) && i < readable);
    quoted += plain ? std::string(1, shown[i]) : std::format("\\x{:02x}", byte);
  }
  return quoted + (text.size() > kLongest ? "...'" : "'");
}

std::string Decimal(double number) {
  const bool ordinary = std::abs(number) >= 1e-6 && std::abs(number) < 1e15;
  std::array<char, 64> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number,
                            ordinary ? std::chars_format::fixed : std::chars_format::general)
                  .ptr;
  return {digits.data(), end};
}

std::string Grouped(int64_t number) {
  if (number < 1000) return std::to_string(number);
  return std::format("{},{:03}", Grouped(number / 1000), number % 1000);
}

std::string Counted(int64_t count, std::string_view one, std::string_view many) {
  return std::format("{} {}", Grouped(count), count == 1 ? one : many);
}

}  // namespace foothold::scenarios
