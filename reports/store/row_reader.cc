#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "reports/metric_listing.h"
#include "reports/run_output.h"
#include "reports/store/csv.h"
#include "reports/store/result_folder.h"
#include "reports/store/rows.h"
#include "reports/text.h"
#include "runtime/core/spelling.h"

namespace foothold::reports {
namespace {

class RowReader {
 public:
  RowReader(std::string_view text, const std::string& path, const StudyRuns& plan, RowFile file)
      : csv_(text, path), plan_(plan), file_(file), runs_(file.of(plan.conditions.front())) {
    for (const Condition& condition : plan.conditions) {
      std::vector<std::string> key = {condition.runs.scenario};
      for (size_t factor = 0; factor < plan.factors.size(); ++factor)
        key.push_back(plan.factors[factor].levels[condition.levels[factor]]);
      conditions_.emplace(std::move(key), conditions_.size());
    }
    for (const uint64_t seed : runs_.seeds) seeds_.emplace(seed, seeds_.size());
  }

  Status Read(const std::function<Status(StoredRow&)>& take) {
    FOOTHOLD_RETURN_IF_ERROR(ReadHeadings());
    FOOTHOLD_RETURN_IF_ERROR(FindMetrics());
    while (true) {
      FOOTHOLD_ASSIGN_OR_RETURN(const bool more, csv_.Next());
      if (!more) return {};
      StoredRow row = {.line = csv_.line()};
      FOOTHOLD_RETURN_IF_ERROR(CheckRowIsWhole());
      FOOTHOLD_RETURN_IF_ERROR(ReadPlace(row));
      FOOTHOLD_RETURN_IF_ERROR(ReadOutcome(row.run));
      FOOTHOLD_RETURN_IF_ERROR(ReadMeasures(row));
      FOOTHOLD_RETURN_IF_ERROR(take(row));
    }
  }

 private:
  bool has_failures() const {
    return file_.kind == RowKind::kRun || file_.kind == RowKind::kDriver;
  }
  const std::string& Cell(const std::string& column) const {
    return csv_.cells()[columns_.at(column)];
  }
  Error BadCell(std::string_view column, std::string_view cell, std::string_view wanted) const {
    return csv_.Refuse(
        std::format("{} is '{}', which is not {}", column, Abridged(Printable(cell), 40), wanted));
  }

  Status ReadHeadings() {
    FOOTHOLD_ASSIGN_OR_RETURN(const bool any, csv_.Next());
    if (!any || (!csv_.row_ended() && csv_.cells().back() != "failures"))
      return csv_.Refuse("the file ends within its headings; it may be cut short");
    width_ = csv_.cells().size();
    for (size_t i = 0; i < width_; ++i) {
      const std::string name = TextOfCell(csv_.cells()[i]);
      if (!columns_.emplace(name, i).second && !name.empty())
        return csv_.Refuse("two columns are named '" + name + "'");
    }
    std::vector<std::string> needed = {"scenario", "strategy", "seed", "status", "state_hash"};
    for (const Factor& factor : plan_.factors) needed.push_back(factor.name);
    if (has_failures()) needed.insert(needed.end(), {"ticks", "failures"});
    if (file_.kind == RowKind::kTiming) needed.insert(needed.end(), {"cpu_seconds", "machine"});
    for (const std::string& name : needed) {
      if (columns_.contains(name)) continue;
      return csv_.Refuse("there is no column '" + name + "'" +
                         (name == "scenario" ? "; the file must be UTF-8, with commas" : ""));
    }
    return {};
  }

  // Another release has other metrics, and users add columns of their own. Neither is an error.
  Status FindMetrics() {
    if (file_.kind == RowKind::kTiming) return {};
    const auto is_factor = [&](const std::string& name) {
      return std::ranges::find(plan_.factors, name, &Factor::name) != plan_.factors.end();
    };
    std::vector<std::string> absent;
    for (const Metric metric : has_failures() ? AllMetrics() : ShadowMetrics()) {
      const std::string name(metric.info().name);
      if (!columns_.contains(name)) {
        absent.push_back(name);
      } else if (!is_factor(name)) {
        metrics_.emplace_back(metric, columns_.at(name));
      }
    }
    for (const auto& [name, index] : columns_) {
      if (IsResultColumn(name) || is_factor(name)) continue;
      if (const std::string hint = DidYouMean(name, absent); !hint.empty())
        return csv_.Refuse(std::format("the column '{}' is unknown{}", name, hint));
    }
    return {};
  }

  Status CheckRowIsWhole() const {
    if (csv_.cells().size() != width_) {
      return csv_.Refuse(std::format(
          "the row has {} under {}{}", Counted(csv_.cells().size(), "cell"),
          Counted(width_, "heading"), csv_.row_ended() ? "" : "; the file may be cut short"));
    }
    const bool nothing_to_lose =
        has_failures() && columns_.at("failures") == width_ - 1 && Cell("status") == "ok";
    if (csv_.row_ended() || nothing_to_lose) return {};
    return csv_.Refuse("the last line has no end, so it may be cut short; if it is whole, add one");
  }

