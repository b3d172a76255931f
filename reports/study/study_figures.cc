#include "reports/study/study_figures.h"

#include <algorithm>
#include <format>

#include "reports/format/transformed.h"
#include "reports/model/metric_listing.h"
#include "reports/study/prose.h"

namespace foothold::reports {
namespace {

constexpr size_t kMostInForest = 24;
constexpr size_t kMostInScatter = 20;

// `estimate_of` takes a slice and a strategy.
template <typename EstimateOf>
LinePlot PlotAlong(const StudyAnalysis& analysis, const Curve& curve, Metric metric,
                   const EstimateOf& estimate_of) {
  const FactorAxis& axis = curve.axis;
  const Factor& factor = analysis.FactorOf(curve);
  LinePlot plot{.x_title = FactorTitle(factor),
                .y_title = analysis.Display(metric).TitleWithMode(),
                .joined = !axis.numbers.empty(),
                .shares = IsShare(metric),
                .from_zero = false};
  const std::vector<size_t> points = EvenlySpread(curve.slices.size(), kMostLevelsDrawn);
  for (const size_t point : points) {
    plot.labels.push_back(curve.slices[point].label);
    if (plot.joined) plot.positions.push_back(axis.numbers[point]);
  }
  std::vector<size_t> strategies = analysis.drawn;
  std::ranges::sort(strategies);
  for (const size_t strategy : strategies) {
    Series& series =
        plot.series.emplace_back(Series{LabelWithRemarks(analysis, strategy), strategy});
    for (const size_t point : points) {
      if (factor.tuned && axis.levels[point] == analysis.tuning.chosen[strategy][axis.factor])
        series.ringed = series.points.size();
      series.points.push_back(estimate_of(curve.slices[point], strategy));
    }
  }
  return plot;
}

}  // namespace

ForestPlot DifferencesPlot(const StudyAnalysis& analysis, Metric metric) {
  const MetricDisplay display = analysis.Display(metric);
  ForestPlot plot{.x_title = std::format("{}: difference from {}", display.DifferenceTitle(),
                                         analysis.Quoted(analysis.reference))};
  for (const size_t strategy : analysis.Best(kMostInForest)) {
    if (strategy == analysis.reference) continue;
    const Difference& lead = analysis.overall.Lead(strategy, metric);
    const Estimate shown = display.Difference(lead.estimate);
    plot.rows.push_back({LabelWithRemarks(analysis, strategy), strategy, shown, lead.clear(),
                         SignedNumber(shown.mean) + " " + IntervalText(shown.interval),
                         VerdictOn(metric, lead)});
  }
  return plot;
}

ScatterPlot FrontPlot(const StudyAnalysis& analysis, const std::string& x_title,
                      std::span<const Estimate> costs) {
  const std::vector<Estimate> misses = MeansOf(analysis.overall, "missed");
  const std::vector<bool> on_front = ParetoFront(costs, misses);
  std::vector<size_t> strategies = analysis.order;
  std::erase_if(strategies, [&](size_t s) {
    return !on_front[s] && std::ranges::count(analysis.drawn, s) == 0;
  });
  std::ranges::stable_partition(strategies, [&](size_t s) { return on_front[s]; });
  ScatterPlot plot{x_title, "misses per shadow run"};
  for (const size_t s : strategies) {
    if (costs[s].mean && misses[s].mean && plot.points.size() < kMostInScatter)
      plot.points.push_back({analysis.Name(s), s, costs[s], misses[s], on_front[s]});
  }
  return plot;
}

PricePlot WinnersByPricePlot(const StudyAnalysis& analysis) {
  const PriceAnalysis& prices = analysis.prices;
  PricePlot plot{.prices = prices.prices};
  if (analysis.work_prices.size() == 1) plot.ranked_price = analysis.work_prices.front();
  std::vector<size_t> strategies = analysis.drawn;
  for (const PriceRange& range : prices.ranges) {
    const std::vector<std::string> names = Transformed(
        range.winners, [&](size_t winner) { return LabelWithRemarks(analysis, winner); });
    const size_t winner = range.winners.front();
    plot.winners.push_back(
        {SomeOf(names) + ": " + PriceRangeText(range), winner, range.from, range.to});
    if (std::ranges::count(strategies, winner) == 0) strategies.push_back(winner);
  }
  for (const size_t strategy : strategies) {
    Series& series =
        plot.series.emplace_back(Series{LabelWithRemarks(analysis, strategy), strategy});
    for (const std::vector<std::optional<double>>& scores : prices.scores) {
      const std::optional<double> own = scores[strategy];
      const double best = std::ranges::max(scores).value_or(0);
      series.points.push_back(own ? Estimate{1, best > 0 ? 100 * (*own / best - 1) : 0}
                                  : Estimate{});
    }
  }
  return plot;
}

LinePlot MeansPlot(const StudyAnalysis& analysis, const Curve& curve, Metric metric) {
  return PlotAlong(analysis, curve, metric, [&](const Slice& slice, size_t strategy) {
    return analysis.Display(metric).Mean(slice.Mean(strategy, metric));
  });
}

LinePlot LeadsPlot(const StudyAnalysis& analysis, const Curve& curve) {
  const MetricDisplay display = analysis.Display(analysis.primary);
  LinePlot plot =
      PlotAlong(analysis, curve, analysis.primary, [&](const Slice& slice, size_t strategy) {
        return display.Difference(slice.Lead(strategy, analysis.primary).estimate);
      });
  std::erase_if(plot.series,
                [&](const Series& series) { return series.style == analysis.reference; });
  plot.y_title = std::format("{}: difference from {}", display.DifferenceTitle(),
                             analysis.Quoted(analysis.reference));
  plot.shares = false;
  plot.from_zero = true;
  return plot;
}

}  // namespace foothold::reports
