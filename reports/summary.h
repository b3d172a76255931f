// A comparison for programs. docs/metrics.md lists the keys. It holds no timing.
#ifndef FOOTHOLD_REPORTS_SUMMARY_H_
#define FOOTHOLD_REPORTS_SUMMARY_H_

#include <string>

#include "reports/comparison.h"
#include "reports/json.h"

namespace foothold::reports {

// Failures, the finding, the ranking with every mean, and every pair on every criterion.
Json ComparisonToJson(const Comparison& comparison);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_SUMMARY_H_
