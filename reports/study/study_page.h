// report.html.
#ifndef FOOTHOLD_REPORTS_STUDY_STUDY_PAGE_H_
#define FOOTHOLD_REPORTS_STUDY_STUDY_PAGE_H_

#include <string>

#include "reports/study/analysis/analysis.h"
#include "reports/study/attachments.h"

namespace foothold::reports {

// One file that needs no network and runs no script. Its figures and tables go to `attachments`
// too.
std::string StudyPage(const StudyAnalysis& analysis, Attachments& attachments);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_STUDY_PAGE_H_
