// What other programs found during a night. A file that cannot be read becomes an incomplete result
// and not an error, so that the night still gets its report.
#ifndef FOOTHOLD_REPORTS_REGRESS_OUTSIDE_RESULTS_H_
#define FOOTHOLD_REPORTS_REGRESS_OUTSIDE_RESULTS_H_

#include <filesystem>
#include <vector>

#include "reports/regress/night.h"

namespace foothold::reports::regress {

// CSV with the headings "name,status,seconds,command". A status is an exit status, "timed_out" or
// "not_run". A later row replaces an earlier one of its name. NAME.log beside the file is its log.
std::vector<Check> ReadChecks(const std::filesystem::path& file);

// Google Benchmark's JSON, with a row for each repetition.
std::vector<Timing> ReadBenchmarks(const std::filesystem::path& file);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_OUTSIDE_RESULTS_H_
