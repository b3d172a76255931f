#include <algorithm>
#include <format>
#include <span>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "reports/format/text_table.h"
#include "reports/study/prose.h"
#include "reports/study/report.h"
#include "reports/study/study_tables.h"

namespace foothold::reports {
namespace {

constexpr size_t kMostFailuresListed = 10;
constexpr size_t kMostSentences = 5;

std::string FailureList(std::span<const Failure> failures) {
  if (failures.empty()) return "";
  TextTable table(
      {{.heading = "run", .overflows = true}, {"seed", Align::kRight}, {"status"}, {"reason"}});
  for (const Failure& failure : failures.first(std::min(failures.size(), kMostFailuresListed))) {
    table.AddRow({failure.RunName(), std::to_string(failure.seed),
                  std::string(StatusName(failure.status)), Join(failure.reasons, "; ")});
  }
  if (failures.size() <= kMostFailuresListed) return table.ToString();
  return table.ToString() + std::format("and {} more, listed in summary.json\n",
                                        failures.size() - kMostFailuresListed);
}

std::string Captioned(const Table& table) { return Paragraph(table.caption) + TableText(table); }

// The terminal has no small print, so the remarks join the name. The rank goes in front.
std::string RankingText(const StudyAnalysis& analysis) {
  Table table = RankingTable(analysis, Intervals::kLeftOut);
  std::swap(table.columns[0], table.columns[1]);
  for (Table::Row& row : table.rows) {
    row.cells[0].text = LabelWithRemarks(analysis, *row.style);
    std::swap(row.cells[0], row.cells[1]);
  }
  return TableText(table) + Paragraph(table.caption);
}

std::string FirstFew(std::span<const std::string> sentences) {
  std::string text;
  for (const std::string& sentence : sentences.first(std::min(sentences.size(), kMostSentences)))
    text += Paragraph(sentence);
  if (sentences.size() <= kMostSentences) return text;
  return text + std::format("and {} more in report.html\n", sentences.size() - kMostSentences);
}

std::string ChangesOfPlace(const StudyAnalysis& analysis) {
  std::vector<std::string> crossovers;
  for (const Curve& curve : analysis.curves) {
    for (const Crossover& crossover : curve.crossovers) {
      if (crossover.metric == analysis.primary)
        crossovers.push_back(CrossoverSentence(analysis, curve, crossover));
    }
  }
  std::vector<std::string> upsets;
  for (const LocalWinner* upset : ClearUpsets(analysis))
    upsets.push_back(UpsetSentence(analysis, *upset));
  if (!upsets.empty()) upsets.erase(upsets.begin());  // The finding has told the first.
  return FirstFew(crossovers) + FirstFew(upsets);
}

}  // namespace

std::string TerminalReport(const StudyAnalysis& analysis) {
  std::vector<std::string> sections = {
      Paragraph(analysis.study->name + ": " + Join(StudyFinding(analysis), " ")),
      FailureList(analysis.failures), RankingText(analysis)};
  if (analysis.order.size() > 1)
    sections.push_back(Captioned(DifferenceTable(analysis, analysis.primary)));
  sections.push_back(Captioned(WorkTable(analysis)));
  if (!analysis.cpu_seconds.empty()) sections.push_back(Captioned(TimeTable(analysis)));
  sections.push_back(Captioned(DetectionTable(analysis, Intervals::kLeftOut)));
  if (!analysis.tuning.reasons.empty())
    sections.push_back("Tuning chose:\n" + TableText(TunedLevels(analysis)));
  sections.push_back(ChangesOfPlace(analysis));
  std::string& notes = sections.emplace_back();
  for (const std::string& note : StudyNotes(analysis)) notes += Paragraph(note);
  for (const Diagnosis& diagnosis : analysis.diagnoses)
    notes += Paragraph(DiagnosisSentence(diagnosis));
  std::erase(sections, "");
  return Join(sections, "\n");
}

}  // namespace foothold::reports
