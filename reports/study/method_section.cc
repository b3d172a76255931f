#include <cstdint>
#include <format>
#include <ranges>
#include <set>
#include <span>
#include <vector>

#include "reports/format/text.h"
#include "reports/html/page.h"
#include "reports/study/prose.h"
#include "reports/study/report.h"

namespace foothold::reports {
namespace {

std::string FactRow(std::string_view name, std::string_view value) {
  return value.empty() ? "" : Enclose("tr", Element("th", name) + Element("td", value));
}

std::string DesignRows(const StudyRuns& study) {
  std::set<std::string> scenarios;
  for (const Condition& condition : study.conditions) scenarios.insert(condition.runs.scenario);
  std::string rows = FactRow("scenarios", SomeOf({scenarios.begin(), scenarios.end()}));
  for (const Factor& factor : study.factors)
    rows += FactRow(FactorTitle(factor) + (factor.tuned ? " (tuned)" : ""), SomeOf(factor.levels));
  return rows;
}

std::string Listing(std::string_view title, std::string_view text) {
  constexpr size_t kLongestListing = 200'000;
  std::string lines;
  for (const auto line : std::views::split(text.substr(0, kLongestListing), '\n'))
    lines += Escaped({line.begin(), line.end()}) + '\n';
  if (text.size() > kLongestListing) lines += "… manifest.json has the rest.\n";
  return lines.empty() ? "" : Folded(title, Enclose("pre", lines));
}

}  // namespace

std::string MethodAndManifest(const StudyAnalysis& analysis) {
  const StudyRuns& study = *analysis.study;
  const Manifest& manifest = analysis.first_runs().manifest;
  std::string html;
  for (const std::string& paragraph : StudyMethod(analysis)) html += Element("p", paragraph);
  html += ScrollingTable(
      "",
      DesignRows(study) + FactRow("seeds", NumberRanges(analysis.first_runs().seeds)) +
          FactRow("tuning seeds", NumberRanges(study.conditions.front().tuning.seeds)) +
          FactRow("Foothold", manifest.version) + FactRow("commit", manifest.commit) +
          FactRow("compiler", manifest.compiler) + FactRow("MuJoCo", manifest.mujoco_version) +
          FactRow("platform", manifest.platform),
      "plain");
  return html + (!analysis.is_sweep() ? Listing("The resolved scenario", manifest.resolved_scenario)
                                      : Listing("The resolved study", study.resolved_study));
}

}  // namespace foothold::reports
