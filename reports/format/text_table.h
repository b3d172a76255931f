// Aligned tables and wrapped paragraphs for the terminal.
#ifndef FOOTHOLD_REPORTS_FORMAT_TEXT_TABLE_H_
#define FOOTHOLD_REPORTS_FORMAT_TEXT_TABLE_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace foothold::reports {

inline constexpr size_t kTerminalColumns = 100;

enum class Align { kLeft, kRight };

// A cell may hold any text, since it passes through Printable.
//
//   TextTable table({{"strategy"}, {"misses", Align::kRight}});
//   table.AddRow({"corridor", "0"});
class TextTable {
 public:
  struct Column {
    std::string heading;  // If all are empty, the table has no line of headings.
    Align align = Align::kLeft;
    // If the table is too wide, this column's long cells end their line, and the row goes on below.
    // At most one column, aligned left.
    bool overflows = false;
  };

  explicit TextTable(std::vector<Column> columns);

  // Requires a cell for each column.
  void AddRow(std::vector<std::string> cells);

  // A last column that is aligned left wraps to keep lines within kTerminalColumns. Every line ends
  // with a newline, and none with a space.
  std::string ToString() const;

 private:
  std::vector<size_t> ColumnWidths() const;

  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

// `text` made Printable and broken at spaces into lines of kTerminalColumns, each with a newline.
std::string Paragraph(std::string_view text);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FORMAT_TEXT_TABLE_H_
