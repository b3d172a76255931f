#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <vector>

#include "reports/format/text.h"
#include "reports/model/metric_listing.h"
#include "reports/store/csv.h"
#include "reports/store/rows.h"

namespace foothold::reports {
namespace {

std::vector<Metric> MetricsWritten(const StudyRuns& study, RowFile file) {
  if (file.kind == RowKind::kTiming) return {};
  std::vector<Metric> metrics = file.kind == RowKind::kShadow ? ShadowMetrics() : AllMetrics();
  for (const Factor& factor : study.factors)
    std::erase_if(metrics, [&](Metric metric) { return metric.info().name == factor.name; });
  return metrics;
}

std::vector<std::string> HeadingsWith(const std::vector<Metric>& metrics, const StudyRuns& study,
                                      RowFile file) {
  std::vector<std::string> headings = {"scenario", "strategy", "seed", "status", "state_hash"};
  if (study.kind == StudyRuns::Kind::kSweep) headings.emplace_back("family");
  for (const Factor& factor : study.factors) headings.push_back(factor.name);
  if (file.kind == RowKind::kShadow) headings.emplace_back("driver");
  for (const Metric metric : metrics) headings.emplace_back(metric.info().name);
  if (file.kind == RowKind::kTiming) {
    headings.insert(headings.end(), {"cpu_seconds", "machine", kStrategyCpuColumn});
  } else if (file.kind != RowKind::kShadow) {
    headings.insert(headings.end(), {"ticks", "failures"});
  }
  return headings;
}

class RowWriter {
 public:
  RowWriter(const StudyRuns& study, RowFile file, const std::vector<AddedColumn>& added)
      : study_(study),
        file_(file),
        added_(added),
        metrics_(MetricsWritten(study, file)),
        has_strategy_cpu_(std::ranges::any_of(study.conditions, [&](const Condition& condition) {
          return !file.of(condition).strategy_cpu_seconds.empty();
        })) {
    const auto takes_score_name = [](const AddedColumn& column) {
      return IsScoreHeading(column.heading);
    };
    // The file must then still read as one from before the score.
    if (!file.of(study.conditions.front()).work_price &&
        std::ranges::any_of(added, takes_score_name))
      std::erase_if(metrics_, [](Metric metric) { return IsScoreHeading(metric.info().name); });
  }

  std::string Write() && {
    using enum RunStatus;
    AddHeadings();
    for (const RunStatus status : {kCrashed, kTimedOut, kFailed, kExpectationFailed, kOk}) {
      for (size_t i = 0; i < study_.conditions.size(); ++i) AddRows(i, status);
    }
    return std::move(text_);
  }

 private:
  bool has_family() const { return study_.kind == StudyRuns::Kind::kSweep; }

  void AddCell(std::string_view cell) { text_.append(1, ',').append(cell); }

  void AddHeadings() {
    std::vector<std::string> headings = HeadingsWith(metrics_, study_, file_);
    if (!has_strategy_cpu_ && file_.kind == RowKind::kTiming) headings.pop_back();
    for (std::string& heading : headings) heading = CsvCell(heading);
    text_ = Join(headings, ",");
    for (const AddedColumn& column : added_) AddCell(VerbatimCell(column.heading));
    text_ += '\n';
  }

  void AddRows(size_t condition_index, RunStatus status) {
    const Condition& condition = study_.conditions[condition_index];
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
        for (const AddedColumn& column : added_) {
          const auto cell = column.cells.find({condition_index, strategy, seed});
          AddCell(cell == column.cells.end() ? "" : VerbatimCell(cell->second));
        }
        text_ += '\n';
      }
    }
  }

  void AddMeasures(const ComparisonRuns& runs, const RunResult& run, size_t strategy, size_t seed) {
    const bool measured = HasMetrics(run.status);
    if (file_.kind == RowKind::kTiming) {
      AddCell(measured ? ExactNumber(runs.cpu_seconds[strategy][seed]) : "");
      AddCell(CsvCell(study_.machine));
      if (!has_strategy_cpu_) return;
      const bool known = measured && !runs.strategy_cpu_seconds.empty();
      AddCell(known ? ExactNumber(runs.strategy_cpu_seconds[strategy][seed]) : "");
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
  const std::vector<AddedColumn>& added_;
  std::vector<Metric> metrics_;
  bool has_strategy_cpu_;
  std::string text_;
};

}  // namespace

std::string RowFile::name() const {
  return std::string(tuning ? "tuning_" : "") + (kind == RowKind::kRun      ? "runs.csv"
                                                 : kind == RowKind::kDriver ? "driver.csv"
                                                 : kind == RowKind::kShadow ? "shadow.csv"
                                                                            : "timings.csv");
}

std::vector<std::string> HeadingsOf(const StudyRuns& study, RowFile file) {
  return HeadingsWith(MetricsWritten(study, file), study, file);
}

bool IsScoreHeading(std::string_view heading) {
  const std::optional<Metric> metric =
      Metric::Find(absl::AsciiStrToLower(absl::StripAsciiWhitespace(heading)));
  return metric && metric->info().group == MetricGroup::kScore;
}

std::optional<std::string> WriteRows(const StudyRuns& study, RowFile file,
                                     const std::vector<AddedColumn>& added) {
  const ComparisonRuns& first = file.of(study.conditions.front());
  if (first.seeds.empty() || (file.kind == RowKind::kTiming && first.cpu_seconds.empty()))
    return std::nullopt;
  return RowWriter(study, file, added).Write();
}

}  // namespace foothold::reports
