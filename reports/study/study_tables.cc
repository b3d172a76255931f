#include "reports/study/study_tables.h"

#include <absl/strings/strip.h>

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <set>

#include "reports/format/text.h"
#include "reports/model/metric_listing.h"
#include "reports/model/work_weights.h"
#include "reports/study/prose.h"

namespace foothold::reports {
namespace {

constexpr size_t kMostRows = 60;
constexpr size_t kMostColumns = 24;
constexpr size_t kMostCases = 8;

std::string CutNote(size_t shown, size_t all, std::string_view what) {
  return shown == all ? "" : std::format(" Only {} of {} {} are shown.", shown, all, what);
}

// With its interval, unless that is a single point.
template <typename Format>
Table::Cell EstimateCell(const Estimate& estimate, const Format& format) {
  const std::optional<Interval>& interval = estimate.interval;
  if (!interval || interval->low == interval->high) return {format(estimate.mean)};
  return {format(estimate.mean),
          std::format("[{}, {}]", format(interval->low), format(interval->high))};
}

Table::Cell MeanCell(const StudyAnalysis& analysis, const Slice& slice, size_t strategy,
                     Metric metric) {
  return EstimateCell(slice.Mean(strategy, metric), [&](std::optional<double> value) {
    return analysis.Display(metric).MeanText(value);
  });
}

Table::Cell DifferenceCell(const MetricDisplay& display, const Difference& difference) {
  const Estimate shown = display.Difference(difference.estimate);
  return {SignedNumber(shown.mean), IntervalText(shown.interval)};
}

constexpr std::string_view kMarksNote = "(b) is clearly better, and (w) clearly worse.";

Table::Cell Marked(Table::Cell cell, Metric metric, const Difference& difference) {
  if (difference.clear()) cell.text += IsGain(metric, difference.estimate.mean) ? " (b)" : " (w)";
  return cell;
}

std::string PText(double p) { return p < 0.001 ? "<0.001" : std::format("{:.3f}", p); }

// Adds the footnote of the verdicts, if one of them needs it.
Table WithFootnote(Table table) {
  if (std::ranges::any_of(table.rows, [](const Table::Row& row) {
        return std::ranges::count(row.cells, kStarredVerdict, &Table::Cell::text) > 0;
      }))
    table.caption += std::format(" {}", kStarNote);
  return table;
}

// A row for each contender, to which columns are added.
class ContenderTable {
 public:
  explicit ContenderTable(const StudyAnalysis& analysis)
      : analysis_(analysis), table_{.columns = {{.heading = "contender", .overflows = true}}} {
    for (const size_t strategy : analysis.Best(kMostRows)) {
      std::vector<std::string> remarks = RemarksBesideName(analysis, strategy);
      if (analysis.is_sweep() && strategy == analysis.reference) remarks.emplace_back("baseline");
      table_.rows.push_back({{{analysis.Name(strategy), Join(remarks, ", ")}},
                             strategy,
                             analysis.ranking[analysis.PlaceOf(strategy)].rank == 1});
    }
  }

  // `cell_of` takes a strategy.
  template <typename CellOf>
  void Add(TextTable::Column column, const CellOf& cell_of) {
    table_.columns.push_back(std::move(column));
    for (Table::Row& row : table_.rows) row.cells.push_back(cell_of(*row.style));
  }

  // Leaves out the metrics that no contender has. If all are of detection, the caption must say so.
  void AddMeans(const Slice& slice, std::span<const Metric> metrics, Intervals intervals) {
    const bool all_shadow = metrics.size() > 1 && std::ranges::all_of(metrics, IsDetectionMetric);
    for (const Metric metric : metrics) {
      if (!HasMeans(slice, metric)) continue;
      const MetricDisplay display = analysis_.Display(metric);
      Add({all_shadow ? display.Title() : display.TitleWithMode(), Align::kRight}, [&](size_t s) {
        const Table::Cell cell = MeanCell(analysis_, slice, s, metric);
        return intervals == Intervals::kShown ? cell : Table::Cell{cell.text};
      });
    }
    gaps_ += GapsInMeans(analysis_, slice, metrics);
  }

  // A column that is blank for the reference. `cell_of` takes a Difference.
  template <typename CellOf>
  void AddLeads(const Slice& slice, Metric metric, TextTable::Column column,
                const CellOf& cell_of) {
    Add(std::move(column), [&](size_t s) {
      return s == analysis_.reference ? Table::Cell{} : cell_of(slice.Lead(s, metric));
    });
  }

