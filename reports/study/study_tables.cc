#include "reports/study/study_tables.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "reports/metric_listing.h"
#include "reports/run_output.h"
#include "reports/study/prose.h"
#include "reports/text.h"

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

Table::Cell MeanCell(const Slice& slice, size_t strategy, Metric metric) {
  return EstimateCell(slice.Mean(strategy, metric),
                      [&](std::optional<double> value) { return MetricText(metric, value); });
}

// A row for each strategy, to which columns are added.
class StrategyTable {
 public:
  explicit StrategyTable(const StudyAnalysis& analysis)
      : analysis_(analysis),
        strategies_(analysis.Best(kMostRows)),
        table_{.columns = {{"strategy"}}} {
    for (const size_t strategy : strategies_) {
      const bool baseline = !analysis.comparison && strategy == analysis.reference;
      table_.rows.push_back(
          {{{analysis.Name(strategy), baseline ? "baseline" : ""}}, strategy, baseline});
    }
  }

  template <typename CellOf>
  void Add(TextTable::Column column, const CellOf& cell_of) {
    table_.columns.push_back(std::move(column));
    for (size_t i = 0; i < strategies_.size(); ++i)
      table_.rows[i].cells.push_back(cell_of(strategies_[i]));
  }

  void AddMeans(const Slice& slice, std::span<const Metric> metrics) {
    for (const Metric metric : metrics)
      Add({MetricLabel(metric), Align::kRight},
          [&](size_t s) { return MeanCell(slice, s, metric); });
    gaps_ += GapsInMeans(analysis_, slice, metrics);
  }

  // A column that is blank for the reference.
  template <typename CellOf>
  void AddLeads(const Slice& slice, TextTable::Column column, const CellOf& cell_of) {
    Add(std::move(column), [&](size_t s) {
      return s == analysis_.reference ? Table::Cell{} : cell_of(slice.Lead(s, analysis_.primary));
    });
  }

  Table Finish(const std::string& caption) {
    table_.caption =
        caption + gaps_ + CutNote(strategies_.size(), analysis_.order.size(), "strategies");
    return table_;
  }

 private:
  const StudyAnalysis& analysis_;
  std::vector<size_t> strategies_;
  Table table_;
  std::string gaps_;
};

std::string MeansCaption(const StudyAnalysis& analysis, const Slice& slice) {
  return std::format("Means per run over {}{}, with 95% intervals.",
                     analysis.comparison ? "" : Counted(slice.settings, "condition") + " and ",
                     Counted(analysis.seeds(), "seed"));
}

// The arrival rate and the primary metric, which MainMetrics puts first. They may be the same.
size_t CountLeadingMetrics(Metric primary) { return primary == Metric("arrival_rate") ? 1 : 2; }

void AddRanks(const Comparison& comparison, Table& table) {
  table.columns.insert(table.columns.begin() + 1, {"rank", Align::kRight});
  for (Table::Row& row : table.rows) {
    const Place& place = *std::ranges::find(comparison.ranking, *row.style, &Place::strategy);
    std::vector<std::string> setbacks;
    setbacks.reserve(place.setbacks.size());
    for (const Setback& setback : place.setbacks)
      setbacks.push_back(std::format("{} on {}",
                                     QuotedName(comparison.runs.strategies[setback.rival]),
                                     SetbackLabel(setback)));
    if (!setbacks.empty()) row.cells[0].detail = "behind " + Join(setbacks, ", and ");
    row.cells.insert(row.cells.begin() + 1, Table::Cell{std::to_string(place.rank)});
    row.shaded = place.rank == 1;
  }
}

std::string PText(double p) { return p < 0.001 ? "<0.001" : std::format("{:.3f}", p); }

// A column for each of the best strategies, after one with this heading.
std::vector<TextTable::Column> StrategyColumns(const StudyAnalysis& analysis,
                                               const std::string& heading) {
  std::vector<TextTable::Column> columns = {{heading}};
  for (const size_t strategy : analysis.Best(kMostColumns))
    columns.push_back({analysis.Name(strategy), Align::kRight});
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
                  CutNote(table.rows.size(), counts.size(), "strategies");
  return table;
}

Table OutcomeMeans(const StudyAnalysis& analysis) {
  std::vector<Metric> metrics = MainMetrics(analysis.primary);
  std::erase_if(metrics,
                [&](Metric metric) { return metric != analysis.primary && IsWorkColumn(metric); });
  StrategyTable builder(analysis);
  builder.AddMeans(analysis.overall, metrics);
  if (!analysis.comparison) return builder.Finish(MeansCaption(analysis, analysis.overall));
  Table table =
      builder.Finish(Method(*analysis.comparison) +
                     " Strategies that share a rank show no clear difference. Intervals are 95%.");
  AddRanks(*analysis.comparison, table);
  return table;
}

