#include <algorithm>
#include <utility>

#include "reports/study/analysis/analysis.h"
#include "reports/study/analysis/settings.h"
#include "reports/study/analysis/values.h"

namespace foothold::reports {

std::string Failure::RunName() const {
  const char* kind = shadow   ? (tuning ? " (shadow run, tuning)" : " (shadow run)")
                     : tuning ? " (tuning)"
                              : "";
  return QuotedName(strategy) + kind + (condition.empty() ? "" : " in " + condition);
}

std::vector<Failure> Failures(const StudyRuns& study) {
  std::vector<Failure> failures;
  for (const Condition& condition : study.conditions) {
    const std::string name =
        study.kind == StudyRuns::Kind::kSweep ? ConditionName(study, condition) : "";
    for (const ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
      const auto collect = [&](const std::vector<RunResult>& row, const std::string& strategy) {
        for (size_t seed = 0; seed < row.size(); ++seed) {
          if (row[seed].status == RunStatus::kOk) continue;
          failures.push_back({strategy, &row == &runs->shadow_runs, runs->seeds[seed],
                              row[seed].status, row[seed].failures, name,
                              runs == &condition.tuning});
        }
      };
      for (size_t i = 0; i < runs->closed_loop.size(); ++i)
        collect(runs->closed_loop[i], runs->strategies[i]);
      collect(runs->shadow_runs, runs->driver);
    }
  }
  std::ranges::stable_sort(failures, {}, [](const Failure& failure) {
    return std::pair(HasMetrics(failure.status), !HasFailed(failure.status));
  });
  return failures;
}

size_t CountPlannedRuns(const StudyRuns& study) {
  size_t count = 0;
  for (const Condition& condition : study.conditions) {
    for (const ComparisonRuns* runs : {&condition.runs, &condition.tuning})
      count += (runs->strategies.size() + 1) * runs->seeds.size();
  }
  return count;
}

}  // namespace foothold::reports
