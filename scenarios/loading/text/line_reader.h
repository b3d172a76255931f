// Reads the line-based formats: Moving AI and GPPC.
#ifndef FOOTHOLD_SCENARIOS_LOADING_TEXT_LINE_READER_H_
#define FOOTHOLD_SCENARIOS_LOADING_TEXT_LINE_READER_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"

namespace foothold::scenarios {

// A cursor over the lines of a text. Skips blank lines, and the blanks around a line.
// A returned view is valid until the reader is moved or destroyed.
class LineReader {
 public:
  static Result<LineReader> Open(const std::filesystem::path& file);
  // `text` is as DecodeText() gives it.
  LineReader(std::string text, std::string file_name);

  bool AtEnd() const { return length_ == 0; }
  void Advance();

  int number() const { return number_; }  // From 1. At the end, the last line's number.
  std::string_view line() const { return std::string_view(text_).substr(start_, length_); }
  std::vector<std::string_view> Words() const;

  // Whether the first word is `key`, in any letter case.
  bool HasKey(std::string_view key) const;
  // What follows `key` on this line. Fails when the line begins otherwise.
  Result<std::string_view> ValueOf(std::string_view key) const;
  // Parses `word` as a whole number. An error calls it `name`.
  Result<int> Integer(std::string_view word, std::string_view name, int least, int most) const;

  std::string Where() const;  // "file:line".
  Error Fail(std::string message) const;
  // The error "expected WANTED, found LINE".
  Error Unexpected(std::string_view wanted) const;

 private:
  std::string_view FirstWord() const;

  std::string text_;
  std::string file_name_;
  size_t start_ = 0;
  size_t length_ = 0;
  int number_ = 1;
};

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_TEXT_LINE_READER_H_
