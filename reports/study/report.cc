#include "reports/study/report.h"

#include "reports/comparison.h"
#include "reports/comparison_table.h"
#include "reports/html/comparison_page.h"
#include "reports/summary.h"

namespace foothold::reports {

// Reports on the first condition only.
Report MakeReport(const StudyRuns& study) {
  const Comparison comparison = Analyse(study.conditions.front().runs, study.primary_metric);
  return {ComparisonTable(comparison),
          {{"summary.json", SummaryJson(comparison)}, {"report.html", ComparisonPage(comparison)}}};
}

}  // namespace foothold::reports
