#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "reports/model/metric_listing.h"
#include "reports/store/csv.h"
#include "reports/store/result_folder.h"
#include "reports/store/rows.h"
#include "runtime/core/spelling.h"

namespace foothold::reports {
namespace {

std::string_view Unpadded(std::string_view cell) { return absl::StripAsciiWhitespace(cell); }

// pandas writes "8.0" once a column of whole numbers has passed through floats.
template <typename Number>
std::optional<Number> WholeNumberIn(std::string_view cell) {
  return NumberIn<Number>(absl::StripSuffix(cell, ".0"));
}

// The index of the name that a cell holds. A name may itself begin or end with a blank, so padding
// is ignored only if no name matches exactly.
std::optional<size_t> FindName(std::span<const std::string> names, std::string_view cell) {
  auto found = std::ranges::find(names, TextOfCell(cell));
  if (found == names.end()) found = std::ranges::find(names, TextOfCell(Unpadded(cell)));
  return found == names.end() ? std::nullopt : std::optional<size_t>(found - names.begin());
}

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
    FOOTHOLD_RETURN_IF_ERROR(CheckNeededColumns());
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

  Result<std::vector<AddedColumn>> ReadAddedColumns() {
    std::vector<AddedColumn> added;
    FOOTHOLD_RETURN_IF_ERROR(Read([&](const StoredRow& row) {
      added.resize(added_.size());
      for (size_t i = 0; i < added_.size(); ++i) {
        const std::string& cell = csv_.cells()[added_[i]];
        if (!cell.empty()) added[i].cells[{row.condition, row.strategy, row.seed}] = cell;
      }
      return Status();
    }));
    added.resize(added_.size());
    for (size_t i = 0; i < added_.size(); ++i) added[i].heading = headings_[added_[i]];
    // A spreadsheet leaves such columns at the end of each row.
    std::erase_if(added, [](const AddedColumn& column) {
      return column.heading.empty() && column.cells.empty();
    });
    return added;
  }

 private:
  bool has_failures() const {
    return file_.kind == RowKind::kRun || file_.kind == RowKind::kDriver;
  }
  std::string_view PaddedCell(const std::string& column) const {
    return csv_.cells()[columns_.at(column)];
  }
  std::string_view Cell(const std::string& column) const { return Unpadded(PaddedCell(column)); }
  // Blanks around free text are part of it, unless the row is padded.
  std::string_view TextCell(const std::string& column) const {
    const bool padded = Cell("status") != PaddedCell("status") || Cell(column).empty();
    return padded ? Cell(column) : PaddedCell(column);
  }
  Error BadCell(std::string_view column, std::string_view cell, std::string_view wanted) const {
    return csv_.Refuse(
        std::format("{} is '{}', which is not {}", column, Abridged(Printable(cell), 40), wanted));
  }

  bool IsFactor(const std::string& name) const {
    return std::ranges::find(plan_.factors, name, &Factor::name) != plan_.factors.end();
  }

  bool PredatesScore() const {
    return has_failures() && !runs_.work_price &&
           std::ranges::none_of(headings_, [](const std::string& heading) {
             return absl::EqualsIgnoreCase(Unpadded(heading), "safe_progress");
           });
  }

  Status ReadHeadings() {
    FOOTHOLD_ASSIGN_OR_RETURN(const bool any, csv_.Next());
    if (!any || (!csv_.row_ended() && csv_.cells().back() != "failures"))
      return csv_.Refuse("the file ends within its headings; it may be cut short");
    headings_ = csv_.cells();
    std::vector<std::string> ours = HeadingsOf(plan_, file_);
    if (PredatesScore()) {
      std::erase_if(
          ours, [&](const std::string& name) { return IsScoreHeading(name) && !IsFactor(name); });
    }
    for (size_t i = 0; i < headings_.size(); ++i) {
      const std::optional<size_t> known = FindName(ours, headings_[i]);
      if (!known) {
        added_.push_back(i);
      } else if (!columns_.emplace(ours[*known], i).second) {
        return csv_.Refuse("two columns are named '" + ours[*known] + "'");
      }
    }
    // "Seed" stands for "seed" only if that is absent. Beside it, it is a column of the user's.
    for (const std::string& name : ours) {
      const auto alike = std::ranges::find_if(added_, [&](size_t i) {
        return absl::EqualsIgnoreCase(TextOfCell(Unpadded(headings_[i])), name);
      });
      if (alike != added_.end() && columns_.emplace(name, *alike).second) added_.erase(alike);
    }
    return {};
  }

  Status CheckNeededColumns() const {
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
    std::vector<std::string> absent;
    for (const Metric metric : has_failures() ? AllMetrics() : ShadowMetrics()) {
      const std::string name(metric.info().name);
      if (!columns_.contains(name)) {
        if (!IsScoreHeading(name) || !PredatesScore()) absent.push_back(name);
      } else if (!IsFactor(name)) {
        metrics_.emplace_back(metric, columns_.at(name));
      }
    }
    for (const size_t index : added_) {
      const std::string name = TextOfCell(Unpadded(headings_[index]));
      if (IsResultColumn(name)) continue;
      if (const std::string hint = DidYouMean(name, absent); !hint.empty())
        return csv_.Refuse(std::format("the column '{}' is unknown{}", name, hint));
    }
    return {};
  }

