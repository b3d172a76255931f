// CSV as RFC 4180 has it, with text that a spreadsheet will not run.
#ifndef FOOTHOLD_REPORTS_STORE_CSV_H_
#define FOOTHOLD_REPORTS_STORE_CSV_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"

namespace foothold::reports {

// A cell on one line, quoted if need be. Text that a spreadsheet would take for a formula gets a
// leading apostrophe.
std::string CsvCell(std::string_view raw);
// The same for several texts, with " | " between them.
std::string CsvListCell(std::span<const std::string> items);
// A cell that CsvReader reads back unchanged. It is for the user's own cells, which may be
// formulas.
std::string VerbatimCell(std::string_view cell);

// These undo CsvCell and CsvListCell, given a cell as CsvReader has it.
std::string TextOfCell(std::string_view cell);
std::vector<std::string> ListOfCell(std::string_view cell);

// Accepts a byte order mark, any kind of line end, blank rows, needless quotes, and blanks around a
// quoted cell. Blanks in a cell without quotes are part of it.
class CsvReader {
 public:
  // `text` must outlive the reader. `file` is for errors.
  CsvReader(std::string_view text, std::string file);

  // Moves to the next row that is not blank. False at the end.
  Result<bool> Next();

  const std::vector<std::string>& cells() const { return cells_; }
  size_t line() const { return line_; }
  // False for a last row without a line end, whose last cell may have been cut short.
  bool row_ended() const { return row_ended_; }
  // An error at this row.
  Error Refuse(std::string message) const;

 private:
  Status ReadRow();
  Status ReadQuoted(std::string& cell);

  std::string_view rest_;
  std::string file_;
  std::vector<std::string> cells_;
  size_t line_ = 1;
  size_t next_line_ = 1;
  bool row_ended_ = true;
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_CSV_H_
