// A comparison's runs as rows. Failed runs come first, and undefined values are empty.
// Text that a spreadsheet would take for a formula gets a leading apostrophe.
#ifndef FOOTHOLD_REPORTS_CSV_H_
#define FOOTHOLD_REPORTS_CSV_H_

#include <string>

#include "reports/records.h"

namespace foothold::reports {

// A row for each closed-loop run.
std::string RunsCsv(const ComparisonRuns& runs);

// A row for each strategy in each shadow run.
std::string ShadowCsv(const ComparisonRuns& runs);

// A row for each closed-loop run. Requires cpu_seconds.
std::string TimingsCsv(const ComparisonRuns& runs);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_CSV_H_
