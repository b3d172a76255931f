// The runs of a study or a night in one form, for comparing with a baseline. A ResultSet points
// into the study or night that it was made from.
#ifndef FOOTHOLD_REPORTS_REGRESS_RESULT_SET_H_
#define FOOTHOLD_REPORTS_REGRESS_RESULT_SET_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/records.h"
#include "reports/model/study_runs.h"
#include "reports/regress/night.h"

namespace foothold::reports::regress {

// A scenario as one side ran it: a case of the library, or a condition of a study.
struct ScenarioRecord {
  std::string name;
  std::string file;         // Empty if unknown.
  bool overridden = false;  // Some of its fields came from --set, or from a study.
  bool compared = false;    // A comparison or a sweep ran it.
  std::string resolved;     // Empty if it did not load, and in the library of an older night...
  uint64_t digest = 0;      // ...which has only this. 0 if unknown.
  std::optional<Inputs> inputs;
};

struct RunRecord {
  enum class Role {
    kRun,
    kFreshRun,  // A soak seed drawn for this night, which no baseline has.
    kShadow,    // One shadow's metrics. The run that carried it has a record of its own.
  };

  Role role = Role::kRun;
  uint64_t key = 0;      // Equal to the key of the same run in a baseline.
  std::string subject;   // Records of one subject are reported together.
  std::string instance;  // "seed 7", or empty if the subject has only one.
  // Repeats the run without the checks that would make it fail for another reason.
  std::string command;
  uint64_t scenario = 0;   // Its key in ResultSet::scenarios, or 0 if it has none there.
  uint64_t generated = 0;  // For a seed of the soak, a digest of its scenario.
  const RunResult* run = nullptr;
  const MetricValues* metrics = nullptr;
  const Case* item = nullptr;  // Null for the runs of a study or a comparison.
  Part part = Part::kComparisons;
};

struct ResultSet {
  std::string title;
  std::string platform;  // Hashes and counts are comparable only on the same platform.
  std::string machine;
  std::string commit;
  std::string source_digest;  // Empty if unknown.
  int64_t hash_version = 1;
  std::vector<RunRecord> records;
  std::map<uint64_t, ScenarioRecord> scenarios;  // A key is the same in a baseline.
  std::vector<Timing> timings;
  std::map<std::string, uint64_t> timed_scenarios;  // Their keys, by Timing::name.
  bool is_sweep = false;
  const Night* night = nullptr;  // Null for a study.
};

ResultSet ResultSetOf(const StudyRuns& study);
ResultSet ResultSetOf(const Night& night);

// The record, and then one for each other seed that a night ran of its scenario.
std::vector<RunRecord> WithOtherSeeds(const RunRecord& record);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_RESULT_SET_H_
