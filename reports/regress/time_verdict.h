#ifndef FOOTHOLD_REPORTS_REGRESS_TIME_VERDICT_H_
#define FOOTHOLD_REPORTS_REGRESS_TIME_VERDICT_H_

#include "reports/regress/evidence.h"
#include "reports/regress/verdict.h"

namespace foothold::reports::regress {

// Times from another machine are not measured. A night that lacks a timing is incomplete on any.
// `baseline` may be null. `tolerance` is a share of its times.
Verdict TimeVerdict(const Evidence* baseline, const Evidence& current, double tolerance);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_TIME_VERDICT_H_
