#include "reports/csv.h"

#include <cmath>
#include <format>
#include <span>
#include <string_view>
#include <vector>

#include "reports/metric_listing.h"
#include "reports/run_output.h"
#include "reports/text.h"

namespace foothold::reports {
namespace {

std::string TextCell(std::string_view raw) {
  std::string text = Printable(raw);
  const size_t start = text.find_first_not_of(' ');
  if (start != std::string::npos && text.find_first_of("=+-@") == start) text.insert(0, "'");
  // Spreadsheets in some locales split at semicolons.
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string MetricHeadings(std::span<const Metric> metrics) {
  std::string headings;
  for (const Metric metric : metrics) headings += std::format(",{}", metric.info().name);
  return headings;
}

// `values` is null for a failed run.
std::string MetricCells(const MetricValues* values, std::span<const Metric> metrics) {
  std::string cells;
  for (const Metric metric : metrics) {
    const std::optional<double> value = values != nullptr ? values->Get(metric) : std::nullopt;
    cells += value && std::isfinite(*value) ? "," + ExactNumber(*value) : ",";
  }
  return cells;
}

// The columns that all the files share, then `headings`. `results` is by strategy and seed, and
// `cells_at` takes a run and those two indices.
template <typename Results, typename CellsAt>
std::string Table(const ComparisonRuns& runs, const Results& results, const std::string& headings,
                  const CellsAt& cells_at) {
  std::string table = "scenario,strategy,seed,status,state_hash" + headings + '\n';
  for (const RunStatus status : {RunStatus::kCrashed, RunStatus::kTimedOut, RunStatus::kFailed,
                                 RunStatus::kExpectationFailed, RunStatus::kOk}) {
    for (size_t strategy = 0; strategy < runs.strategies.size(); ++strategy) {
      for (size_t seed = 0; seed < runs.seeds.size(); ++seed) {
        const RunResult& run = results[strategy][seed];
        if (run.status != status) continue;
        table +=
            std::format("{},{},{},{},{}{}\n", TextCell(runs.scenario),
                        TextCell(runs.strategies[strategy]), runs.seeds[seed], StatusName(status),
                        HashText(run.state_hash), cells_at(run, strategy, seed));
      }
    }
  }
  return table;
}

}  // namespace

std::string RunsCsv(const ComparisonRuns& runs) {
  const std::vector<Metric> metrics = AllMetrics();
  return Table(runs, runs.closed_loop, MetricHeadings(metrics),
               [&](const RunResult& run, size_t, size_t) {
                 return MetricCells(!HasMetrics(run.status) ? nullptr : &run.metrics, metrics);
               });
}

std::string ShadowCsv(const ComparisonRuns& runs) {
  const std::vector<Metric> metrics = ShadowMetrics();
  const std::vector<std::span<const RunResult>> rows(runs.strategies.size(), runs.shadow_runs);
  return Table(runs, rows, ",driver" + MetricHeadings(metrics),
               [&](const RunResult& run, size_t strategy, size_t) {
                 const bool failed = !HasMetrics(run.status);
                 return "," + TextCell(runs.driver) +
                        MetricCells(failed ? nullptr : &run.shadow.at(runs.strategies[strategy]),
                                    metrics);
               });
}

std::string TimingsCsv(const ComparisonRuns& runs) {
  return Table(
      runs, runs.closed_loop, ",cpu_seconds",
      [&](const RunResult& run, size_t strategy, size_t seed) {
        return !HasMetrics(run.status) ? "," : "," + ExactNumber(runs.cpu_seconds[strategy][seed]);
      });
}

}  // namespace foothold::reports
