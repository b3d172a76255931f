#include <algorithm>
#include <cmath>
#include <format>

#include "foothold/core/check.h"
#include "foothold/core/math.h"
#include "reports/figures/axis.h"
#include "reports/figures/plots.h"
#include "reports/format/text.h"

namespace foothold::reports {
namespace {

constexpr Rect kCurveFrame = {{60, 4}, {416, 226}};
constexpr double kCurveMargin = 10;
constexpr size_t kMostMarkedPoints = 30;  // Of a series. More would run together.

struct Columns {
  std::vector<double> x;
  bool logarithmic = false;

  double LeastGap() const {
    double gap = kCurveFrame.max.x - kCurveFrame.min.x;
    for (size_t i = 1; i < x.size(); ++i) gap = std::min(gap, x[i] - x[i - 1]);
    return gap;
  }
};

// Half a column's width is left free at each side.
Columns SpreadOut(std::vector<double> values, bool logarithmic) {
  const double width = kCurveFrame.max.x - kCurveFrame.min.x;
  const double margin = std::max(width / 2 / static_cast<double>(values.size()), kCurveMargin);
  const double low = values.front();
  const double range = values.back() - low;
  for (double& value : values) {
    const double share = range > 0 && std::isfinite(range) ? (value - low) / range : 0.5;
    value = kCurveFrame.min.x + margin + (width - 2 * margin) * share;
  }
  return {values, logarithmic};
}

Columns ColumnsOf(const LinePlot& plot) {
  if (plot.labels.empty()) return {};
  std::vector<double> values = plot.positions;
  while (values.size() < plot.labels.size()) values.push_back(static_cast<double>(values.size()));
  Columns linear = SpreadOut(values, false);
  if (values.front() <= 0) return linear;
  for (double& value : values) value = Log(value);
  const Columns logarithmic = SpreadOut(values, true);
  return logarithmic.LeastGap() > 1.5 * linear.LeastGap() ? logarithmic : linear;
}

Extent ExtentOf(const LinePlot& plot) {
  Extent extent;
  if (plot.from_zero) extent.values.push_back(0);
  for (const Series& series : plot.series) {
    double peak = 0;
    for (const Estimate& point : series.points) {
      extent.Cover(point);
      peak = std::max(peak, std::abs(point.mean.value_or(0)));
    }
    extent.sizes.push_back(peak);
  }
  return extent;
}

void AddCurveFrame(const LinePlot& plot, const Columns& columns, const Axis& y, Svg& figure) {
  const auto [top_left, bottom_right] = kCurveFrame;
  std::string& svg = figure.markup;
  for (const auto& [at, text] : y.Ticks(26)) {
    const bool zero = text == "0" || text == "0%";
    svg += SvgLine({top_left.x, at}, {bottom_right.x, at}, zero ? Ink::kFaint : Ink::kGrid, 0.8) +
           SvgText({top_left.x - 4, at + 4}, text, {Anchor::kEnd});
  }
  svg += SvgLine({top_left.x, bottom_right.y}, bottom_right, Ink::kGrid);
  double taken = 0;
  for (size_t i = 0; i < columns.x.size(); ++i) {
    const double x = columns.x[i];
    const std::vector<std::string> label =
        FittedLines(plot.labels[i], std::max(columns.LeastGap() - 6, 80.0));
    const double half = WidestOf(label) / 2;
    const double centre = std::min(x, kFigureWidth - half);
    if (centre - half < taken) continue;
    taken = centre + half + 4;
    svg += SvgLine({x, bottom_right.y}, {x, bottom_right.y + 4}, Ink::kFaint) +
           SvgLines({centre, bottom_right.y + 17}, label, {Anchor::kMiddle});
    figure.height = std::max(figure.height,
                             bottom_right.y + 8 + kLineHeight * static_cast<double>(label.size()));
  }
  figure.AddXTitle(plot.x_title + (columns.logarithmic ? " (log scale)" : ""));
}

std::string PointTip(const LinePlot& plot, const Series& series, size_t index) {
  const Estimate& point = series.points[index];
  const auto text = [&](double value) {
    return plot.shares ? ShortNumber(value * 100) + "%" : ShortNumber(value);
  };
  std::string tip = std::format("{} at {}: {}", FittedText(series.name, 200),
                                FittedText(plot.labels[index], 200), text(*point.mean));
  if (point.interval)
    tip += std::format(" [{}, {}]", text(point.interval->low), text(point.interval->high));
  return tip;
}

std::string DrawSeries(const LinePlot& plot, const Series& series, const Columns& columns,
                       const Axis& y, double shift) {
  const std::vector<Estimate>& points = series.points;
  const auto has = [&](size_t i) { return i < points.size() && points[i].mean; };
  const size_t stride = points.size() / (kMostMarkedPoints + 1) + 1;
  std::string path;
  std::string marks;
  for (size_t i = 0; i < points.size(); ++i) {
    if (!has(i)) continue;
    const Vec2 at = {columns.x[i] + shift, y.At(*points[i].mean)};
    const bool follows = i > 0 && has(i - 1);
    path += std::format("{}{:.1f} {:.1f}", follows ? 'L' : 'M', at.x, at.y);
    if (const auto& interval = points[i].interval; interval && interval->low < interval->high)
      marks += SvgLine({at.x, y.At(interval->low)}, {at.x, y.At(interval->high)}, Ink::kSeries);
    if (i % stride == 0 || !plot.joined || !follows || !has(i + 1))
      marks += SvgMarker(series.style, at, true, PointTip(plot, series, i));
    if (series.ringed == i) {
      marks += std::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="8" fill="none" stroke="currentColor"/>)", at.x,
          at.y);
    }
  }
  return InStyle(series.style, (plot.joined ? SvgCurve(series.style, path) : "") + marks);
}

}  // namespace

