// Judges results against a baseline. docs/nightly.md gives the rules.
#ifndef FOOTHOLD_REPORTS_REGRESS_JUDGE_H_
#define FOOTHOLD_REPORTS_REGRESS_JUDGE_H_

#include "foothold/core/result.h"
#include "reports/regress/matching.h"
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

// Two of the verdicts that Judge() gives.

// A run whose inputs are the baseline's fails on any change. A run of an edited scenario fails only
// on an outcome that got worse. `trip_tolerance` is a share of the baseline's time for a trip.
Verdict BehaviourVerdict(const Matching& matching, double trip_tolerance);

// Times from different machines are not compared. A night that lacks a timing is incomplete on any
// machine. A rise in an edited scenario is only noted. `tolerance` is a share of the baseline's
// times.
Verdict TimeVerdict(const Matching& matching, double tolerance);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_JUDGE_H_
