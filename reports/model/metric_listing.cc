#include "reports/model/metric_listing.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

#include "reports/format/text.h"
#include "reports/format/text_table.h"
#include "reports/format/transformed.h"
#include "reports/model/work_weights.h"

namespace foothold::reports {
namespace {

std::string BetterName(Better better) {
  return better == Better::kHigher ? "higher" : better == Better::kLower ? "lower" : "-";
}

std::string MeaningWithWeight(Metric metric) {
  const auto weight = std::ranges::find(kWorkWeights, metric, &WorkWeight::metric);
  if (weight == kWorkWeights.end()) return std::string(metric.info().meaning);
  return std::format("{} Weight: {} ns.", metric.info().meaning, weight->nanoseconds);
}

}  // namespace

std::string MetricsText() {
  std::vector<std::string> sections;
  for (const std::vector<Metric>& group : MetricsByGroup()) {
    TextTable table(
        {{std::string(GroupTitle(group.front().info().group))}, {"unit"}, {"better"}, {"meaning"}});
    for (const Metric metric : group) {
      const MetricInfo& info = metric.info();
      table.AddRow({"  " + std::string(info.name), std::string(info.unit), BetterName(info.better),
                    MeaningWithWeight(metric)});
    }
    sections.push_back(table.ToString());
  }
  return Join(sections, "\n");
}

std::string MetricsMarkdown() {
  std::string table = "| Metric | Unit | Better | Meaning |\n|---|---|---|---|\n";
  for (const std::vector<Metric>& group : MetricsByGroup()) {
    table += std::format("| **{}** | | | |\n", GroupTitle(group.front().info().group));
    for (const Metric metric : group) {
      const MetricInfo& info = metric.info();
      table += std::format("| `{}` | {} | {} | {} |\n", info.name, info.unit,
                           BetterName(info.better), MeaningWithWeight(metric));
    }
  }
  return table;
}

std::vector<Metric> AllMetrics() {
  return Transformed(std::views::iota(size_t{0}, kMetrics.size()), Metric::At);
}

std::vector<std::vector<Metric>> MetricsByGroup() {
  std::map<MetricGroup, std::vector<Metric>> by_group;
  for (const Metric metric : AllMetrics()) by_group[metric.info().group].push_back(metric);
  return Transformed(by_group, [](const auto& entry) { return entry.second; });
}

std::vector<Metric> ShadowMetrics() {
  std::vector<Metric> metrics = AllMetrics();
  std::erase_if(metrics, [](Metric metric) {
    return !IsDetectionMetric(metric) && metric.info().group != MetricGroup::kStrategyCost;
  });
  return metrics;
}

std::string MetricLabel(Metric metric) {
  if (metric == Metric("missed")) return "misses";
  return absl::StrReplaceAll(metric.info().name, {{"_", " "}});
}

std::string MetricText(Metric metric, std::optional<double> value) {
  return IsShare(metric) ? Percent(value) : ShortNumber(value);
}

std::string_view GroupTitle(MetricGroup group) {
  switch (group) {
    case MetricGroup::kScore:
      return "Score";
    case MetricGroup::kOutcome:
      return "Outcome";
    case MetricGroup::kDetection:
      return "Detection";
    case MetricGroup::kStrategyCost:
      return "Cost of the strategy";
    case MetricGroup::kPlanning:
      return "Planning";
    case MetricGroup::kClimbing:
      return "Climbing";
    case MetricGroup::kWork:
      return "The counts behind work";
    case MetricGroup::kWorld:
      return "World";
  }
  return "";
}

}  // namespace foothold::reports
