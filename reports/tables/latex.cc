// TableLatex. LaTeX breaks no line in a plain `tabular`, and scaling one would need a package that
// users' documents may lack. So the lines and columns are broken here, by an upper bound on widths.
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstdint>
#include <format>
#include <ranges>
#include <span>

#include "reports/format/text.h"
#include "reports/format/transformed.h"
#include "reports/tables/table.h"

namespace foothold::reports {
namespace {

// In points. The text of a default `article` is 345 wide and 550 high.
constexpr double kPageWidth = 342;
constexpr double kColumnGap = 6;
constexpr double kWidestCell = 110;
constexpr double kWidestCrampedText = 72;
constexpr double kWidestHeading = 58;
constexpr size_t kMostLinesInBlock = 48;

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

// At least what the text takes in Computer Modern at 8 points.
double LatexWidth(std::string_view text) {
  constexpr std::u32string_view kNarrow = U" .,:;!'[]|il";
  constexpr std::u32string_view kWide = U"mw";
  double width = 0;
  while (!text.empty()) {
    const char32_t code = TakeCharacter(text).code;
    const auto ascii = static_cast<unsigned char>(code < 0x80 ? code : 0);
    width += !IsInLatexFonts(code)                      ? 50
             : kNarrow.find(code) != kNarrow.npos       ? 2.9
             : absl::ascii_isdigit(ascii)               ? 4.3
             : kWide.find(code) != kWide.npos           ? 7.1
             : absl::ascii_islower(ascii)               ? 4.8
             : ascii == 0 || code == 'M' || code == 'W' ? 8.9
                                                        : 7.1;
  }
  return width;
}

// One column, set in lines.
struct LatexColumn {
  Align align = Align::kLeft;
  double width = 0;
  std::vector<std::vector<std::string>> cells;  // The heading, and then each row's.

  void AddLines(std::string_view text, double most, Align as, std::string_view size = "") {
    for (const std::string& line : BreakLines(text, most, LatexWidth)) {
      width = std::max(width, LatexWidth(line));
      const std::string set = LatexText(line, as);
      cells.back().push_back(size.empty() ? set : std::format("{{{} {}}}", size, set));
    }
  }
};

LatexColumn SetColumn(const Table& table, size_t index, double widest_text) {
  LatexColumn column{table.columns[index].align};
  const double most = column.align == Align::kLeft ? widest_text : kWidestCell;
  for (const Table::Row& row : table.rows) {
    column.cells.emplace_back();
    column.AddLines(row.cells[index].text, most, column.align);
    column.AddLines(row.cells[index].detail, most, column.align, "\\scriptsize");
  }
  column.cells.emplace_back();
  column.AddLines(table.columns[index].heading, std::max(column.width, kWidestHeading),
                  Align::kLeft);
  std::ranges::rotate(column.cells, column.cells.end() - 1);
  return column;
}

std::vector<LatexColumn> SetColumns(const Table& table, double widest_text) {
  return Transformed(std::views::iota(size_t{0}, table.columns.size()),
                     [&](size_t i) { return SetColumn(table, i, widest_text); });
}

using LatexColumns = std::vector<const LatexColumn*>;

// Groups that fit the page, each led by the first column.
std::vector<LatexColumns> GroupsOfColumns(std::span<const LatexColumn> columns) {
  std::vector<LatexColumns> groups = {{&columns.front()}};
  double used = columns.front().width;
  for (const LatexColumn& column : columns.subspan(1)) {
    if (used + kColumnGap + column.width > kPageWidth) {
      groups.push_back({&columns.front()});
      used = columns.front().width;
    }
    groups.back().push_back(&column);
    used += kColumnGap + column.width;
  }
  return groups;
}

std::vector<std::string> LinesOfRow(const LatexColumns& columns, size_t row) {
  size_t height = 1;
  for (const LatexColumn* column : columns) height = std::max(height, column->cells[row].size());
  std::vector<std::string> lines;
  for (size_t line = 0; line < height; ++line) {
    std::vector<std::string> cells;
    for (const LatexColumn* column : columns) {
      const std::vector<std::string>& cell = column->cells[row];
      cells.push_back(line < cell.size() ? cell[line] : "");
    }
    lines.push_back(Join(cells, " & ") + " \\\\\n");
  }
  return lines;
}

// A `tabular` for each page's worth of rows.
void AddBlocks(const LatexColumns& columns, std::vector<std::string>& blocks) {
  std::string aligns;
  for (const LatexColumn* column : columns) aligns += column->align == Align::kLeft ? 'l' : 'r';
  const std::vector<std::string> headings = LinesOfRow(columns, 0);
  std::vector<std::vector<std::string>> bodies(1);
  for (size_t row = 1; row < columns.front()->cells.size(); ++row) {
    const std::vector<std::string> lines = LinesOfRow(columns, row);
    if (!bodies.back().empty() &&
        headings.size() + bodies.back().size() + lines.size() > kMostLinesInBlock)
      bodies.emplace_back();
    bodies.back().insert(bodies.back().end(), lines.begin(), lines.end());
  }
  for (const std::vector<std::string>& body : bodies) {
    blocks.push_back(std::format(
        "\\noindent\\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n"
        "\\end{{tabular}}\\par\n",
        aligns, Join(headings, ""), Join(body, "")));
  }
}

}  // namespace

std::string TableLatex(const Table& table) {
  const std::vector<LatexColumn> roomy = SetColumns(table, kWidestCell);
  const std::vector<LatexColumn> cramped = SetColumns(table, kWidestCrampedText);
  const std::vector<LatexColumn>& columns =
      GroupsOfColumns(cramped).size() < GroupsOfColumns(roomy).size() ? cramped : roomy;
  std::vector<std::string> blocks;
  for (const LatexColumns& group : GroupsOfColumns(columns)) AddBlocks(group, blocks);
  return std::format(
      "% {}\n\\begingroup\\footnotesize\\setlength{{\\tabcolsep}}{{{}pt}}\n{}\\endgroup\n",
      LatexText(table.caption, Align::kLeft), kColumnGap / 2, Join(blocks, "\\medskip\n"));
}

}  // namespace foothold::reports
