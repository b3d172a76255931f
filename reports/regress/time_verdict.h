#ifndef FOOTHOLD_REPORTS_REGRESS_TIME_VERDICT_H_
#define FOOTHOLD_REPORTS_REGRESS_TIME_VERDICT_H_

#include "reports/regress/matching.h"
#include "reports/regress/verdict.h"

namespace foothold::reports::regress {

// Times from different machines are not compared. A night that lacks a timing is incomplete on any
// machine. A rise in an edited scenario is only noted. `tolerance` is a share of the baseline's
// times.
Verdict TimeVerdict(const Matching& matching, double tolerance);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_TIME_VERDICT_H_
