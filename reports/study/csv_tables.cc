#include "reports/study/csv_tables.h"

#include <absl/strings/str_cat.h>

#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "foothold/core/check.h"
#include "reports/format/json.h"
#include "reports/format/text.h"
#include "reports/model/metric_listing.h"
#include "reports/store/csv.h"

namespace foothold::reports {
namespace {

using Number = std::optional<double>;

template <typename Integer>
Number Count(Integer count) {
  return static_cast<double>(count);
}

std::string_view VerdictCode(Metric metric, const Difference& difference) {
  if (!difference.clear()) return "unclear";
  return IsGain(metric, difference.estimate.mean) ? "better" : "worse";
}

// `visit` takes what the slice is of, the factor's name if any, and the slice.
template <typename Visit>
void ForEachSlice(const StudyAnalysis& analysis, const Visit& visit) {
  visit("all", "", analysis.overall);
  for (const Slice& family : analysis.families) visit("family", "", family);
  for (const Curve& curve : analysis.curves) {
    for (const Slice& slice : curve.slices) visit("factor", analysis.FactorOf(curve).name, slice);
  }
}

TidyRows MeanRows(const StudyAnalysis& analysis) {
  TidyRows rows = {
      "scope", "factor",     "level", "strategy",     "metric",          "mean", "low", "high",
      "seeds", "conditions", "runs",  "planned_runs", "zero_event_bound"};
  std::map<int, double> bounds;
  const auto bound_of = [&](const PooledMean& mean) -> Number {
    if (mean.estimate.mean != 0.0) return std::nullopt;
    const auto [entry, is_new] = bounds.try_emplace(mean.coverage.fewest_seeds);
    if (is_new) entry->second = ZeroEventBound(entry->first);
    return entry->second;
  };
  ForEachSlice(analysis, [&](std::string_view scope, std::string_view factor, const Slice& slice) {
    for (const MetricSummary& summary : slice.metrics) {
      for (const size_t strategy : analysis.order) {
        const auto& [estimate, coverage] = summary.means[strategy];
        rows.Add({scope, factor, slice.label, analysis.Name(strategy), summary.metric.info().name,
                  estimate.mean, estimate.low(), estimate.high(), Count(estimate.count),
                  Count(coverage.settings), Count(coverage.values),
                  Count(analysis.PlannedRunsIn(slice)), bound_of(summary.means[strategy])});
      }
    }
  });
  return rows;
}

TidyRows DifferenceRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"scope",        "factor", "level",  "strategy", "baseline",   "metric",
                   "difference",   "low",    "high",   "seeds",    "conditions", "runs",
                   "planned_runs", "p",      "holm_p", "clear",    "verdict"};
  ForEachSlice(analysis, [&](std::string_view scope, std::string_view factor, const Slice& slice) {
    for (const MetricSummary& summary : slice.metrics) {
      for (const size_t strategy : analysis.order) {
        if (summary.differences.empty() || strategy == analysis.reference) continue;
        const auto& [lead, coverage] = summary.differences[strategy];
        const Estimate& estimate = lead.estimate;
        rows.Add({scope, factor, slice.label, analysis.Name(strategy),
                  analysis.Name(analysis.reference), summary.metric.info().name, estimate.mean,
                  estimate.low(), estimate.high(), Count(estimate.count), Count(coverage.settings),
                  Count(coverage.values), Count(analysis.PlannedRunsIn(slice)), Number(lead.p),
                  Number(lead.holm_p), lead.clear(), VerdictCode(summary.metric, lead)});
      }
    }
  });
  return rows;
}

TidyRows CrossoverRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"factor", "metric", "strategy", "rival", "better_at", "worse_at", "holm_p"};
  for (const Curve& curve : analysis.curves) {
    for (const Crossover& found : curve.crossovers) {
      rows.Add({analysis.FactorOf(curve).name, found.metric.info().name, analysis.Name(found.first),
                analysis.Name(found.second), curve.slices[found.from].label,
                curve.slices[found.to].label, Number(found.holm_p)});
    }
  }
  return rows;
}

TidyRows TuningRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"strategy", "factor", "level", "reason"};
  const std::vector<Factor>& factors = analysis.study->factors;
  for (const size_t strategy : analysis.order) {
    for (size_t i = 0; i < factors.size(); ++i) {
      if (!factors[i].tuned) continue;
      rows.Add({analysis.Name(strategy), factors[i].name,
                factors[i].levels[analysis.tuning.chosen[strategy][i]],
                analysis.tuning.reasons[strategy]});
    }
  }
  return rows;
}

TidyRows FailureRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"condition", "strategy", "mode", "tuning", "seed", "status", "reason"};
  for (const Failure& failure : analysis.failures) {
    rows.Add({failure.condition, failure.strategy,
              std::string_view(failure.shadow ? "shadow" : "closed_loop"), failure.tuning,
              std::to_string(failure.seed), StatusName(failure.status),
              Join(failure.reasons, "; ")});
  }
  return rows;
}

