#include "reports/comparison_table.h"

#include <algorithm>
#include <format>
#include <span>
#include <utility>
#include <vector>

#include "reports/findings.h"
#include "reports/metric_listing.h"
#include "reports/run_output.h"
#include "reports/text.h"
#include "reports/text_table.h"

namespace foothold::reports {
namespace {

constexpr size_t kMostFailuresListed = 10;

std::vector<TextTable::Column> Columns(std::span<const Metric> metrics) {
  std::vector<TextTable::Column> columns = {{"rank", Align::kRight}, {"strategy"}};
  for (const Metric metric : metrics) columns.push_back({MetricLabel(metric), Align::kRight});
  return columns;
}

std::vector<std::string> Cells(const Comparison& comparison, const Place& place,
                               std::span<const Metric> metrics) {
  std::vector<std::string> cells = {std::to_string(place.rank),
                                    comparison.runs.strategies[place.strategy]};
  for (const Metric metric : metrics) {
    cells.push_back(MetricText(metric, comparison.Mean(place.strategy, metric).mean));
  }
  return cells;
}

std::string OutcomeTable(const Comparison& comparison) {
  std::vector<TextTable::Column> columns = Columns(kOutcomeColumns);
  columns.push_back({"behind on"});
  TextTable table(columns);
  for (const Place& place : comparison.ranking) {
    std::vector<std::string> setbacks;
    setbacks.reserve(place.setbacks.size());
    for (const Setback& setback : place.setbacks) setbacks.push_back(SetbackLabel(setback));
    std::vector<std::string> cells = Cells(comparison, place, kOutcomeColumns);
    cells.push_back(Join(setbacks, ", "));
    table.AddRow(cells);
  }
  return table.ToString();
}

std::string WorkTable(const Comparison& comparison) {
  const std::vector<Metric> metrics = WorkColumns(comparison);
  const bool timed = !comparison.cpu_seconds.empty();
  std::vector<TextTable::Column> columns = Columns(metrics);
  if (timed) columns.push_back({"CPU s", Align::kRight});
  TextTable table(columns);
  for (const Place& place : comparison.ranking) {
    std::vector<std::string> cells = Cells(comparison, place, metrics);
    if (timed) cells.push_back(ShortNumber(comparison.cpu_seconds[place.strategy].mean));
    table.AddRow(cells);
  }
  return table.ToString();
}

void AddDifferences(const Comparison& comparison, const Criterion& criterion, TextTable& table) {
  std::string label = MetricLabel(criterion.metric);  // On the first row only.
  std::vector<std::string> equal;
  for (const Place& place : std::span(comparison.ranking).subspan(1)) {
    const std::string& name = comparison.runs.strategies[place.strategy];
    const Difference& difference = criterion.differences[place.strategy][comparison.leader()];
    if (EqualOnEverySeed(difference)) {
      equal.push_back(name);
      continue;
    }
    table.AddRow({std::exchange(label, ""), name,
                  DifferenceText(criterion.metric, difference.estimate.mean),
                  DifferenceIntervalText(criterion.metric, difference.estimate),
                  VerdictOn(criterion.metric, difference).text});
  }
  if (equal.empty()) return;
  const std::string names = equal.size() == 1 ? equal[0] : label.empty() ? "the rest" : "all";
  table.AddRow({label, names, "0", "[0, 0]", "no clear difference: equal on every seed"});
}

std::string DifferenceTable(const Comparison& comparison) {
  TextTable table(
      {{"metric"}, {"strategy"}, {"difference", Align::kRight}, {"95% interval"}, {"verdict"}});
  for (const Criterion& criterion : comparison.criteria)
    AddDifferences(comparison, criterion, table);
  return Paragraph(std::format("Each strategy minus {}, paired by seed:",
                               QuotedName(comparison.runs.strategies[comparison.leader()]))) +
         table.ToString();
}

}  // namespace

std::string FailureTable(std::span<const Failure> failures) {
  TextTable table({{"run"}, {"seed", Align::kRight}, {"status"}, {"reason"}});
  for (const Failure& failure : failures.first(std::min(failures.size(), kMostFailuresListed))) {
    table.AddRow({failure.RunName(), std::to_string(failure.seed),
                  std::string(StatusName(failure.status)), Join(failure.reasons, "; ")});
  }
  if (failures.size() <= kMostFailuresListed) return table.ToString();
  return table.ToString() + std::format("and {} more, listed in summary.json\n",
                                        failures.size() - kMostFailuresListed);
}

std::string ComparisonTable(const Comparison& comparison) {
  std::vector<std::string> sections = {
      Paragraph(comparison.runs.scenario + ": " + Join(Finding(comparison), " "))};
  if (const std::vector<Failure> failures = Failures(comparison.runs); !failures.empty()) {
    sections.push_back(FailureTable(failures));
  }
  sections.push_back(OutcomeTable(comparison));
  sections.push_back(WorkTable(comparison));
  if (comparison.ranking.size() > 1) sections.push_back(DifferenceTable(comparison));
  std::string notes;
  for (const std::string& note : Footnotes(comparison)) notes += Paragraph(note);
  sections.push_back(notes + Paragraph(Method(comparison)));
  return Join(sections, "\n");
}

}  // namespace foothold::reports
