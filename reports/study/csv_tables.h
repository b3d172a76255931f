// The CSV files in tables/. docs/reports.md lists the columns. Nothing here holds a measured time.
#ifndef FOOTHOLD_REPORTS_STUDY_CSV_TABLES_H_
#define FOOTHOLD_REPORTS_STUDY_CSV_TABLES_H_

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "reports/study/analysis/analysis.h"

namespace foothold::reports {

// Rows for programs, one observation in each. They go straight into text, as CSV and as JSON, since
// a tree of a few hundred thousand objects would take ten times the memory.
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

struct CsvTable {
  std::string_view name;      // Of tables/NAME.csv.
  std::string_view contents;  // For a reader.
  TidyRows (*rows)(const StudyAnalysis&) = nullptr;
  bool in_summary = false;  // Its rows are also in summary.json, under its name.
};

std::vector<CsvTable> CsvTablesOf(const StudyAnalysis& analysis);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_CSV_TABLES_H_
