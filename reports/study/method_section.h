// The end of report.html: what is needed to trust the numbers, and to get them again.
#ifndef FOOTHOLD_REPORTS_STUDY_METHOD_SECTION_H_
#define FOOTHOLD_REPORTS_STUDY_METHOD_SECTION_H_

#include <string>

#include "reports/study/analysis/analysis.h"

namespace foothold::reports {

// Markup.
std::string MethodAndManifest(const StudyAnalysis& analysis);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_METHOD_SECTION_H_
