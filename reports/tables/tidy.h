// Rows for programs, one observation in each. They go straight into text, as CSV and as JSON, since
// a tree of a few hundred thousand objects would take ten times the memory.
#ifndef FOOTHOLD_REPORTS_TABLES_TIDY_H_
#define FOOTHOLD_REPORTS_TABLES_TIDY_H_

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace foothold::reports {

class TidyRows {
 public:
  // An absent number is an empty cell, and null.
  using Value = std::variant<std::string_view, std::optional<double>, bool>;

  // The names need no quoting.
  TidyRows(std::initializer_list<std::string_view> columns);

  // Requires a value for each column.
  void Add(std::initializer_list<Value> values);

  const std::string& csv() const { return csv_; }
  // An array with an object on each line, indented as a member of a document's top object.
  std::string JsonArray() const { return objects_.empty() ? "[]" : "[" + objects_ + "\n  ]"; }

 private:
  std::vector<std::string> columns_;
  std::string csv_;
  std::string objects_;
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_TABLES_TIDY_H_