Table WorkMeans(const StudyAnalysis& analysis) {
  StrategyTable builder(analysis);
  builder.AddMeans(analysis.overall, kWorkColumns);
  return builder.Finish(MeansCaption(analysis, analysis.overall) +
                        " The counts are of different things, and do not add up.");
}

Table TimeMeans(const StudyAnalysis& analysis) {
  StrategyTable builder(analysis);
  builder.Add({"CPU s", Align::kRight},
              [&](size_t s) { return EstimateCell(analysis.cpu_seconds[s], ShortNumber); });
  return builder.Finish(
      "CPU seconds per run without the oracle. Unlike the counts, they depend on the machine and "
      "do not repeat.");
}

Table FamilyMeans(const StudyAnalysis& analysis, const Slice& family) {
  const Metric primary = analysis.primary;
  const std::span<const Metric> metrics = analysis.detailed;
  const size_t first = CountLeadingMetrics(primary);
  StrategyTable builder(analysis);
  builder.AddMeans(family, metrics.first(first));
  builder.AddLeads(family, {"difference", Align::kRight}, [&](const Difference& lead) {
    return Table::Cell{DifferenceText(primary, lead.estimate.mean),
                       DifferenceIntervalText(primary, lead.estimate)};
  });
  builder.AddLeads(family, {"verdict"}, [&](const Difference& lead) {
    return Table::Cell{VerdictOn(primary, lead).text};
  });
  std::vector<Metric> others(metrics.begin() + static_cast<ptrdiff_t>(first), metrics.end());
  std::erase_if(others, IsWorkColumn);
  builder.AddMeans(family, others);
  return builder.Finish(std::format("Family {}. {} The difference is in {}, from {}.", family.label,
                                    MeansCaption(analysis, family), MetricLabel(primary),
                                    analysis.Quoted(analysis.reference)));
}

Table PrimaryResults(const StudyAnalysis& analysis) {
  const Metric primary = analysis.primary;
  const Slice& slice = analysis.overall;
  StrategyTable builder(analysis);
  builder.AddMeans(slice, std::span(analysis.tested).first(CountLeadingMetrics(primary)));
  builder.AddLeads(slice, {"difference", Align::kRight}, [&](const Difference& lead) {
    return Table::Cell{DifferenceText(primary, lead.estimate.mean)};
  });
  builder.AddLeads(slice, {"95% interval"}, [&](const Difference& lead) {
    return Table::Cell{DifferenceIntervalText(primary, lead.estimate)};
  });
  builder.Add({"verdict"}, [&](size_t s) {
    return Table::Cell{s == analysis.reference ? "baseline"
                                               : VerdictOn(primary, slice.Lead(s, primary)).text};
  });
  return builder.Finish(std::format("Means per run over {} and {}.",
                                    Counted(slice.settings, "condition"),
                                    Counted(analysis.seeds(), "seed")));
}

Table AllDifferences(const StudyAnalysis& analysis) {
  Table table{.columns = {{"strategy"},
                          {"metric"},
                          {"difference", Align::kRight},
                          {"95% interval", Align::kRight},
                          {"runs", Align::kRight},
                          {"Holm's p", Align::kRight},
                          {"verdict"}}};
  const std::vector<size_t> strategies = analysis.Best(kMostRows);
  for (const Metric metric : analysis.tested) {
    for (const size_t strategy : strategies) {
      if (strategy == analysis.reference) continue;
      const auto& [lead, coverage] = analysis.overall.Find(metric)->differences[strategy];
      table.rows.push_back({{{analysis.Name(strategy)},
                             {MetricLabel(metric)},
                             {DifferenceText(metric, lead.estimate.mean)},
                             {DifferenceIntervalText(metric, lead.estimate)},
                             {std::to_string(coverage.values)},
                             {PText(lead.significance.holm_p)},
                             {VerdictOn(metric, lead).text}},
                            strategy});
    }
  }
  table.caption =
      std::format("Each strategy minus {}, over the pairs of runs that have both values.",
                  analysis.Quoted(analysis.reference)) +
      CutNote(strategies.size(), analysis.order.size(), "strategies");
  return table;
}

