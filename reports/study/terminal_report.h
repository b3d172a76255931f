// A study for the terminal.
#ifndef FOOTHOLD_REPORTS_STUDY_TERMINAL_REPORT_H_
#define FOOTHOLD_REPORTS_STUDY_TERMINAL_REPORT_H_

#include <string>

#include "reports/study/analysis/analysis.h"

namespace foothold::reports {

// The finding, failures, the ranking, and what explains it. No line is over 100 columns, unless a
// single name or word is. Ends with a newline.
std::string TerminalReport(const StudyAnalysis& analysis);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_TERMINAL_REPORT_H_
