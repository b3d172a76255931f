// A study for programs. docs/reports.md lists the keys and the columns. Nothing here holds a time.
#ifndef FOOTHOLD_REPORTS_STUDY_STUDY_SUMMARY_H_
#define FOOTHOLD_REPORTS_STUDY_STUDY_SUMMARY_H_

#include <vector>

#include "reports/store/output_folder.h"
#include "reports/study/analysis/analysis.h"

namespace foothold::reports {

// summary.json, and the CSV files in tables/.
std::vector<OutputFile> SummaryFiles(const StudyAnalysis& analysis);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_STUDY_SUMMARY_H_
