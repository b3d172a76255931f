#include "scenarios/loading/text/line_reader.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <format>
#include <optional>
#include <utility>

#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

constexpr std::string_view kBlanks = " \t\n\v\f";

}  // namespace

Result<LineReader> LineReader::Open(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::string text, ReadText(file));
  return LineReader(std::move(text), file.string());
}

LineReader::LineReader(std::string text, std::string file_name)
    : text_(std::move(text)), file_name_(std::move(file_name)) {
  Advance();
}

void LineReader::Advance() {
  const std::string_view rest = std::string_view(text_).substr(start_ + length_);
  const size_t skipped = std::min(rest.find_first_not_of(kBlanks), rest.size());
  const std::string_view next = rest.substr(skipped);
  start_ += length_ + skipped;
  length_ = absl::StripTrailingAsciiWhitespace(next.substr(0, next.find('\n'))).size();
  if (!AtEnd()) number_ += static_cast<int>(std::ranges::count(rest.substr(0, skipped), '\n'));
}

std::vector<std::string_view> LineReader::Words() const {
  return absl::StrSplit(line(), absl::ByAnyChar(kBlanks), absl::SkipEmpty());
}

std::string_view LineReader::FirstWord() const {
  return line().substr(0, line().find_first_of(kBlanks));
}

bool LineReader::HasKey(std::string_view key) const {
  return absl::EqualsIgnoreCase(FirstWord(), key);
}

Result<std::string_view> LineReader::ValueOf(std::string_view key) const {
  if (!HasKey(key)) return Unexpected(Quoted(key));
  return absl::StripLeadingAsciiWhitespace(line().substr(key.size()));
}

Result<int> LineReader::Integer(std::string_view word, std::string_view name, int least,
                                int most) const {
  const std::optional<absl::int128> value = ParseInteger(word);
  if (value && *value >= least && *value <= most) return static_cast<int>(*value);
  return Fail(std::format("{} must be a whole number from {} to {}, not {}", name, least, most,
                          Quoted(word)));
}

std::string LineReader::Where() const { return std::format("{}:{}", file_name_, number_); }

Error LineReader::Fail(std::string message) const {
  return {"map.invalid", Where(), std::move(message)};
}

Error LineReader::Unexpected(std::string_view wanted) const {
  return Fail(std::format("expected {}, found {}", wanted,
                          AtEnd() ? "the end of the file" : Quoted(line())));
}

}  // namespace foothold::scenarios
