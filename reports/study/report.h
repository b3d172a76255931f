// A study's report, for people.
#ifndef FOOTHOLD_REPORTS_STUDY_REPORT_H_
#define FOOTHOLD_REPORTS_STUDY_REPORT_H_

#include <string>
#include <vector>

#include "reports/model/study_runs.h"
#include "reports/store/output_folder.h"

namespace foothold::reports {

struct Report {
  std::string text;               // For the terminal.
  std::vector<OutputFile> files;  // report.html, summary.json, and those in figures/ and tables/.
};

// Failed and missing runs are listed first. The same runs give the same bytes.
Report MakeReport(const StudyRuns& study);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_REPORT_H_