Table PrimaryBySlice(const StudyAnalysis& analysis, const std::string& heading,
                     std::span<const Slice> slices) {
  const Metric primary = analysis.primary;
  Table table{.columns = StrategyColumns(analysis, heading)};
  const std::vector<size_t> strategies = analysis.Best(kMostColumns);
  for (const size_t index : EvenlySpread(slices.size(), kMostRows)) {
    const Slice& slice = slices[index];
    const size_t planned = analysis.PlannedRunsIn(slice);
    const size_t used = slice.Find(primary)->Common().values;
    Table::Row& row = table.rows.emplace_back(Table::Row{
        {{slice.label, used == planned ? "" : std::format("{} of {} runs", used, planned)}}});
    for (const size_t strategy : strategies) {
      const Difference& lead = slice.Lead(strategy, primary);
      Table::Cell& cell = row.cells.emplace_back(MeanCell(slice, strategy, primary));
      if (lead.clear) cell.text += IsGain(primary, lead.estimate.mean) ? " (b)" : " (w)";
    }
  }
  table.caption = std::format(
                      "Mean {} by {}, with 95% intervals. (b) is clearly better than {}, and (w) "
                      "clearly worse.",
                      MetricLabel(primary), heading, analysis.Quoted(analysis.reference)) +
                  CutNote(table.rows.size(), slices.size(), "rows") +
                  CutNote(strategies.size(), analysis.order.size(), "strategies");
  return table;
}

Table MetricMeans(const StudyAnalysis& analysis, std::span<const Metric> metrics) {
  Table table{.columns = StrategyColumns(analysis, "metric")};
  const size_t planned = analysis.PlannedRunsIn(analysis.overall);
  for (const Metric metric : metrics) {
    const MetricSummary* summary = analysis.overall.Find(metric);
    if (summary == nullptr) continue;
    const MetricInfo& info = metric.info();
    std::string meaning = std::format("{} ({})", info.meaning, info.unit);
    std::erase(meaning, '`');
    if (const size_t used = summary->Common().values;
        used > 0 && used < planned && !analysis.comparison)
      meaning += std::format(". Over {} of {} runs.", used, planned);
    Table::Row& row = table.rows.emplace_back(Table::Row{{{std::string(info.name), meaning}}});
    for (const size_t strategy : analysis.Best(kMostColumns))
      row.cells.push_back(MeanCell(analysis.overall, strategy, metric));
  }
  return table;
}

Table TunedLevels(const StudyAnalysis& analysis) {
  const StudyRuns& study = *analysis.study;
  StrategyTable builder(analysis);
  for (size_t i = 0; i < study.factors.size(); ++i) {
    const Factor& factor = study.factors[i];
    if (factor.tuned)
      builder.Add({factor.name}, [&](size_t s) {
        return Table::Cell{factor.levels[analysis.tuning.chosen[s][i]]};
      });
  }
  builder.Add({"why"}, [&](size_t s) { return Table::Cell{analysis.tuning.reasons[s]}; });
  return builder.Finish(
      std::format("Chosen for each strategy on {}, which count for nothing else. All other results "
                  "are at these levels, but for a tuned factor's own curves.",
                  Counted(study.conditions.front().tuning.seeds.size(), "tuning seed")));
}

Table EvidenceFor(const Diagnosis& diagnosis) {
  Table table{.columns = {{"case"},
                          {"quantity"},
                          {"it has", Align::kRight},
                          {"the other", Align::kRight},
                          {"difference", Align::kRight},
                          {"95% interval", Align::kRight},
                          {"Holm's p", Align::kRight}}};
  const size_t shown = std::min(diagnosis.cases.size(), kMostCases);
  for (const DiagnosedCase& found : std::span(diagnosis.cases).first(shown)) {
    for (const Evidence& evidence : found.evidence) {
      const bool first = &evidence == &found.evidence.front();
      table.rows.push_back(
          {{first ? Table::Cell{found.subject_in_words, "against " + found.reference_in_words}
                  : Table::Cell{},
            {std::string(evidence.quantity)},
            {ShortNumber(evidence.subject)},
            {ShortNumber(evidence.reference)},
            {SignedNumber(evidence.difference.mean)},
            {IntervalText(evidence.difference.interval)},
            {evidence.tested ? PText(found.holm_p) : "not tested"}},
           first ? std::optional(found.strategy) : std::nullopt});
    }
  }
  table.caption = std::format("{}: means per run.", diagnosis.symptom) +
                  CutNote(shown, diagnosis.cases.size(), "cases");
  return table;
}

}  // namespace foothold::reports
