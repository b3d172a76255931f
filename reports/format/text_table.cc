#include "reports/format/text_table.h"

#include <algorithm>
#include <utility>

#include "foothold/core/check.h"
#include "reports/format/text.h"
#include "reports/format/transformed.h"

namespace foothold::reports {
namespace {

constexpr size_t kGap = 2;
constexpr size_t kNarrowestWrap = 12;

// Lines after the first begin with `indent` spaces. A word longer than `width` stays whole.
std::string Wrapped(std::string_view text, size_t width, size_t indent) {
  std::string wrapped;
  size_t used = 0;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(' ', start), text.size());
    const std::string_view word = text.substr(start, end - start);
    if (start > 0 && used + 1 + DisplayWidth(word) > width) {
      wrapped += '\n' + std::string(indent, ' ');
      used = 0;
    } else if (start > 0) {
      wrapped += ' ';
      ++used;
    }
    wrapped += word;
    used += DisplayWidth(word);
    start = end + 1;
  }
  return wrapped;
}

}  // namespace

TextTable::TextTable(std::vector<Column> columns) : columns_(std::move(columns)) {
  std::vector<std::string> headings = Transformed(columns_, &Column::heading);
  if (!Join(headings, "").empty()) AddRow(std::move(headings));
}

void TextTable::AddRow(std::vector<std::string> cells) {
  FOOTHOLD_CHECK(cells.size() == columns_.size(), "a row has a cell for each column");
  for (std::string& cell : cells) cell = Printable(cell);
  rows_.push_back(std::move(cells));
}

std::vector<size_t> TextTable::ColumnWidths() const {
  constexpr size_t kEnoughToWrapIn = 30;
  std::vector<size_t> widths(columns_.size());
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], DisplayWidth(row[i]));
  }
  const auto column = std::ranges::find_if(columns_, &Column::overflows);
  if (column == columns_.end()) return widths;
  const auto index = static_cast<size_t>(column - columns_.begin());
  size_t others = 0;
  for (size_t i = 0; i < widths.size(); ++i) {
    const bool wraps = i + 1 == widths.size() && columns_[i].align == Align::kLeft;
    if (i != index) others += kGap + (wraps ? std::min(widths[i], kEnoughToWrapIn) : widths[i]);
  }
  widths[index] = DisplayWidth(column->heading);
  for (const auto& row : rows_) {
    if (others + DisplayWidth(row[index]) <= kTerminalColumns)
      widths[index] = std::max(widths[index], DisplayWidth(row[index]));
  }
  return widths;
}

std::string TextTable::ToString() const {
  const std::vector<size_t> widths = ColumnWidths();
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      if (i > 0) line.append(kGap, ' ');
      if (DisplayWidth(row[i]) > widths[i]) {
        const size_t used = DisplayWidth(line);
        text += line + Wrapped(row[i], kTerminalColumns - used, used) + '\n';
        line.assign(used + widths[i], ' ');
        continue;
      }
      const std::string padding(widths[i] - DisplayWidth(row[i]), ' ');
      if (columns_[i].align == Align::kRight) {
        line += padding + row[i];
      } else if (i + 1 < row.size()) {
        line += row[i] + padding;
      } else {
        const size_t used = DisplayWidth(line);
        line += Wrapped(row[i], std::max(kTerminalColumns, used + kNarrowestWrap) - used, used);
      }
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

std::string Paragraph(std::string_view text) {
  return Wrapped(Printable(text), kTerminalColumns, 0) + '\n';
}

}  // namespace foothold::reports
