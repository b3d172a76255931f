// Splits text into rows of fields, as spreadsheets and scripts write them.
#ifndef FOOTHOLD_SCENARIOS_TRACKS_ROW_READER_H_
#define FOOTHOLD_SCENARIOS_TRACKS_ROW_READER_H_

#include <string>
#include <string_view>
#include <vector>

namespace foothold::scenarios {

// A cursor over rows. A field in double quotes may hold the separator, line breaks and doubled
// quotes. Blanks around a field are dropped, and so are empty fields at the end of a row.
class RowReader {
 public:
  // `text` is as DecodeText() gives it, and must outlive the reader. The separator ' ' stands for
  // any run of blanks. `line` is the number of the text's first line.
  RowReader(std::string_view text, char separator, int line)
      : rest_(text), separator_(separator), next_line_(line) {}

  // Reads the next row, which may have no fields. False at the end of the text.
  bool Next();

  const std::vector<std::string>& fields() const { return fields_; }
  int line() const { return line_; }  // On which the row begins.
  // Whether the row has a quote that is never closed, and so took the rest of the text.
  bool unclosed() const { return unclosed_; }

 private:
  void SkipBlanks();
  std::string ReadQuoted();
  std::string_view ReadPlain();

  std::string_view rest_;
  char separator_;
  int next_line_;
  int line_ = 0;
  bool unclosed_ = false;
  std::vector<std::string> fields_;
};

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_TRACKS_ROW_READER_H_
