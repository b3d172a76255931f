// A comparison for the terminal.
#ifndef FOOTHOLD_REPORTS_COMPARISON_TABLE_H_
#define FOOTHOLD_REPORTS_COMPARISON_TABLE_H_

#include <string>

#include "reports/comparison.h"

namespace foothold::reports {

// The finding, failures, the ranking and the paired differences to the leader. With the built-in
// strategies' names, no line is over 100 columns. Ends with a newline.
std::string ComparisonTable(const Comparison& comparison);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_COMPARISON_TABLE_H_
