// A comparison's report.html.
#ifndef FOOTHOLD_REPORTS_HTML_COMPARISON_PAGE_H_
#define FOOTHOLD_REPORTS_HTML_COMPARISON_PAGE_H_

#include <string>

#include "reports/comparison.h"

namespace foothold::reports {

// One file that needs no network and runs no script.
std::string ComparisonPage(const Comparison& comparison);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_HTML_COMPARISON_PAGE_H_