TidyRows RankingRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"rank", "strategy", "metric", "mean", "low", "high", "failed_runs", "notes"};
  for (const Place& place : analysis.ranking) {
    const Estimate& mean = analysis.overall.Mean(place.strategy, analysis.primary);
    rows.Add({Count(place.rank), analysis.Name(place.strategy), analysis.primary.info().name,
              mean.mean, mean.low(), mean.high(), Count(place.failed_runs),
              Join(analysis.remarks[place.strategy], "; ")});
  }
  return rows;
}

TidyRows PairRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"metric", "strategy", "baseline", "difference", "low",    "high",
                   "runs",   "p",        "holm_p",   "clear",      "verdict"};
  for (size_t i = 0; i < analysis.tested.size(); ++i) {
    for (const auto& [places, differences] : analysis.pairs) {
      const auto& [lead, coverage] = differences[i];
      rows.Add({analysis.tested[i].info().name, analysis.Name(analysis.order[places.second]),
                analysis.Name(analysis.order[places.first]), lead.estimate.mean,
                lead.estimate.low(), lead.estimate.high(), Count(coverage.values), Number(lead.p),
                Number(lead.holm_p), lead.clear(), VerdictCode(analysis.tested[i], lead)});
    }
  }
  return rows;
}

TidyRows PriceRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"work_price", "strategy", "score"};
  const PriceAnalysis& prices = analysis.prices;
  for (size_t i = 0; i < prices.prices.size(); ++i) {
    for (const size_t strategy : analysis.order)
      rows.Add({Number(prices.prices[i]), analysis.Name(strategy), prices.scores[i][strategy]});
  }
  return rows;
}

TidyRows LevelDifferenceRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"factor",     "level", "baseline_level", "strategy", "metric",
                   "difference", "low",   "high",           "runs",     "p",
                   "holm_p",     "clear", "verdict"};
  for (const Curve& curve : analysis.curves) {
    for (const LevelDifference& found : curve.level_differences) {
      const auto& [lead, coverage] = found.paired;
      rows.Add({analysis.FactorOf(curve).name, curve.slices[found.to].label,
                curve.slices[found.from].label, analysis.Name(found.strategy),
                found.metric.info().name, lead.estimate.mean, lead.estimate.low(),
                lead.estimate.high(), Count(coverage.values), Number(lead.p), Number(lead.holm_p),
                lead.clear(), VerdictCode(found.metric, lead)});
    }
  }
  return rows;
}

TidyRows WinnerRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"combination", "strategy", "leader", "difference", "low",
                   "high",        "p",        "holm_p", "clear"};
  for (const LocalWinner& winner : analysis.local_winners) {
    const Difference& lead = winner.lead.difference;
    rows.Add({winner.combination, analysis.Name(winner.strategy), analysis.Name(analysis.leader()),
              lead.estimate.mean, lead.estimate.low(), lead.estimate.high(), Number(lead.p),
              Number(lead.holm_p), lead.clear()});
  }
  return rows;
}

}  // namespace

TidyRows::TidyRows(std::initializer_list<std::string_view> columns)
    : columns_(columns.begin(), columns.end()), csv_(Join(columns_, ",") + '\n') {}

void TidyRows::Add(std::initializer_list<Value> values) {
  FOOTHOLD_CHECK(values.size() == columns_.size(), "a row has a value for each column");
  objects_ += objects_.empty() ? "\n    {" : ",\n    {";
  size_t column = 0;
  for (const Value& value : values) {
    std::string cell;
    std::string json = "null";
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      cell = CsvCell(*text);
      json = JsonString(*text);
    } else if (const bool* truth = std::get_if<bool>(&value)) {
      json = cell = *truth ? "true" : "false";
    } else if (const auto number = std::get<std::optional<double>>(value);
               number && std::isfinite(*number)) {
      json = cell = ExactNumber(*number);
    }
    absl::StrAppend(&csv_, column > 0 ? "," : "", cell);
    absl::StrAppend(&objects_, column > 0 ? ", \"" : "\"", columns_[column], "\": ", json);
    ++column;
  }
  csv_ += '\n';
  objects_ += '}';
}

std::vector<CsvTable> CsvTablesOf(const StudyAnalysis& analysis) {
  const bool sweep = analysis.is_sweep();
  std::vector<CsvTable> tables = {
      {"ranking", "The ranking", RankingRows},
      {"means", "Means and intervals of every metric", MeanRows, sweep},
      {"differences", sweep ? "Differences from the baseline" : "Differences from the leader",
       DifferenceRows, sweep},
      {"pairs", "Differences between all pairs of contenders", PairRows},
      {"prices", "Mean scores at each work price", PriceRows}};
  if (!sweep) return tables;
  tables.insert(tables.end(),
                {{"level_differences", "Differences between the levels of a factor",
                  LevelDifferenceRows, true},
                 {"crossovers", "Where two contenders change places", CrossoverRows, true},
                 {"winners", "Who ranks first at each combination of factors", WinnerRows, true},
                 {"tuning", "The levels that tuning chose", TuningRows, true},
                 {"failures", "Runs that did not end well", FailureRows, true}});
  return tables;
}

}  // namespace foothold::reports
