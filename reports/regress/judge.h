#ifndef FOOTHOLD_REPORTS_REGRESS_JUDGE_H_
#define FOOTHOLD_REPORTS_REGRESS_JUDGE_H_

#include "foothold/core/result.h"
#include "reports/regress/result_set.h"
#include "reports/regress/verdict.h"

namespace foothold::reports::regress {

// Each is a share of the baseline's value.
struct Tolerances {
  double work = 0;  // For each count of work in each run.
  double time = 0.2;
  double trips = 0.05;  // For the time that a trip takes in an edited scenario.
};

// The verdicts "completeness", "invariants", "behaviour", "work" and "time". A night also gets
// "situations" and "checks". An error in place of the baseline says why there is none.
Judgement Judge(const Result<ResultSet>& baseline, const ResultSet& current,
                const Tolerances& tolerances = {});

// The amber judgement for when there are no results to judge.
Judgement JudgeAbsence(const Result<ResultSet>& baseline, const Error& why);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_JUDGE_H_
