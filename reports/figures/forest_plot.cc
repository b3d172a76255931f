#include "reports/figures/forest_plot.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "reports/figures/axis.h"

namespace foothold::reports {
namespace {

constexpr double kRowHeight = 30;
constexpr double kWidestName = 125;
constexpr double kVerdictsLeft = 280;

// Small enough for the last column.
double SizeFor(std::string_view text) {
  return std::min(11.0, std::floor(Font().size * (kFigureWidth - kVerdictsLeft) / TextWidth(text)));
}

std::string ForestRow(const ForestPlot::Row& row, const Axis& x, double y) {
  std::string marks;
  if (const auto& interval = row.difference.interval)
    marks += SvgLine({x.At(interval->low), y}, {x.At(interval->high), y}, Ink::kSeries, 2);
  if (row.difference.mean)
    marks += SvgMarker(row.style, {x.At(*row.difference.mean), y}, row.clear);
  return SvgText({2, y + 4}, FittedText(row.name, kWidestName), {.ink = Ink::kStrong}) +
         InStyle(row.style, marks) +
         SvgText({kVerdictsLeft, y - 2}, row.numbers,
                 {.ink = Ink::kStrong, .size = SizeFor(row.numbers)}) +
         SvgText({kVerdictsLeft, y + 10}, row.verdict,
                 {.ink = row.clear ? Ink::kStrong : Ink::kFaint, .size = 11, .bold = row.clear});
}

}  // namespace

Svg Draw(const ForestPlot& plot) {
  Extent extent{{0}};
  double names = 0;
  for (const ForestPlot::Row& row : plot.rows) {
    extent.Cover(row.difference);
    if (row.clear) extent.sizes.push_back(*row.difference.mean);
    names = std::max(names, TextWidth(FittedText(row.name, kWidestName)));
  }
  const Axis x(extent, names + 14, kVerdictsLeft - 16);
  const double bottom = 4 + kRowHeight * static_cast<double>(plot.rows.size());
  Svg svg{bottom + 40, plot.x_title};
  for (const auto& [at, text] : x.Ticks(38)) {
    svg.markup += SvgLine({at, 2}, {at, bottom}, Ink::kGrid, 0.8) +
                  SvgText({at, bottom + 14}, text, {.anchor = Anchor::kMiddle, .size = 11});
  }
  svg.markup += SvgLine({x.At(0), 2}, {x.At(0), bottom}, Ink::kFaint) +
                SvgText({kFigureWidth / 2, bottom + 33}, x.Title(FittedText(plot.x_title, 345)),
                        {Anchor::kMiddle, Ink::kStrong});
  double y = 2 + kRowHeight / 2;
  for (const ForestPlot::Row& row : plot.rows) {
    svg.markup += ForestRow(row, x, y);
    y += kRowHeight;
  }
  return svg;
}

}  // namespace foothold::reports
