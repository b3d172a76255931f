#include "reports/tables/table.h"

#include <algorithm>
#include <format>

#include "reports/figures/svg.h"
#include "reports/format/text.h"
#include "reports/format/transformed.h"
#include "reports/html/page.h"

namespace foothold::reports {
namespace {

template <typename CellText>
std::string JoinColumns(const Table& table, std::string_view separator, const CellText& text_of) {
  std::vector<std::string> texts(table.columns.size());
  for (size_t i = 0; i < texts.size(); ++i) texts[i] = text_of(i);
  return Join(texts, separator);
}

}  // namespace

std::string TableHtml(const Table& table, std::string_view css_class) {
  const auto class_of = [&](size_t i) {
    return i > 0 && table.columns[i].align == Align::kLeft ? "words" : "";
  };
  std::string rows;
  for (const Table::Row& row : table.rows) {
    const std::string cells = JoinColumns(table, "", [&](size_t i) {
      const auto& [text, detail] = row.cells[i];
      const std::string content = Escaped(text) + (detail.empty() ? "" : Element("small", detail));
      if (i == 0) return Enclose("th", (row.style ? InlineMarker(*row.style) : "") + content);
      // On a narrow screen each row is a card, in which a cell shows its own heading.
      return std::format(R"(<td{} data-heading="{}">{}</td>)",
                         table.columns[i].align == Align::kLeft ? R"( class="words")" : "",
                         Escaped(table.columns[i].heading), content);
    });
    rows += Enclose("tr", cells, row.shaded ? "first" : "") + '\n';
  }
  return ScrollingTable(
      JoinColumns(table, "",
                  [&](size_t i) { return Element("th", table.columns[i].heading, class_of(i)); }),
      rows, std::format("cards {}", css_class));
}

std::string TableText(const Table& table) {
  TextTable text(table.columns);
  for (const Table::Row& row : table.rows) {
    text.AddRow(Transformed(row.cells, &Table::Cell::text));
  }
  return text.ToString();
}

std::string MarkdownText(std::string_view text) {
  constexpr std::string_view kSpecial = "\\`*_[]<>|&$~#!@";
  std::string escaped;
  for (const char c : Printable(text)) {
    if (kSpecial.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string TableMarkdown(const Table& table) {
  const auto line = [&](const auto& text_of) {
    return "| " + JoinColumns(table, " | ", text_of) + " |\n";
  };
  std::string text =
      line([&](size_t i) { return MarkdownText(table.columns[i].heading); }) +
      line([&](size_t i) { return table.columns[i].align == Align::kLeft ? ":--" : "--:"; });
  for (const Table::Row& row : table.rows) {
    text += line([&](size_t i) {
      const Table::Cell& cell = row.cells[i];
      if (cell.detail.empty()) return MarkdownText(cell.text);
      const bool number = table.columns[i].align == Align::kRight;
      return MarkdownText(cell.text + (number ? " " + cell.detail : " (" + cell.detail + ")"));
    });
  }
  return text + "\nTable: " + MarkdownText(table.caption) + '\n';
}

}  // namespace foothold::reports
