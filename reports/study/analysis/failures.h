// The runs of a study that did not end well.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_FAILURES_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_FAILURES_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "reports/model/study_runs.h"

namespace foothold::reports {

struct Failure {
  std::string strategy;  // The driver.
  bool shadow = false;
  uint64_t seed = 0;
  RunStatus status = RunStatus::kFailed;
  std::vector<std::string> reasons;
  std::string condition;  // Of a sweep.
  bool tuning = false;

  // "'chunk'", "'none' (shadow run)", or "'chunk' (tuning) in maze, rate=2".
  std::string RunName() const;
};

// The runs that failed, then the missing ones, then those that only failed an expectation.
std::vector<Failure> Failures(const StudyRuns& study);

// Closed-loop and shadow runs, those for tuning included.
size_t CountPlannedRuns(const StudyRuns& study);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_FAILURES_H_