void AddLegend(std::span<const Series> all_series, bool joined, Svg& svg) {
  constexpr double kLeft = 20;
  constexpr double kSample = 26;
  double x = kFigureWidth;
  double y = 0;
  for (const Series& series : all_series) {
    if (series.name.empty()) continue;
    const std::vector<std::string> name = FittedLines(series.name, 360);
    if (x + kSample + WidestOf(name) > kFigureWidth || name.size() > 1) {
      x = kLeft;
      y = svg.height + 9;
      svg.height += 4 + kLineHeight * static_cast<double>(name.size());
    }
    const std::string line = SvgCurve(series.style, std::format("M{:.1f} {:.1f}h22", x, y));
    svg.markup +=
        InStyle(series.style, (joined ? line : "") + SvgMarker(series.style, {x + 11, y}, true)) +
        SvgLines({x + kSample, y + 4}, name, {.ink = Ink::kStrong});
    x += kSample + WidestOf(name) + 8;
  }
}

Svg Draw(const LinePlot& plot) {
  FOOTHOLD_CHECK(plot.positions.empty() || plot.positions.size() == plot.labels.size(),
                 "each label has a position, or none has");
  const Columns columns = ColumnsOf(plot);
  const Axis y(ExtentOf(plot), kCurveFrame.max.y - kCurveMargin, kCurveFrame.min.y + kCurveMargin,
               plot.shares);
  Svg svg{kCurveFrame.max.y + 8, plot.y_title + " over " + plot.x_title};
  AddCurveFrame(plot, columns, y, svg);
  const auto count = static_cast<double>(plot.series.size());
  const double step = plot.joined ? std::min(3.0, 0.3 * columns.LeastGap() / count)
                                  : std::min(11.0, 0.75 * columns.LeastGap() / count);
  double shift = -step * (count - 1) / 2;
  for (const Series& series : plot.series) {
    FOOTHOLD_CHECK(series.points.size() == plot.labels.size(),
                   "a series has a point for each label");
    svg.markup += DrawSeries(plot, series, columns, y, shift);
    shift += step;
  }
  AddLegend(plot.series, plot.joined, svg);
  svg.AddYTitle(y.Title(plot.y_title));
  return svg;
}

}  // namespace foothold::reports
