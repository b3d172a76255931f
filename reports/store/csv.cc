#include "reports/store/csv.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <format>
#include <utility>

#include "reports/format/text.h"
#include "reports/store/file_system.h"

namespace foothold::reports {
namespace {

constexpr std::string_view kListSeparator = " | ";

// Apostrophes are looked past, so that the one that we add can be told from the text's own.
bool LooksLikeFormula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" '"), text.size()));
  if (text.find_first_of("=+-@") != 0) return false;
  return !NumberIn<double>(text) || text.find_first_of("nN") != text.npos;
}

std::string Guarded(std::string text) {
  if (LooksLikeFormula(text)) text.insert(0, "'");
  return VerbatimCell(text);
}

std::string_view AfterBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

bool IsBlankCell(const std::string& cell) { return absl::StripAsciiWhitespace(cell).empty(); }

std::string_view Unguarded(std::string_view cell) {
  return cell.starts_with('\'') && LooksLikeFormula(cell) ? cell.substr(1) : cell;
}

}  // namespace

std::string CsvCell(std::string_view raw) { return Guarded(EscapeBytes(raw, /*one_line=*/true)); }

std::string CsvListCell(std::span<const std::string> items) {
  std::string text;
  for (const std::string& item : items) {
    text += absl::StrReplaceAll(EscapeBytes(item, /*one_line=*/true), {{"|", "\\x7c"}});
    // An empty item at the end shows by its separator.
    if (&item != &items.back() || item.empty()) text += kListSeparator;
  }
  return Guarded(std::move(text));
}

std::string VerbatimCell(std::string_view cell) {
  // Spreadsheets in some locales split at semicolons.
  if (cell.find_first_of(",;\"\r\n") == std::string::npos) return std::string(cell);
  return '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
}

std::string TextOfCell(std::string_view cell) { return UnescapeBytes(Unguarded(cell)); }

std::vector<std::string> ListOfCell(std::string_view cell) {
  std::string text(Unguarded(cell));
  if (text.ends_with(" |")) text += ' ';  // The last blank went with a cell's padding.
  std::vector<std::string> items = absl::StrSplit(text, kListSeparator);
  if (!items.empty() && items.back().empty()) items.pop_back();
  for (std::string& item : items) item = UnescapeBytes(item);
  return items;
}

CsvReader::CsvReader(std::string_view text, std::string file)
    : rest_(text), file_(std::move(file)) {
  if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
}

Result<bool> CsvReader::Next() {
  while (!rest_.empty()) {
    FOOTHOLD_RETURN_IF_ERROR(ReadRow());
    if (!std::ranges::all_of(cells_, IsBlankCell)) return true;
  }
  return false;
}

Error CsvReader::Refuse(std::string message) const {
  return {kBadResults, std::format("{}:{}", file_, line_), std::move(message)};
}

Status CsvReader::ReadRow() {
  line_ = next_line_++;
  cells_.clear();
  while (true) {
    std::string& cell = cells_.emplace_back();
    if (AfterBlanks(rest_).starts_with('"')) {
      rest_ = AfterBlanks(rest_);
      FOOTHOLD_RETURN_IF_ERROR(ReadQuoted(cell));
      rest_ = AfterBlanks(rest_);
    } else {
      cell.assign(rest_.begin(), std::ranges::find_if(rest_, [](char c) {
                    return c == ',' || c == '\n' || c == '\r';
                  }));
      rest_.remove_prefix(cell.size());
    }
    if (!rest_.starts_with(',')) break;
    rest_.remove_prefix(1);
  }
  row_ended_ = !rest_.empty();
  if (!row_ended_) return {};
  if (rest_[0] != '\n' && rest_[0] != '\r')
    return Refuse("a comma must follow a quoted cell; is the file separated by something else?");
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  return {};
}

Status CsvReader::ReadQuoted(std::string& cell) {
  while (true) {
    const size_t close = rest_.find('"', 1);
    if (close == std::string_view::npos)
      return Refuse("a quoted cell never ends; the file may be cut short");
    cell += rest_.substr(1, close - 1);
    rest_.remove_prefix(close + 1);
    if (!rest_.starts_with('"')) break;
    cell += '"';
  }
  next_line_ += std::ranges::count(cell, '\n');
  return {};
}

}  // namespace foothold::reports
