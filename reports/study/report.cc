#include "reports/study/report.h"

#include <algorithm>
#include <format>

#include "reports/comparison_table.h"
#include "reports/study/analysis/analysis.h"
#include "reports/study/exhibits.h"
#include "reports/study/prose.h"
#include "reports/study/study_page.h"
#include "reports/study/study_summary.h"
#include "reports/study/study_tables.h"
#include "reports/text.h"
#include "reports/text_table.h"

namespace foothold::reports {
namespace {

std::string CrossoversText(const StudyAnalysis& analysis) {
  constexpr size_t kMostTold = 5;
  std::string text;
  size_t count = 0;
  for (const Curve& curve : analysis.curves) {
    for (const Crossover& crossover : curve.crossovers) {
      if (crossover.metric == analysis.primary && ++count <= kMostTold)
        text += Paragraph(CrossoverSentence(analysis, curve, crossover));
    }
  }
  return count <= kMostTold ? text
                            : text + std::format("and {} more in report.html\n", count - kMostTold);
}

// The footnotes of the verdicts that `table` shows, and the notes that are none.
std::string NotesText(const StudyAnalysis& analysis, const std::string& table) {
  std::string text;
  for (const std::string& note : StudyNotes(analysis)) {
    const bool unused =
        (note.starts_with("* ") && table.find("difference*") == std::string::npos) ||
        (note.starts_with("** ") && table.find("**") == std::string::npos);
    if (!unused) text += Paragraph(note);
  }
  return text;
}

std::vector<std::string> SweepSections(const StudyAnalysis& analysis) {
  const Table results = PrimaryResults(analysis);
  const std::string table = TableText(results);
  return {
      Paragraph(analysis.study->name + ": " + Join(StudyFinding(analysis), " ")),
      analysis.failures.empty() ? "" : FailureTable(analysis.failures),
      table,
      Paragraph(results.caption + GapsInPairs(analysis, analysis.primary)) +
          NotesText(analysis, table),
      analysis.tuning.reasons.empty() ? "" : "Tuning chose:\n" + TableText(TunedLevels(analysis)),
      CrossoversText(analysis)};
}

std::string TerminalText(const StudyAnalysis& analysis) {
  std::vector<std::string> sections = analysis.comparison
                                          ? std::vector{ComparisonTable(*analysis.comparison)}
                                          : SweepSections(analysis);
  std::string& diagnoses = sections.emplace_back();
  for (const Diagnosis& diagnosis : analysis.diagnoses)
    diagnoses += Paragraph(DiagnosisSentence(diagnosis));
  std::erase(sections, "");
  return Join(sections, "\n");
}

}  // namespace

Report MakeReport(const StudyRuns& study) {
  const StudyAnalysis analysis = AnalyseStudy(study);
  Report report{TerminalText(analysis), SummaryFiles(analysis)};
  Exhibits exhibits;
  report.files.push_back({"report.html", StudyPage(analysis, exhibits)});
  report.files.insert(report.files.end(), exhibits.files().begin(), exhibits.files().end());
  // Even a report without a figure clears away those of an earlier one.
  report.files.push_back({"figures/"});
  return report;
}

}  // namespace foothold::reports
