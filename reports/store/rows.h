// A study's runs as CSV. Runs that are not ok come first, and undefined values are empty.
#ifndef FOOTHOLD_REPORTS_STORE_ROWS_H_
#define FOOTHOLD_REPORTS_STORE_ROWS_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "reports/study_runs.h"
#include "runtime/core/result.h"

namespace foothold::reports {

enum class RowKind {
  kRun,     // A closed-loop run.
  kDriver,  // A shadow run, with the metrics of the strategy that drove it.
  kShadow,  // One strategy in a shadow run.
  kTiming,  // The time of a closed-loop run.
};

// One of the CSV files.
struct RowFile {
  RowKind kind;
  bool tuning;

  std::string name() const;
  const ComparisonRuns& of(const Condition& c) const { return tuning ? c.tuning : c.runs; }
  ComparisonRuns& of(Condition& c) const { return tuning ? c.tuning : c.runs; }
};

// Nothing if the study has no use for this file.
std::optional<std::string> WriteRows(const StudyRuns& study, RowFile file);

struct StoredRow {
  size_t line = 0;
  size_t condition = 0;
  size_t strategy = 0;  // 0 for kDriver.
  size_t seed = 0;      // An index, like the two above.
  RunResult run;        // For kShadow, `metrics` are those of the shadow.
  double cpu_seconds = 0;
  std::string machine;
};

// Hands each row to `take`, and stops at the first error of either. Rows that `plan` does not have,
// or that repeat, are errors. `path` is for errors.
Status ReadRows(std::string_view text, const std::string& path, const StudyRuns& plan, RowFile file,
                const std::function<Status(StoredRow&)>& take);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_ROWS_H_
