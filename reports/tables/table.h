// A table for people, as HTML, terminal text, Markdown or LaTeX. Each form escapes the text.
#ifndef FOOTHOLD_REPORTS_TABLES_TABLE_H_
#define FOOTHOLD_REPORTS_TABLES_TABLE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/format/text_table.h"

namespace foothold::reports {

struct Table {
  struct Cell {
    std::string text;
    std::string detail;  // In small print: an interval, say.
  };
  struct Row {
    std::vector<Cell> cells;      // One for each column. The first names the row.
    std::optional<size_t> style;  // Of a marker before that name, on a page.
    bool shaded = false;
  };

  std::string caption;
  std::vector<TextTable::Column> columns;  // Those aligned right hold numbers.
  std::vector<Row> rows;
};

// These two leave out the caption. TableText also leaves out the details.
std::string TableHtml(const Table& table, std::string_view css_class = "");
std::string TableText(const Table& table);

std::string TableMarkdown(const Table& table);

// The caption as a comment, then a `tabular` with the rules of the package booktabs. A table too
// wide or too long for a default `article` is split into several, one below another.
std::string TableLatex(const Table& table);

// Printable text, with Markdown's special characters escaped.
std::string MarkdownText(std::string_view text);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_TABLES_TABLE_H_
