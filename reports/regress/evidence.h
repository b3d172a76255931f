// A study or a night, laid out for the judge. It points into what it was made from.
#ifndef FOOTHOLD_REPORTS_REGRESS_EVIDENCE_H_
#define FOOTHOLD_REPORTS_REGRESS_EVIDENCE_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "reports/records.h"
#include "reports/regress/night.h"
#include "reports/study_runs.h"

namespace foothold::reports::regress {

struct Exhibit {
  enum class Role {
    kRun,
    kFreshRun,  // No baseline has it.
    kShadow,    // The run is another exhibit, and only the metrics are this one's.
  };

  Role role = Role::kRun;
  uint64_t key = 0;      // The same for the same run of a baseline.
  std::string subject;   // Exhibits of one subject are reported together.
  std::string instance;  // "seed 7", or empty if the subject has only one.
  std::string command;
  uint64_t input = 0;
  const RunResult* run = nullptr;
  const MetricValues* metrics = nullptr;
};

struct Evidence {
  std::string title;
  std::string platform;  // Hashes and counts repeat only where this is the same.
  std::string machine;
  std::string commit;
  std::string source_digest;  // Empty if unknown.
  std::vector<Exhibit> exhibits;
  std::vector<Timing> timings;
  const Night* night = nullptr;  // Null for a study.
};

Evidence EvidenceOf(const StudyRuns& study);
Evidence EvidenceOf(const Night& night);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_EVIDENCE_H_
