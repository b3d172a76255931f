#include <algorithm>
#include <format>
#include <ranges>
#include <span>
#include <utility>

#include "reports/figures/axis.h"
#include "reports/figures/label_layout.h"
#include "reports/figures/plots.h"
#include "reports/format/text.h"
#include "reports/format/transformed.h"

namespace foothold::reports {
namespace {

using Point = ScatterPlot::Point;

constexpr Rect kFrame = {{56, 4}, {418, 288}};  // Labels may use all of it.
constexpr Rect kData = {{72, 20}, {400, 264}};
constexpr double kRadius = 5;
constexpr double kWidestLabel = 150;
constexpr double kLabelPadding = 3;
constexpr size_t kMostLines = 9;

struct Axes {
  Axis x;
  Axis y;

  Vec2 At(const Point& point) const { return {x.At(*point.x.mean), y.At(*point.y.mean)}; }
};

Extent ExtentAlong(std::span<const Point> points, Estimate Point::* member) {
  Extent extent{{0}};
  for (const Point& point : points) {
    extent.Cover(point.*member);
    extent.sizes.push_back(*(point.*member).mean);
  }
  return extent;
}

std::string GridLines(const Axes& axes) {
  std::string svg;
  for (const auto& [x, text] : axes.x.Ticks(40)) {
    svg += SvgLine({x, kFrame.min.y}, {x, kFrame.max.y}, Ink::kGrid, 0.8) +
           SvgText({x, kFrame.max.y + 15}, text, {Anchor::kMiddle});
  }
  for (const auto& [y, text] : axes.y.Ticks(28)) {
    svg += SvgLine({kFrame.min.x, y}, {kFrame.max.x, y}, Ink::kGrid, 0.8) +
           SvgText({kFrame.min.x - 4, y + 4}, text, {Anchor::kEnd});
  }
  return svg;
}

// Nothing lies below or to the left of these steps, which are boxes without thickness.
std::vector<Rect> FrontSteps(std::span<const Point> points, const Axes& axes) {
  std::vector<Vec2> front;
  for (const Point& point : points) {
    if (point.on_front) front.push_back(axes.At(point));
  }
  std::ranges::sort(front, {}, [](Vec2 at) { return std::pair(at.x, at.y); });
  std::vector<Rect> steps;
  for (size_t i = 1; i < front.size(); ++i) {
    const Vec2 corner = {front[i].x, front[i - 1].y};
    steps.insert(steps.end(), {Rect{front[i - 1], corner}, Rect{corner, front[i]}});
  }
  return steps;
}

// Each as a box without thickness.
std::vector<Rect> IntervalBars(const Point& point, const Axes& axes) {
  const Vec2 at = axes.At(point);
  std::vector<Rect> bars;
  if (const auto& x = point.x.interval)
    bars.push_back({{axes.x.At(x->low), at.y}, {axes.x.At(x->high), at.y}});
  if (const auto& y = point.y.interval)
    bars.push_back({{at.x, axes.y.At(y->high)}, {at.x, axes.y.At(y->low)}});
  return bars;
}

struct Cluster {
  Vec2 at;
  std::vector<const Point*> points;

  // The names run on as one phrase. One to a line, they would seem to lie at different heights.
  std::vector<std::string> Lines() const {
    return FittedLines(Join(Transformed(points, &Point::name), ", "), kWidestLabel, kMostLines);
  }
};

std::vector<Cluster> Clusters(std::span<const Point> points, const Axes& axes) {
  std::vector<Cluster> clusters;
  for (const Point& point : points) {
    const Vec2 at = axes.At(point);
    const auto near = std::ranges::find_if(
        clusters, [&](const Cluster& c) { return Distance(c.at, at) < kRadius; });
    (near != clusters.end() ? *near : clusters.emplace_back(Cluster{at})).points.push_back(&point);
  }
  return clusters;
}

// In a frame, with a line to the point that it names.
std::string DrawLabel(const Cluster& cluster, const Rect& box) {
  const Vec2 size = box.max - box.min;
  return SvgLine(cluster.at, NearestPoint(box, cluster.at), Ink::kFaint, 0.8) +
         std::format(
             R"(<rect class="hollow faint" color="#59626d" fill="#fff" stroke="currentColor" )"
             R"(stroke-width=".5" rx="3" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)",
             box.min.x, box.min.y, size.x, size.y) +
         SvgLines({box.min.x + size.x / 2, box.min.y + kLineHeight - 2}, cluster.Lines(),
                  {Anchor::kMiddle, Ink::kStrong});
}

std::string Labels(std::span<const Cluster> clusters, std::vector<Rect> marks) {
  std::vector<Label> labels;
  for (const Cluster& cluster : clusters) {
    const std::vector<std::string> lines = cluster.Lines();
    labels.push_back({cluster.at,
                      {WidestOf(lines) + 2 * kLabelPadding,
                       kLineHeight * static_cast<double>(lines.size()) + kLabelPadding}});
    marks.push_back({cluster.at - Vec2{kRadius, kRadius}, cluster.at + Vec2{kRadius, kRadius}});
  }
  const std::vector<std::optional<Rect>> boxes = PlaceLabels(labels, marks, kFrame);
  std::string svg;
  for (size_t i = 0; i < clusters.size(); ++i) {
    if (boxes[i]) svg += DrawLabel(clusters[i], *boxes[i]);
  }
  return svg;
}

}  // namespace

Svg Draw(const ScatterPlot& plot) {
  const Axes axes{Axis(ExtentAlong(plot.points, &Point::x), kData.min.x, kData.max.x),
                  Axis(ExtentAlong(plot.points, &Point::y), kData.max.y, kData.min.y)};
  std::string svg = GridLines(axes);
  std::vector<Rect> bars = FrontSteps(plot.points, axes);
  for (const Rect& step : bars) svg += SvgLine(step.min, step.max, Ink::kFaint, 1.2);
  for (const Point& point : plot.points) {
    for (const Rect& bar : IntervalBars(point, axes)) {
      svg += InStyle(point.style, SvgLine(bar.min, bar.max, Ink::kSeries, 1.2));
      bars.push_back(bar);
    }
  }
  svg += Labels(Clusters(plot.points, axes), bars);
  for (const Point& point : std::views::reverse(plot.points)) {  // The first is on top.
    const std::string tip = std::format("{}: {} {}, {} {}", point.name, ShortNumber(point.x.mean),
                                        plot.x_title, ShortNumber(point.y.mean), plot.y_title);
    svg += InStyle(point.style, SvgMarker(point.style, axes.At(point), point.on_front, tip));
  }
  Svg figure{kFrame.max.y + 20, plot.y_title + " against " + plot.x_title, svg};
  figure.AddXTitle(axes.x.Title(plot.x_title));
  figure.AddYTitle(axes.y.Title(plot.y_title));
  return figure;
}

}  // namespace foothold::reports
