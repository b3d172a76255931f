#include "reports/tables/table.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstdint>
#include <format>

#include "reports/figures/svg.h"
#include "reports/html/page.h"
#include "reports/text.h"

namespace foothold::reports {
namespace {

// Whether pdfLaTeX sets this character beyond ASCII with no package loaded.
bool IsInLatexFonts(char32_t code) {
  constexpr std::u32string_view kLacking = U"«»ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";
  constexpr std::u32string_view kPunctuation = U"–—‘’“”…€";
  return code < 0x180 ? kLacking.find(code) == kLacking.npos
                      : kPunctuation.find(code) != kPunctuation.npos;
}

// Any other character would stop pdfLaTeX, which gets its number instead.
std::string WithLatexFallbacks(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [code, bytes] = TakeCharacter(text);
    if (IsInLatexFonts(code)) {
      safe += bytes;
    } else {
      safe +=
          std::format(R"({{\ifdefined\Umathcode{{}}{}\else(U+{:04X})\fi}})", bytes, uint32_t{code});
    }
  }
  return safe;
}

std::string LatexText(std::string_view text, Align align) {
  // Braces keep a row from reading as an option of the line break above it, and break ligatures.
  return WithLatexFallbacks(
      absl::StrReplaceAll(Printable(text), {{"\\", "\\textbackslash{}"},
                                            {"{", "\\{"},
                                            {"}", "\\}"},
                                            {"$", "\\$"},
                                            {"&", "\\&"},
                                            {"#", "\\#"},
                                            {"%", "\\%"},
                                            {"_", "\\_"},
                                            {"^", "\\textasciicircum{}"},
                                            {"~", "\\textasciitilde{}"},
                                            {"<", "\\textless{}"},
                                            {">", "\\textgreater{}"},
                                            {"|", "\\textbar{}"},
                                            {"\"", "\\texttt{\\char34}"},
                                            {"`", "\\textasciigrave{}"},
                                            {"'", "\\textquotesingle{}"},
                                            {"[", "{[}"},
                                            {"]", "{]}"},
                                            {"*", "{*}"},
                                            {"-", align == Align::kRight ? "$-$" : "-{}"}}));
}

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
      return Enclose(i == 0 ? "th" : "td",
                     (i == 0 && row.style ? InlineMarker(*row.style) : "") + Escaped(text) +
                         (detail.empty() ? "" : Element("small", detail)),
                     class_of(i));
    });
    rows += Enclose("tr", cells, row.shaded ? "first" : "") + '\n';
  }
  return ScrollingTable(
      JoinColumns(table, "",
                  [&](size_t i) { return Element("th", table.columns[i].heading, class_of(i)); }),
      rows, css_class);
}

std::string TableText(const Table& table) {
  TextTable text(table.columns);
  for (const Table::Row& row : table.rows) {
    std::vector<std::string> cells(row.cells.size());
    std::ranges::transform(row.cells, cells.begin(), &Table::Cell::text);
    text.AddRow(cells);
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

std::string TableLatex(const Table& table) {
  const auto line = [&](const auto& text_of) {
    return JoinColumns(table, " & ", text_of) + " \\\\\n";
  };
  std::string text = std::format(
      "% {}\n\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n",
      LatexText(table.caption, Align::kLeft),
      JoinColumns(table, "",
                  [&](size_t i) { return table.columns[i].align == Align::kLeft ? "l" : "r"; }),
      line([&](size_t i) { return LatexText(table.columns[i].heading, Align::kLeft); }));
  for (const Table::Row& row : table.rows) {
    text += line([&](size_t i) { return LatexText(row.cells[i].text, table.columns[i].align); });
    if (std::ranges::all_of(row.cells, [](const Table::Cell& cell) { return cell.detail.empty(); }))
      continue;
    text += line([&](size_t i) {
      const std::string detail = LatexText(row.cells[i].detail, table.columns[i].align);
      return detail.empty() ? "" : "{\\scriptsize " + detail + "}";
    });
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace foothold::reports
