#include <algorithm>
#include <cmath>
#include <string_view>

#include "reports/figures/axis.h"
#include "reports/figures/plots.h"

namespace foothold::reports {
namespace {

constexpr double kWidestName = 125;
constexpr double kVerdictsLeft = 280;

// Small enough for the last column.
double SizeFor(std::string_view text) {
  return std::min(11.0, std::floor(Font().size * (kFigureWidth - kVerdictsLeft) / TextWidth(text)));
}

double HeightOf(const ForestPlot::Row& row) {
  const size_t lines = std::max<size_t>(2, FittedLines(row.name, kWidestName).size());
  return 2 + kLineHeight * static_cast<double>(lines);
}

// `y` is its middle.
std::string ForestRow(const ForestPlot::Row& row, const Axis& x, double y) {
  std::string marks;
  if (const auto& interval = row.difference.interval)
    marks += SvgLine({x.At(interval->low), y}, {x.At(interval->high), y}, Ink::kSeries, 2);
  if (row.difference.mean)
    marks += SvgMarker(row.style, {x.At(*row.difference.mean), y}, row.clear);
  const std::vector<std::string> name = FittedLines(row.name, kWidestName);
  const double name_top = y - kLineHeight * static_cast<double>(name.size()) / 2;
  return SvgLines({2, name_top + 11}, name, {.ink = Ink::kStrong}) + InStyle(row.style, marks) +
         SvgText({kVerdictsLeft, y - 2}, row.numbers,
                 {.ink = Ink::kStrong, .size = SizeFor(row.numbers)}) +
         SvgText({kVerdictsLeft, y + 10}, row.verdict,
                 {.ink = row.clear ? Ink::kStrong : Ink::kFaint, .size = 11, .bold = row.clear});
}

}  // namespace

Svg Draw(const ForestPlot& plot) {
  Extent extent{{0}};
  double names = 0;
  double bottom = 4;
  for (const ForestPlot::Row& row : plot.rows) {
    extent.Cover(row.difference);
    if (row.clear) extent.sizes.push_back(*row.difference.mean);
    names = std::max(names, WidestOf(FittedLines(row.name, kWidestName)));
    bottom += HeightOf(row);
  }
  const Axis x(extent, names + 14, kVerdictsLeft - 16);
  Svg svg{bottom + 20, plot.x_title};
  for (const auto& [at, text] : x.Ticks(38)) {
    svg.markup += SvgLine({at, 2}, {at, bottom}, Ink::kGrid, 0.8) +
                  SvgText({at, bottom + 14}, text, {.anchor = Anchor::kMiddle, .size = 11});
  }
  svg.markup += SvgLine({x.At(0), 2}, {x.At(0), bottom}, Ink::kFaint);
  svg.AddXTitle(x.Title(plot.x_title));
  double top = 2;
  for (const ForestPlot::Row& row : plot.rows) {
    svg.markup += ForestRow(row, x, top + HeightOf(row) / 2);
    top += HeightOf(row);
  }
  return svg;
}

}  // namespace foothold::reports
