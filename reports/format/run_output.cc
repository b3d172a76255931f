#include "reports/format/run_output.h"

#include <array>
#include <cmath>
#include <format>
#include <vector>

#include "reports/format/json.h"
#include "reports/format/text.h"
#include "reports/format/text_table.h"
#include "reports/model/metric_listing.h"

namespace foothold::reports {
namespace {

constexpr size_t kMostAgentsListed = 10;

// A single run's counts are exact, so they are shown in full.
std::string ValueText(const MetricValues& values, Metric metric) {
  const std::optional<double> value = values.Get(metric);
  const bool count = value && *value == std::floor(*value) && !IsShare(metric);
  return count ? ExactNumber(*value) : MetricText(metric, value);
}

std::string MainMetricsTable(const MetricValues& values) {
  // Columns of outcomes, detection and planning.
  constexpr auto kRows = std::to_array<std::array<Metric, 3>>({
      {"agents", "invalidations", "searches"},
      {"arrived", "detected", "replans"},
      {"trips", "missed", "revalidations"},
      {"collisions", "lapsed", "expansions"},
      {"guard_stops", "false_alarms", "results_discarded"},
  });
  const TextTable::Column number{"", Align::kRight};
  TextTable table({{}, number, {}, number, {}, number});
  for (const auto& row : kRows) {
    std::vector<std::string> cells;
    for (const Metric metric : row) {
      cells.push_back((cells.empty() ? "" : "    ") + std::string(metric.info().name));
      cells.push_back(ValueText(values, metric));
    }
    table.AddRow(cells);
  }
  return table.ToString();
}

std::string Shadows(const RunResult& run) {
  constexpr auto kShown = std::to_array<Metric>({"invalidations", "detected", "detected_at_once",
                                                 "missed", "lapsed", "false_alarms", "checks"});
  std::vector<TextTable::Column> columns = {{"shadow"}};
  for (const Metric metric : kShown)
    columns.push_back({std::string(metric.info().name), Align::kRight});
  TextTable table(columns);
  for (const auto& [name, values] : run.shadow) {
    std::vector<std::string> cells = {name};
    for (const Metric metric : kShown) cells.push_back(ValueText(values, metric));
    table.AddRow(cells);
  }
  return table.ToString();
}

std::string Agents(const RunResult& run) {
  TextTable table({{"agent"}, {"arrived"}, {"distance", Align::kRight}, {"position"}, {"state"}});
  for (const auto& [name, agent] : run.agents) {
    const auto [x, y, z] = agent.position;
    const char* const unfinished = agent.jammed ? "no, jammed" : "no";
    table.AddRow({name, agent.arrived && !agent.jammed ? "yes" : unfinished,
                  std::format("{:.2f} m", agent.distance),
                  std::format("({:.2f}, {:.2f}, {:.2f})", x, y, z),
                  agent.phase + (agent.terminal_code.empty() ? "" : ", " + agent.terminal_code)});
  }
  return table.ToString();
}

}  // namespace

std::string RunJson(const RunResult& run) { return JsonText(RunToJson(run)); }

std::string RunText(const RunResult& run) {
  std::string text;
  for (const std::string& failure : run.failures) text += Paragraph("FAILED: " + failure);
  text += Paragraph(std::format("{}: {}, strategy {}, seed {}, {}, hash {}", run.scenario,
                                StatusName(run.status), run.strategy, run.seed,
                                Counted(static_cast<size_t>(run.ticks), "tick"),
                                HashText(run.state_hash)));
  if (!HasMetrics(run.status)) return text;
  text += '\n' + MainMetricsTable(run.metrics);
  if (!run.shadow.empty()) text += '\n' + Shadows(run);
  if (!run.agents.empty() && run.agents.size() <= kMostAgentsListed) text += '\n' + Agents(run);
  return text;
}

}  // namespace foothold::reports
