#ifndef FOOTHOLD_REPORTS_REGRESS_BEHAVIOUR_VERDICT_H_
#define FOOTHOLD_REPORTS_REGRESS_BEHAVIOUR_VERDICT_H_

#include "reports/regress/matching.h"
#include "reports/regress/verdict.h"

namespace foothold::reports::regress {

// A run whose inputs are the baseline's fails on any change. A run of an edited scenario fails only
// on an outcome that got worse. `trip_tolerance` is a share of the baseline's time for a trip.
Verdict BehaviourVerdict(const Matching& matching, double trip_tolerance);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_BEHAVIOUR_VERDICT_H_
