#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <vector>

#include "reports/metric_listing.h"
#include "reports/run_output.h"
#include "reports/store/csv.h"
#include "reports/store/rows.h"
#include "reports/text.h"

namespace foothold::reports {
namespace {

class RowWriter {
 public:
  RowWriter(const StudyRuns& study, RowFile file) : study_(study), file_(file) {
    if (file.kind != RowKind::kTiming)
      metrics_ = file.kind == RowKind::kShadow ? ShadowMetrics() : AllMetrics();
    for (const Factor& factor : study.factors)
      std::erase_if(metrics_, [&](Metric metric) { return metric.info().name == factor.name; });
  }

  std::string Write() && {
    using enum RunStatus;
    AddHeadings();
    for (const RunStatus status : {kCrashed, kTimedOut, kFailed, kExpectationFailed, kOk}) {
      for (const Condition& condition : study_.conditions) AddRows(condition, status);
    }
    return std::move(text_);
  }

 private:
  bool has_family() const { return study_.kind == StudyRuns::Kind::kSweep; }

  void AddCell(std::string_view cell) { text_.append(1, ',').append(cell); }

  void AddHeadings() {
    text_ = "scenario,strategy,seed,status,state_hash";
    if (has_family()) AddCell("family");
    for (const Factor& factor : study_.factors) AddCell(CsvCell(factor.name));
    if (file_.kind == RowKind::kShadow) AddCell("driver");
    for (const Metric metric : metrics_) AddCell(metric.info().name);
    text_ += file_.kind == RowKind::kShadow   ? "\n"
             : file_.kind == RowKind::kTiming ? ",cpu_seconds,machine\n"
                                              : ",ticks,failures\n";
  }

  void AddRows(const Condition& condition, RunStatus status) {
    const ComparisonRuns& runs = file_.of(condition);
    const bool driver = file_.kind == RowKind::kDriver;
    const bool shadowed = driver || file_.kind == RowKind::kShadow;
    for (size_t strategy = 0; strategy < (driver ? 1 : runs.strategies.size()); ++strategy) {
      for (size_t seed = 0; seed < runs.seeds.size(); ++seed) {
        const RunResult& run = shadowed ? runs.shadow_runs[seed] : runs.closed_loop[strategy][seed];
        if (run.status != status) continue;
        text_ += std::format("{},{},{},{},{}", CsvCell(runs.scenario),
                             CsvCell(driver ? runs.driver : runs.strategies[strategy]),
                             runs.seeds[seed], StatusName(status), HashText(run.state_hash));
        if (has_family()) AddCell(CsvCell(condition.family));
        for (size_t factor = 0; factor < study_.factors.size(); ++factor)
          AddCell(CsvCell(study_.factors[factor].levels[condition.levels[factor]]));
        AddMeasures(runs, run, strategy, seed);
        text_ += '\n';
      }
    }
  }

  void AddMeasures(const ComparisonRuns& runs, const RunResult& run, size_t strategy, size_t seed) {
    const bool measured = HasMetrics(run.status);
    if (file_.kind == RowKind::kTiming) {
      AddCell(measured ? ExactNumber(runs.cpu_seconds[strategy][seed]) : "");
      AddCell(CsvCell(study_.machine));
    } else if (file_.kind == RowKind::kShadow) {
      const auto shadow = run.shadow.find(runs.strategies[strategy]);
      AddCell(CsvCell(runs.driver));
      AddMetrics(measured && shadow != run.shadow.end() ? &shadow->second : nullptr);
    } else {
      AddMetrics(measured ? &run.metrics : nullptr);
      AddCell(std::to_string(run.ticks));
      AddCell(CsvListCell(run.failures));
    }
  }

  void AddMetrics(const MetricValues* values) {
    for (const Metric metric : metrics_) {
      const std::optional<double> value = values != nullptr ? values->Get(metric) : std::nullopt;
      AddCell(value && std::isfinite(*value) ? ExactNumber(*value) : "");
    }
  }

  const StudyRuns& study_;
  RowFile file_;
  std::vector<Metric> metrics_;
  std::string text_;
};

}  // namespace

std::string RowFile::name() const {
  return std::string(tuning ? "tuning_" : "") + (kind == RowKind::kRun      ? "runs.csv"
                                                 : kind == RowKind::kDriver ? "driver.csv"
                                                 : kind == RowKind::kShadow ? "shadow.csv"
                                                                            : "timings.csv");
}

std::optional<std::string> WriteRows(const StudyRuns& study, RowFile file) {
  const ComparisonRuns& first = file.of(study.conditions.front());
  if (first.seeds.empty() || (file.kind == RowKind::kTiming && first.cpu_seconds.empty()))
    return std::nullopt;
  return RowWriter(study, file).Write();
}

}  // namespace foothold::reports
