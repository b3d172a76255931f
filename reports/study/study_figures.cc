#include "reports/study/study_figures.h"

#include <algorithm>
#include <format>

#include "reports/metric_listing.h"

namespace foothold::reports {
namespace {

constexpr size_t kMostInForest = 24;
constexpr size_t kMostInScatter = 20;

// `estimate_of` takes a slice and a strategy.
template <typename EstimateOf>
LinePlot PlotAlong(const StudyAnalysis& analysis, const Curve& curve, Metric metric,
                   const EstimateOf& estimate_of) {
  const Ladder& ladder = curve.ladder;
  const Factor& factor = analysis.FactorOf(curve);
  LinePlot plot{.x_title = factor.name,
                .y_title = MetricLabel(metric),
                .joined = !ladder.numbers.empty(),
                .shares = IsShare(metric),
                .from_zero = false};
  const std::vector<size_t> rungs = EvenlySpread(curve.slices.size(), kMostLevelsDrawn);
  for (const size_t rung : rungs) {
    plot.labels.push_back(curve.slices[rung].label);
    if (plot.joined) plot.positions.push_back(ladder.numbers[rung]);
  }
  std::vector<size_t> strategies = analysis.drawn;
  std::ranges::sort(strategies);
  for (const size_t strategy : strategies) {
    Series& series = plot.series.emplace_back(Series{analysis.Name(strategy), strategy});
    for (const size_t rung : rungs) {
      if (factor.tuned && ladder.levels[rung] == analysis.tuning.chosen[strategy][ladder.factor])
        series.ringed = series.points.size();
      series.points.push_back(estimate_of(curve.slices[rung], strategy));
    }
  }
  return plot;
}

}  // namespace

ForestPlot DifferencesPlot(const StudyAnalysis& analysis, Metric metric) {
  ForestPlot plot{.x_title =
                      std::format("{}: {} from {}", MetricLabel(metric),
                                  IsShare(metric) ? "points" : "difference",
                                  QuotedName(FittedText(analysis.Name(analysis.reference), 130)))};
  for (const size_t strategy : analysis.Best(kMostInForest)) {
    if (strategy == analysis.reference) continue;
    const Difference& lead = analysis.overall.Lead(strategy, metric);
    const Estimate shown = ShownDifference(metric, lead.estimate);
    plot.rows.push_back({analysis.Name(strategy), strategy, shown, lead.clear,
                         SignedNumber(shown.mean) + " " + IntervalText(shown.interval),
                         EqualOnEverySeed(lead)     ? "equal on every seed"
                         : lead.estimate.count == 1 ? "only one seed"
                                                    : VerdictOn(metric, lead).text});
  }
  return plot;
}

ScatterPlot FrontPlot(const StudyAnalysis& analysis, const std::string& title,
                      std::span<const Estimate> costs) {
  const std::vector<Estimate> misses = MeansOf(analysis.overall, "missed");
  const std::vector<bool> on_front = ParetoFront(costs, misses);
  std::vector<size_t> strategies = analysis.order;
  std::erase_if(strategies, [&](size_t s) {
    return !on_front[s] && std::ranges::count(analysis.drawn, s) == 0;
  });
  std::ranges::stable_partition(strategies, [&](size_t s) { return on_front[s]; });
  ScatterPlot plot{title + " per run", "misses per run"};
  for (const size_t s : strategies) {
    if (costs[s].mean && misses[s].mean && plot.points.size() < kMostInScatter)
      plot.points.push_back({analysis.Name(s), s, costs[s], misses[s], on_front[s]});
  }
  return plot;
}

LinePlot MeansPlot(const StudyAnalysis& analysis, const Curve& curve, Metric metric) {
  return PlotAlong(analysis, curve, metric, [&](const Slice& slice, size_t strategy) {
    return slice.Mean(strategy, metric);
  });
}

LinePlot LeadsPlot(const StudyAnalysis& analysis, const Curve& curve) {
  LinePlot plot =
      PlotAlong(analysis, curve, analysis.primary, [&](const Slice& slice, size_t strategy) {
        return ShownDifference(analysis.primary, slice.Lead(strategy, analysis.primary).estimate);
      });
  std::erase_if(plot.series,
                [&](const Series& series) { return series.style == analysis.reference; });
  plot.y_title += plot.shares ? " minus baseline, in points" : " minus baseline";
  plot.shares = false;
  plot.from_zero = true;
  return plot;
}

}  // namespace foothold::reports
