// The CSV files in tables/. docs/reports.md lists the columns. Nothing here holds a measured time.
#ifndef FOOTHOLD_REPORTS_STUDY_CSV_TABLES_H_
#define FOOTHOLD_REPORTS_STUDY_CSV_TABLES_H_

#include <string_view>
#include <vector>

#include "reports/study/analysis/analysis.h"
#include "reports/tables/tidy.h"

namespace foothold::reports {

struct CsvTable {
  std::string_view name;      // Of tables/NAME.csv.
  std::string_view contents;  // For a reader.
  TidyRows (*rows)(const StudyAnalysis&) = nullptr;
  bool in_summary = false;  // Its rows are also in summary.json, under its name.
};

std::vector<CsvTable> CsvTablesOf(const StudyAnalysis& analysis);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_CSV_TABLES_H_