  Status ReadPlace(StoredRow& row) {
    const auto unplanned = [&](const std::string& what) {
      return csv_.Refuse("the plan in manifest.json does not have " + what);
    };
    std::vector<std::string> key = {TextOfCell(Cell("scenario"))};
    for (const Factor& factor : plan_.factors) key.push_back(TextOfCell(Cell(factor.name)));
    const auto condition = conditions_.find(key);
    if (condition == conditions_.end()) return unplanned("'" + Join(key, "' with '") + "'");

    const std::string name = TextOfCell(Cell("strategy"));
    const std::span<const std::string> names =
        file_.kind == RowKind::kDriver ? std::span(&runs_.driver, 1) : std::span(runs_.strategies);
    const auto strategy = std::ranges::find(names, name);
    if (strategy == names.end()) return unplanned("the strategy '" + name + "'");

    const std::optional<uint64_t> seed = NumberIn<uint64_t>(Cell("seed"));
    if (!seed) return BadCell("seed", Cell("seed"), "a whole number");
    if (!seeds_.contains(*seed)) return unplanned("the seed " + Cell("seed"));

    row.condition = condition->second;
    row.strategy = strategy - names.begin();
    row.seed = seeds_.at(*seed);
    row.run.scenario = key[0];
    row.run.strategy = name;
    row.run.seed = *seed;
    const auto [earlier, fresh] =
        lines_.emplace(std::tuple(row.condition, row.strategy, row.seed), row.line);
    if (fresh) return {};
    return csv_.Refuse(std::format("this run is also on line {}", earlier->second));
  }

  Status ReadOutcome(RunResult& run) const {
    using enum RunStatus;
    run.status = kMissing;
    for (const RunStatus status : {kOk, kExpectationFailed, kFailed, kCrashed, kTimedOut}) {
      if (Cell("status") == StatusName(status)) run.status = status;
    }
    if (run.status == kMissing) return BadCell("status", Cell("status"), "the status of a run");
    const std::optional<uint64_t> hash = NumberIn<uint64_t>(Cell("state_hash"), 16);
    if (!hash || Cell("state_hash").size() != 16) {
      return BadCell("state_hash", Cell("state_hash"),
                     "16 hexadecimal digits; a spreadsheet may have taken it for a number");
    }
    run.state_hash = *hash;
    if (!has_failures()) return {};
    const std::optional<int64_t> ticks = NumberIn<int64_t>(Cell("ticks"));
    if (!ticks || *ticks < 0) return BadCell("ticks", Cell("ticks"), "a count");
    run.ticks = *ticks;
    run.failures = ListOfCell(Cell("failures"));
    return {};
  }

  Result<double> ReadNumber(std::string_view column, const std::string& cell) const {
    const std::optional<double> number = NumberIn<double>(cell);
    if (!number || !std::isfinite(*number)) return BadCell(column, cell, "a number");
    // We never write a capital E. A spreadsheet does, for a count that it shows with a few digits.
    if (cell.find("E+") != std::string::npos)
      return BadCell(column, cell, "exact; a spreadsheet has rounded it");
    return *number;
  }

  Status ReadMeasures(StoredRow& row) const {
    const bool measured = HasMetrics(row.run.status);
    for (const auto& [metric, column] : metrics_) {
      const std::string& cell = csv_.cells()[column];
      if (cell.empty() || !measured) continue;
      FOOTHOLD_ASSIGN_OR_RETURN(const double value, ReadNumber(metric.info().name, cell));
      row.run.metrics.Set(metric, value);
    }
    if (file_.kind != RowKind::kTiming) return {};
    row.machine = TextOfCell(Cell("machine"));
    if (!measured) return {};
    FOOTHOLD_ASSIGN_OR_RETURN(row.cpu_seconds, ReadNumber("cpu_seconds", Cell("cpu_seconds")));
    if (row.cpu_seconds < 0) return BadCell("cpu_seconds", Cell("cpu_seconds"), "a duration");
    return {};
  }

  CsvReader csv_;
  const StudyRuns& plan_;
  RowFile file_;
  const ComparisonRuns& runs_;                             // For what all conditions share.
  std::map<std::vector<std::string>, size_t> conditions_;  // By scenario and levels.
  std::map<uint64_t, size_t> seeds_;
  size_t width_ = 0;
  std::map<std::string, size_t> columns_;
  std::vector<std::pair<Metric, size_t>> metrics_;  // With their columns.
  std::map<std::tuple<size_t, size_t, size_t>, size_t> lines_;
};

}  // namespace

Status ReadRows(std::string_view text, const std::string& path, const StudyRuns& plan, RowFile file,
                const std::function<Status(StoredRow&)>& take) {
  return RowReader(text, path, plan, file).Read(take);
}

}  // namespace foothold::reports
