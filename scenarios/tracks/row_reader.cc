#include "scenarios/tracks/row_reader.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include <algorithm>

namespace foothold::scenarios {

bool RowReader::Next() {
  fields_.clear();
  line_ = next_line_++;
  if (rest_.empty()) return false;
  for (SkipBlanks(); !rest_.empty() && !absl::ConsumePrefix(&rest_, "\n"); SkipBlanks()) {
    std::string& field = fields_.emplace_back(ReadQuoted());
    field += ReadPlain();
    absl::StripAsciiWhitespace(&field);
    if (rest_.starts_with(separator_)) rest_.remove_prefix(1);
  }
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  return true;
}

void RowReader::SkipBlanks() {
  const size_t blanks = rest_.find_first_not_of(separator_ == '\t' ? " " : " \t");
  rest_.remove_prefix(std::min(blanks, rest_.size()));
}

std::string RowReader::ReadQuoted() {
  std::string text;
  while (absl::ConsumePrefix(&rest_, "\"")) {
    const size_t close = rest_.find('"');
    unclosed_ = close == std::string_view::npos;
    text += rest_.substr(0, close);
    rest_.remove_prefix(unclosed_ ? rest_.size() : close + 1);
    if (rest_.starts_with('"')) text += '"';
  }
  next_line_ += static_cast<int>(std::ranges::count(text, '\n'));
  return text;
}

std::string_view RowReader::ReadPlain() {
  const auto* const end = std::ranges::find_if(rest_, [&](char c) {
    return c == '\n' || c == separator_ || (separator_ == ' ' && c == '\t');
  });
  const std::string_view text(rest_.begin(), end);
  rest_.remove_prefix(text.size());
  return text;
}

}  // namespace foothold::scenarios