  Status CheckRowIsWhole() const {
    if (csv_.cells().size() != headings_.size()) {
      return csv_.Refuse(std::format("the row has {} under {}{}",
                                     Counted(csv_.cells().size(), "cell"),
                                     Counted(headings_.size(), "heading"),
                                     csv_.row_ended() ? "" : "; the file may be cut short"));
    }
    const bool nothing_to_lose =
        has_failures() && columns_.at("failures") == headings_.size() - 1 && Cell("status") == "ok";
    if (csv_.row_ended() || nothing_to_lose) return {};
    return csv_.Refuse(
        "the last line has no newline, so the file may be cut short; if it is complete, add a "
        "newline");
  }

  std::vector<std::string> ConditionKey(bool with_padding) const {
    const auto text = [&](const std::string& column) {
      return TextOfCell(with_padding ? PaddedCell(column) : Cell(column));
    };
    std::vector<std::string> key = {text("scenario")};
    for (const Factor& factor : plan_.factors) key.push_back(text(factor.name));
    return key;
  }

  Status ReadPlace(StoredRow& row) {
    const auto unplanned = [&](const std::string& what) {
      return csv_.Refuse("the plan in manifest.json does not have " + what);
    };
    std::vector<std::string> key = ConditionKey(/*with_padding=*/true);
    if (!conditions_.contains(key)) key = ConditionKey(/*with_padding=*/false);
    const auto condition = conditions_.find(key);
    if (condition == conditions_.end()) return unplanned("'" + Join(key, "' with '") + "'");

    const std::span<const std::string> names =
        file_.kind == RowKind::kDriver ? std::span(&runs_.driver, 1) : std::span(runs_.strategies);
    const std::optional<size_t> strategy = FindName(names, PaddedCell("strategy"));
    if (!strategy) return unplanned("the strategy '" + TextOfCell(Cell("strategy")) + "'");

    const std::optional<uint64_t> seed = WholeNumberIn<uint64_t>(Cell("seed"));
    if (!seed) return BadCell("seed", Cell("seed"), "a whole number");
    if (!seeds_.contains(*seed)) return unplanned(std::format("the seed {}", Cell("seed")));

    row.condition = condition->second;
    row.strategy = *strategy;
    row.seed = seeds_.at(*seed);
    row.run.scenario = key[0];
    row.run.strategy = names[*strategy];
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
    const std::optional<int64_t> ticks = WholeNumberIn<int64_t>(Cell("ticks"));
    if (!ticks || *ticks < 0) return BadCell("ticks", Cell("ticks"), "a count");
    run.ticks = *ticks;
    run.failures = ListOfCell(TextCell("failures"));
    return {};
  }

  Result<double> ReadNumber(std::string_view column, std::string_view cell) const {
    const std::optional<double> number = NumberIn<double>(cell);
    if (!number || !std::isfinite(*number)) return BadCell(column, cell, "a number");
    // We never write a capital E. A spreadsheet does, for a count that it shows with a few digits.
    if (cell.find("E+") != std::string::npos)
      return BadCell(column, cell, "exact; a spreadsheet has rounded it");
    return *number;
  }

  Result<double> ReadDuration(const std::string& column) const {
    FOOTHOLD_ASSIGN_OR_RETURN(const double seconds, ReadNumber(column, Cell(column)));
    if (seconds < 0) return BadCell(column, Cell(column), "a duration");
    return seconds;
  }

  Status ReadMeasures(StoredRow& row) const {
    const bool measured = HasMetrics(row.run.status);
    for (const auto& [metric, column] : metrics_) {
      const std::string_view cell = Unpadded(csv_.cells()[column]);
      if (cell.empty() || !measured) continue;
      FOOTHOLD_ASSIGN_OR_RETURN(const double value, ReadNumber(metric.info().name, cell));
      row.run.metrics.Set(metric, value);
    }
    if (file_.kind != RowKind::kTiming) return {};
    row.machine = TextOfCell(TextCell("machine"));
    if (!measured) return {};
    FOOTHOLD_ASSIGN_OR_RETURN(row.cpu_seconds, ReadDuration("cpu_seconds"));
    if (!columns_.contains(kStrategyCpuColumn) || Cell(kStrategyCpuColumn).empty()) return {};
    FOOTHOLD_ASSIGN_OR_RETURN(row.strategy_cpu_seconds, ReadDuration(kStrategyCpuColumn));
    return {};
  }

  CsvReader csv_;
  const StudyRuns& plan_;
  RowFile file_;
  const ComparisonRuns& runs_;                             // For what all conditions share.
  std::map<std::vector<std::string>, size_t> conditions_;  // By scenario and levels.
  std::map<uint64_t, size_t> seeds_;
  std::vector<std::string> headings_;      // As the file has them.
  std::map<std::string, size_t> columns_;  // Those that this release writes, by their names.
  std::vector<size_t> added_;              // The other columns.
  std::vector<std::pair<Metric, size_t>> metrics_;  // With their columns.
  std::map<RowKey, size_t> lines_;
};

}  // namespace

Status ReadRows(std::string_view text, const std::string& path, const StudyRuns& plan, RowFile file,
                const std::function<Status(StoredRow&)>& take) {
  return RowReader(text, path, plan, file).Read(take);
}

Result<std::vector<AddedColumn>> ReadAddedColumns(std::string_view text, const std::string& path,
                                                  const StudyRuns& plan, RowFile file) {
  return RowReader(text, path, plan, file).ReadAddedColumns();
}

}  // namespace foothold::reports
