#include "reports/study/report.h"

#include "reports/study/analysis/analysis.h"
#include "reports/study/attachments.h"
#include "reports/study/study_page.h"
#include "reports/study/study_summary.h"
#include "reports/study/terminal_report.h"

namespace foothold::reports {

Report MakeReport(const StudyRuns& study) {
  const StudyAnalysis analysis = AnalyseStudy(study);
  Report report{TerminalReport(analysis), SummaryFiles(analysis)};
  Attachments attachments;
  report.files.push_back({"report.html", StudyPage(analysis, attachments)});
  report.files.insert(report.files.end(), attachments.files().begin(), attachments.files().end());
  // Even a report without a figure clears away those of an earlier one.
  report.files.push_back({"figures/"});
  return report;
}

}  // namespace foothold::reports
