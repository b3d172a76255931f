#include <algorithm>
#include <format>

#include "reports/figures/axis.h"
#include "reports/figures/plots.h"

namespace foothold::reports {
namespace {

constexpr double kPriceLeft = 48;
constexpr double kPriceRight = 404;
constexpr double kCurvesHeight = 190;

// A bar over its prices for each winner, below its label.
void AddWinnerBars(const PricePlot& plot, const Axis& x, Svg& svg) {
  svg.AddLines("Best mean score", 2, {.ink = Ink::kStrong, .bold = true});
  for (const PricePlot::Winner& winner : plot.winners) {
    const double room = kFigureWidth - TextWidth(winner.label) - 2;
    svg.AddLines(winner.label, std::max(kPriceLeft, std::min(x.At(winner.from), room)),
                 {.ink = Ink::kStrong});
    const double y = svg.height + 5;
    svg.markup +=
        SvgLine({kPriceLeft, y}, {kPriceRight, y}, Ink::kGrid) +
        InStyle(winner.style,
                SvgLine({x.At(winner.from), y},
                        {std::max(x.At(winner.to), x.At(winner.from) + 1), y}, Ink::kSeries, 6));
    svg.height += 12;
  }
  svg.height += 6;
}

std::string PriceCurve(const PricePlot& plot, size_t index, const Axis& x, const Axis& y) {
  constexpr size_t kMarkerStride = 10;
  const Series& series = plot.series[index];
  std::string path;
  std::string markers;
  for (size_t i = 0; i < plot.prices.size(); ++i) {
    if (!series.points[i].mean) continue;
    const Vec2 at = {x.At(plot.prices[i]), y.At(*series.points[i].mean)};
    path += std::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', at.x, at.y);
    // Staggered, so that curves that coincide can be told apart.
    if (i % kMarkerStride == index % kMarkerStride)
      markers += SvgMarker(series.style, at, true, series.name);
  }
  return InStyle(series.style, SvgCurve(series.style, path) + markers);
}

}  // namespace

Svg Draw(const PricePlot& plot) {
  const Axis x({plot.prices, plot.prices}, kPriceLeft, kPriceRight);
  Svg svg{.title = "Who has the best mean score at each work price"};
  AddWinnerBars(plot, x, svg);

  Extent extent{{0, -0.1}, {0.3}};  // A gap of 0.3% is to stay visible.
  for (const Series& series : plot.series) {
    for (const Estimate& point : series.points) extent.Cover(point);
  }
  svg.AddLines(Axis(extent, 0, 1).Title("Mean score against the best, in percent"), 2,
               {.ink = Ink::kStrong, .bold = true});
  const double top = svg.height + 12;
  const double bottom = top + kCurvesHeight;
  const Axis y(extent, bottom - 6, top);
  for (const auto& [at, text] : y.Ticks(24)) {
    svg.markup += SvgLine({kPriceLeft, at}, {kPriceRight, at}, Ink::kGrid, 0.8) +
                  SvgText({kPriceLeft - 8, at + 4}, text, {Anchor::kEnd});
  }
  for (const auto& [at, text] : x.Ticks(20)) {
    svg.markup += SvgLine({at, top}, {at, bottom}, Ink::kGrid, 0.8) +
                  SvgText({at, bottom + 15}, text, {Anchor::kMiddle});
  }
  if (plot.ranked_price && *plot.ranked_price <= plot.prices.back()) {
    const double at = x.At(*plot.ranked_price);
    svg.markup += SvgLine({at, top - 6}, {at, bottom + 3}, Ink::kStrong);
  }
  for (size_t i = plot.series.size(); i-- > 0;) svg.markup += PriceCurve(plot, i, x, y);
  svg.height = bottom + 20;
  svg.AddXTitle(x.Title("work price, in agent-seconds per second of work"));
  AddLegend(plot.series, /*joined=*/true, svg);
  return svg;
}

}  // namespace foothold::reports
