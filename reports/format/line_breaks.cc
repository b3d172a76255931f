#include "reports/format/line_breaks.h"

#include <absl/strings/ascii.h>

#include "reports/format/text.h"

namespace foothold::reports {
namespace {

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

}  // namespace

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

}  // namespace foothold::reports
