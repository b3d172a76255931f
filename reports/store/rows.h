// A study's runs as CSV. Runs that are not ok come first, and undefined values are empty.
#ifndef FOOTHOLD_REPORTS_STORE_ROWS_H_
#define FOOTHOLD_REPORTS_STORE_ROWS_H_

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/study_runs.h"

namespace foothold::reports {

// In timings.csv, if any run has a value for it.
inline constexpr const char* kStrategyCpuColumn = "strategy_cpu_seconds";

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

inline constexpr auto kRowFiles = [] {
  using enum RowKind;
  return std::to_array<RowFile>({{kRun, false},
                                 {kDriver, false},
                                 {kShadow, false},
                                 {kTiming, false},
                                 {kRun, true},
                                 {kDriver, true},
                                 {kShadow, true},
                                 {kTiming, true}});
}();

// The indices of a row's condition, strategy and seed.
using RowKey = std::tuple<size_t, size_t, size_t>;

// A column that this release does not write, such as a user's notes.
struct AddedColumn {
  std::string heading;
  std::map<RowKey, std::string> cells;  // Those that are not empty.
};

// The headings that this release writes, in order. Optional columns are included.
std::vector<std::string> HeadingsOf(const StudyRuns& study, RowFile file);

// Whether the heading names a metric that was added together with the score. In a file from an
// earlier release, a column with such a name is the user's.
bool IsScoreHeading(std::string_view heading);

// Nothing if the study does not need this file. The `added` columns come last.
std::optional<std::string> WriteRows(const StudyRuns& study, RowFile file,
                                     const std::vector<AddedColumn>& added = {});

struct StoredRow {
  size_t line = 0;
  size_t condition = 0;
  size_t strategy = 0;  // 0 for kDriver.
  size_t seed = 0;      // An index, like the two above.
  RunResult run;        // For kShadow, `metrics` are those of the shadow.
  double cpu_seconds = 0;
  std::optional<double> strategy_cpu_seconds;
  std::string machine;
};

// Hands each row to `take`, and stops at the first error, from the file or from `take`. Rows that
// `plan` does not have, or that repeat, are errors. `path` is for errors.
Status ReadRows(std::string_view text, const std::string& path, const StudyRuns& plan, RowFile file,
                const std::function<Status(StoredRow&)>& take);

// The columns that are not among HeadingsOf(), in order. Errors are as for ReadRows.
Result<std::vector<AddedColumn>> ReadAddedColumns(std::string_view text, const std::string& path,
                                                  const StudyRuns& plan, RowFile file);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_ROWS_H_