  Table Finish(const std::string& caption) {
    table_.caption =
        caption + gaps_ + CutNote(table_.rows.size(), analysis_.order.size(), "contenders");
    return WithFootnote(table_);
  }

 private:
  const StudyAnalysis& analysis_;
  Table table_;
  std::string gaps_;
};

// "means over 4 conditions and 10 seeds, with 95% intervals".
std::string MeansOver(const StudyAnalysis& analysis, const Slice& slice, Intervals intervals) {
  return std::format("means over {}{}{}",
                     analysis.is_sweep() ? Counted(slice.settings, "condition") + " and " : "",
                     Counted(analysis.seeds(), "seed"),
                     intervals == Intervals::kShown ? ", with 95% intervals" : "");
}

std::string ModeOfRuns(Metric metric) {
  return IsDetectionMetric(metric) ? "shadow runs" : "closed-loop runs";
}

// The primary metric, the parts of the score, and how the agents fared.
std::vector<Metric> RankingColumns(const StudyAnalysis& analysis) {
  constexpr size_t kMostMetrics = 7;  // That fit a terminal.
  constexpr auto kUsual = std::to_array<Metric>(
      {"score", "efficiency", "work", "arrival_rate", "collisions", "struck", "trips"});
  std::vector<Metric> metrics = {analysis.primary};
  for (const Metric metric : kUsual) {
    if (metric == Metric("struck") && IsZeroForAll(analysis.overall, metric)) continue;
    if (metric != analysis.primary && HasMeans(analysis.overall, metric)) metrics.push_back(metric);
  }
  // Any other primary metric may have a long heading.
  const size_t most = analysis.primary == Metric("score") ? kMostMetrics : kMostMetrics - 2;
  if (metrics.size() > most) {
    std::erase_if(metrics, [&](Metric metric) {
      return metric != analysis.primary &&
             (metric == Metric("efficiency") || metric == Metric("trips"));
    });
  }
  return metrics;
}

// Contenders that differ only in work have scores that four decimals cannot tell apart.
void WidenScores(const StudyAnalysis& analysis, size_t column, Table& table) {
  constexpr int kMostDecimals = 6;
  int decimals = 4;
  const auto text = [&](size_t strategy) {
    const std::optional<double> mean = analysis.overall.Mean(strategy, "score").mean;
    return mean ? std::format("{:.{}f}", *mean, decimals) : "-";
  };
  for (size_t place = 1; place < table.rows.size(); ++place) {
    while (decimals < kMostDecimals && analysis.GapAbove(place) == Gap::kClear &&
           text(analysis.order[place]) == text(analysis.order[place - 1]))
      ++decimals;
  }
  for (Table::Row& row : table.rows) row.cells[column].text = text(*row.style);
}

std::string GapText(Gap gap) {
  constexpr auto kTexts =
      std::to_array<std::string_view>({"", "tie", "clear", "unclear", "failures", "no value"});
  return std::string(kTexts[static_cast<size_t>(gap)]);
}

// A column for each of the best contenders, after one with this heading.
std::vector<TextTable::Column> ContenderColumns(const StudyAnalysis& analysis,
                                                const std::string& heading) {
  std::vector<TextTable::Column> columns = {{heading}};
  for (const size_t strategy : analysis.Best(kMostColumns))
    columns.push_back({LabelWithRemarks(analysis, strategy), Align::kRight});
  return columns;
}

}  // namespace

Table FailureCounts(const StudyAnalysis& analysis) {
  std::map<std::string, std::map<RunStatus, int>> counts;
  std::set<RunStatus> statuses;
  for (const Failure& failure : analysis.failures) {
    ++counts[Failure{failure.strategy, failure.shadow}.RunName()][failure.status];
    statuses.insert(failure.status);
  }
  Table table{.columns = {{"runs of"}}};
  for (const RunStatus status : statuses)
    table.columns.push_back({std::string(StatusName(status)), Align::kRight});
  for (auto& [name, by_status] : counts) {
    if (table.rows.size() == kMostRows) break;
    Table::Row& row = table.rows.emplace_back(Table::Row{{{name}}});
    for (const RunStatus status : statuses)
      row.cells.push_back({std::to_string(by_status[status])});
  }
  table.caption = std::format("{} of {} runs did not end well.", analysis.failures.size(),
                              analysis.planned_runs) +
                  (statuses.contains(RunStatus::kExpectationFailed)
                       ? " One that only failed an expectation still counts."
                       : "") +
                  CutNote(table.rows.size(), counts.size(), "contenders");
  return table;
}

Table RankingTable(const StudyAnalysis& analysis, Intervals intervals) {
  ContenderTable builder(analysis);
  builder.Add({"rank", Align::kRight}, [&](size_t s) {
    return Table::Cell{std::to_string(analysis.ranking[analysis.PlaceOf(s)].rank)};
  });
  builder.AddMeans(analysis.overall, RankingColumns(analysis), intervals);
  const bool has_rivals = analysis.order.size() > 1;
  if (has_rivals) {
    builder.Add({"gap"}, [&](size_t s) {
      return Table::Cell{GapText(analysis.GapAbove(analysis.PlaceOf(s)))};
    });
  }
  Table table = builder.Finish(std::format(
      "Closed-loop runs{}: {}, ranked by {}.{}",
      IsDetectionMetric(analysis.primary) ? ", and shadow runs where marked" : "",
      MeansOver(analysis, analysis.overall, intervals), analysis.Display(analysis.primary).Label(),
      has_rivals ? " The gap is to the row above. An unclear gap could be chance, and a clear one "
                   "can be small."
                 : ""));
  if (analysis.primary == Metric("score") && HasMeans(analysis.overall, "score"))
    WidenScores(analysis, /*column=*/2, table);
  return table;
}

Table DifferenceTable(const StudyAnalysis& analysis, Metric metric) {
  const MetricDisplay display = analysis.Display(metric);
  const Slice& slice = analysis.overall;
  ContenderTable builder(analysis);
  builder.AddLeads(
      slice, metric, {display.DifferenceTitle(), Align::kRight},
      [&](const Difference& d) { return Table::Cell{DifferenceCell(display, d).text}; });
  builder.AddLeads(slice, metric, {"95% interval", Align::kRight}, [&](const Difference& d) {
    return Table::Cell{DifferenceCell(display, d).detail};
  });
  builder.AddLeads(slice, metric, {"Holm's p", Align::kRight},
                   [&](const Difference& d) { return Table::Cell{PText(d.holm_p)}; });
  builder.AddLeads(slice, metric, {"verdict"},
                   [&](const Difference& d) { return Table::Cell{VerdictOn(metric, d)}; });
  Table table = builder.Finish(std::format("Each contender minus {}, paired by seed, in {}.{}",
                                           analysis.Quoted(analysis.reference), ModeOfRuns(metric),
                                           GapsInPairs(analysis, metric)));
  std::erase_if(table.rows, [&](const Table::Row& row) { return row.style == analysis.reference; });
  return table;
}

Table WorkTable(const StudyAnalysis& analysis) {
  constexpr auto kMain = std::to_array<Metric>(
      {"work", "checks", "revalidations", "searches", "needless_searches", "expansions"});
  ContenderTable builder(analysis);
  builder.AddMeans(analysis.overall, kMain, Intervals::kLeftOut);
  return builder.Finish(std::format("Work in closed-loop runs: {}.",
                                    MeansOver(analysis, analysis.overall, Intervals::kLeftOut)));
}

Table WorkCounts(const StudyAnalysis& analysis) {
  Table table{.columns = ContenderColumns(analysis, "operation")};
  const std::vector<size_t> strategies = analysis.Best(kMostColumns);
  const auto add = [&](Metric metric, Table::Cell name) {
    Table::Row& row = table.rows.emplace_back(Table::Row{{std::move(name)}});
    for (const size_t strategy : strategies)
      row.cells.push_back({MeanCell(analysis, analysis.overall, strategy, metric).text});
  };
  for (const WorkWeight& weight : kWorkWeights) {
    if (std::ranges::none_of(MeansOf(analysis.overall, weight.metric),
                             [](const Estimate& count) { return count.mean > 0.0; }))
      continue;
    const std::string label = analysis.Display(weight.metric).Label();
    add(weight.metric,
        {std::format("{} ({} ns)", "charged " + std::string(absl::StripPrefix(label, "work ")),
                     weight.nanoseconds)});
  }
  add("work", {analysis.Display("work").Title()});
  table.caption = std::format(
      "The operations that make up work in closed-loop runs, each with its weight: {}. Those that "
      "no contender made are left out.{}",
      MeansOver(analysis, analysis.overall, Intervals::kLeftOut),
      CutNote(strategies.size(), analysis.order.size(), "contenders"));
  return table;
}

Table TimeTable(const StudyAnalysis& analysis) {
  ContenderTable builder(analysis);
  builder.Add({"whole run (CPU s)", Align::kRight},
              [&](size_t s) { return EstimateCell(analysis.cpu_seconds[s], ShortNumber); });
  if (!analysis.strategy_cpu_seconds.empty()) {
    builder.Add({"strategy's own (CPU s)", Align::kRight}, [&](size_t s) {
      return EstimateCell(analysis.strategy_cpu_seconds[s], ShortNumber);
    });
  }
  return builder.Finish(
      "Measured time of a closed-loop run without the oracle. Unlike work, it depends on the "
      "machine and does not repeat.");
}

Table DetectionTable(const StudyAnalysis& analysis, Intervals intervals) {
  constexpr auto kDetection = std::to_array<Metric>(
      {"invalidations", "detected", "missed", "false_alarms", "mean_delay_ticks"});
  ContenderTable builder(analysis);
  builder.AddMeans(analysis.overall, kDetection, intervals);
  return builder.Finish(std::format("Detection in shadow runs driven by {}: {}.",
                                    QuotedName(analysis.first_runs().driver),
                                    MeansOver(analysis, analysis.overall, intervals)));
}

Table FamilyMeans(const StudyAnalysis& analysis, const Slice& family) {
  const Metric primary = analysis.primary;
  const MetricDisplay display = analysis.Display(primary);
  ContenderTable builder(analysis);
  builder.AddMeans(family, std::array{primary}, Intervals::kShown);
  builder.AddLeads(family, primary, {"difference", Align::kRight},
                   [&](const Difference& d) { return DifferenceCell(display, d); });
  builder.AddLeads(family, primary, {"verdict"},
                   [&](const Difference& d) { return Table::Cell{VerdictOn(primary, d)}; });
  std::vector<Metric> others = RankingColumns(analysis);
  std::erase_if(others, [&](Metric m) { return m == primary || family.Find(m) == nullptr; });
  builder.AddMeans(family, others, Intervals::kShown);
  return builder.Finish(std::format("Family {}: {}. The difference is in {}, from {}.",
                                    family.label, MeansOver(analysis, family, Intervals::kShown),
                                    display.DifferenceTitle(),
                                    analysis.Quoted(analysis.reference)));
}

Table LevelDifferences(const StudyAnalysis& analysis, const Curve& curve) {
  constexpr size_t kMostLevels = 9;
  const MetricDisplay display = analysis.Display(analysis.primary);
  const std::vector<size_t> points = EvenlySpread(curve.slices.size(), kMostLevels);
  ContenderTable builder(analysis);
  for (const size_t point : std::span(points).subspan(1)) {
    const std::string heading = curve.slices[point].label + " minus " + curve.slices[0].label;
    builder.Add({heading, Align::kRight}, [&](size_t s) {
      const Difference& difference =
          std::ranges::find_if(curve.level_differences, [&](const LevelDifference& d) {
            return d.metric == analysis.primary && d.strategy == s && d.from == 0 && d.to == point;
          })->paired.difference;
      return Marked(DifferenceCell(display, difference), analysis.primary, difference);
    });
  }
  return builder.Finish(std::format(
      "Differences in {} between levels of {}, paired by seed, with 95% intervals. {}{}",
      display.DifferenceTitle(), FactorTitle(analysis.FactorOf(curve)), kMarksNote,
      CutNote(points.size(), curve.slices.size(), "levels")));
}

Table PrimaryBySlice(const StudyAnalysis& analysis, const std::string& heading,
                     std::span<const Slice> slices) {
  const Metric primary = analysis.primary;
  Table table{.columns = ContenderColumns(analysis, heading)};
  const std::vector<size_t> strategies = analysis.Best(kMostColumns);
  for (const size_t index : EvenlySpread(slices.size(), kMostRows)) {
    const Slice& slice = slices[index];
    const size_t planned = analysis.PlannedRunsIn(slice);
    Table::Row& row = table.rows.emplace_back(Table::Row{{{slice.label}}});
    for (const size_t strategy : strategies) {
      Table::Cell& cell = row.cells.emplace_back(Marked(
          MeanCell(analysis, slice, strategy, primary), primary, slice.Lead(strategy, primary)));
      if (const size_t used = slice.Find(primary)->means[strategy].coverage.values; used < planned)
        cell.detail +=
            std::format("{}{} of {} runs", cell.detail.empty() ? "" : ", ", used, planned);
    }
  }
  table.caption = std::format("Mean {} by {}, with 95% intervals. Against {}, {}",
                              analysis.Display(primary).TitleWithMode(), heading,
                              analysis.Quoted(analysis.reference), kMarksNote) +
                  CutNote(table.rows.size(), slices.size(), "rows") +
                  CutNote(strategies.size(), analysis.order.size(), "contenders");
  return table;
}

Table MetricMeans(const StudyAnalysis& analysis, std::span<const Metric> metrics) {
  Table table{.columns = ContenderColumns(analysis, "metric")};
  for (const Metric metric : metrics) {
    std::string meaning = std::format("{}: {}", metric.info().name, metric.info().meaning);
    std::erase(meaning, '`');
    Table::Row& row =
        table.rows.emplace_back(Table::Row{{{analysis.Display(metric).Title(), meaning}}});
    for (const size_t strategy : analysis.Best(kMostColumns))
      row.cells.push_back(MeanCell(analysis, analysis.overall, strategy, metric));
  }
  return table;
}

Table OtherWinners(const StudyAnalysis& analysis) {
  constexpr size_t kMostCombinations = 20;
  const MetricDisplay display = analysis.Display(analysis.primary);
  std::vector<const LocalWinner*> winners;
  for (const LocalWinner& winner : analysis.local_winners) {
    if (winner.strategy != analysis.leader()) winners.push_back(&winner);
  }
  std::ranges::stable_sort(winners, {}, [](const LocalWinner* winner) {
    return std::pair(!winner->lead.difference.clear(), winner->factors);
  });
  Table table{.columns = {{"combination"},
                          {"ranks first"},
                          {display.DifferenceTitle(), Align::kRight},
                          {"verdict"}}};
  for (const LocalWinner* winner :
       std::span(winners).first(std::min(winners.size(), kMostCombinations))) {
    table.rows.push_back({{{winner->combination},
                           {LabelWithRemarks(analysis, winner->strategy)},
                           DifferenceCell(display, winner->lead.difference),
                           {VerdictOn(analysis.primary, winner->lead.difference)}}});
  }
  table.caption =
      std::format("Where {0} does not rank first: the winner minus {0}, with 95% intervals.{1}",
                  analysis.Quoted(analysis.leader()),
                  CutNote(table.rows.size(), winners.size(), "combinations"));
  return WithFootnote(table);
}

Table TunedLevels(const StudyAnalysis& analysis) {
  const StudyRuns& study = *analysis.study;
  ContenderTable builder(analysis);
  for (size_t i = 0; i < study.factors.size(); ++i) {
    const Factor& factor = study.factors[i];
    if (factor.tuned)
      builder.Add({FactorTitle(factor)}, [&](size_t s) {
        return Table::Cell{factor.levels[analysis.tuning.chosen[s][i]]};
      });
  }
  builder.Add({"why"}, [&](size_t s) { return Table::Cell{analysis.tuning.reasons[s]}; });
  return builder.Finish(std::format(
      "Chosen for each contender on {}, which count for nothing else. All other results "
      "are at these levels, but for a tuned factor's own curves.",
      Counted(study.conditions.front().tuning.seeds.size(), "tuning seed")));
}

Table EvidenceFor(const Diagnosis& diagnosis) {
  Table table{.columns = {{"case"},
                          {"quantity"},
                          {"it has", Align::kRight},
                          {"the other", Align::kRight},
                          {"difference", Align::kRight},
                          {"Holm's p", Align::kRight}}};
  const size_t shown = std::min(diagnosis.cases.size(), kMostCases);
  for (const DiagnosedCase& found : std::span(diagnosis.cases).first(shown)) {
    for (const Measurement& evidence : found.evidence) {
      const bool first = &evidence == &found.evidence.front();
      table.rows.push_back(
          {{first ? Table::Cell{found.subject_in_words, "against " + found.reference_in_words}
                  : Table::Cell{},
            {std::string(evidence.quantity)},
            {ShortNumber(evidence.subject)},
            {ShortNumber(evidence.reference)},
            {SignedNumber(evidence.difference.mean), IntervalText(evidence.difference.interval)},
            {evidence.tested ? PText(found.holm_p) : "not tested"}},
           first ? std::optional(found.strategy) : std::nullopt});
    }
  }
  table.caption =
      std::format(
          "{}: means of closed-loop runs, and of shadow runs where marked, with 95% intervals.",
          diagnosis.symptom) +
      CutNote(shown, diagnosis.cases.size(), "cases");
  return table;
}

}  // namespace foothold::reports
