// The runs of a study, before any statistics. A `compare` is a study of one condition.
#ifndef FOOTHOLD_REPORTS_MODEL_STUDY_RUNS_H_
#define FOOTHOLD_REPORTS_MODEL_STUDY_RUNS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/metrics.h"
#include "reports/model/records.h"

namespace foothold::reports {

struct Factor {
  std::string name;                 // Also its column in the CSV files.
  std::vector<std::string> levels;  // Distinct labels. If all are numbers, it has an axis.
  // Each strategy is reported at the level that served it best on the tuning seeds.
  bool tuned = false;
  std::string unit;  // Of numeric levels: "obstacles/s". Empty if there is none, or it is unknown.

  bool operator==(const Factor&) const = default;
};

// What `foothold run` must be given to repeat a condition's runs. Any of it may be unknown.
struct RerunArguments {
  std::vector<std::string> scenario;  // Its file and each --set, as words of a command.
  // With the parameters that factors set. Empty if they set none.
  std::vector<std::string> strategies;
  std::string driver;  // With its parameters too. Used only if there are `strategies`.
};

// One scenario at one level of each factor. All conditions have the same strategies, seeds and
// driver. A strategy keeps the name that the study gave it, whatever a factor sets on it.
struct Condition {
  std::string family;          // Scenarios that are tabled together.
  std::vector<size_t> levels;  // [factor]
  ComparisonRuns runs;
  ComparisonRuns tuning;  // The runs on the tuning seeds, if there are any.
  RerunArguments rerun;
};

// Every planned run has a slot. A run without a result has the status kMissing.
struct StudyRuns {
  enum class Kind { kCompare, kSweep };

  Kind kind = Kind::kSweep;
  std::string name;
  std::string description;
  std::string resolved_study;  // Protobuf text. Empty for a `compare`.
  std::vector<Factor> factors;
  size_t baseline = 0;                   // The strategy that the others are compared with.
  std::optional<Metric> primary_metric;  // Always set for a sweep. --rank-by for a `compare`.
  // At least one. No two have the same scenario name and levels.
  std::vector<Condition> conditions;
  std::string replay_page;  // HTML, or empty.
  // Tells apart two builds of one commit. Empty if unknown.
  std::string source_digest;
  // The machine on which the runs were timed. Empty if they were not, or on several machines.
  std::string machine;
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_MODEL_STUDY_RUNS_H_
