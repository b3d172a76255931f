// A comparison for the terminal.
#ifndef FOOTHOLD_REPORTS_COMPARISON_TABLE_H_
#define FOOTHOLD_REPORTS_COMPARISON_TABLE_H_

#include <span>
#include <string>

#include "reports/comparison.h"
#include "reports/findings.h"

namespace foothold::reports {

// The first few, and how many more there are.
std::string FailureTable(std::span<const Failure> failures);

// The finding, failures, the ranking and the paired differences to the leader. With the built-in
// strategies' names, no line is over 100 columns. Ends with a newline.
std::string ComparisonTable(const Comparison& comparison);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_COMPARISON_TABLE_H_
