#include "reports/html/scatter_plot.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <vector>

#include "reports/html/label_layout.h"
#include "reports/html/page.h"
#include "reports/text.h"
#include "runtime/core/math.h"

namespace foothold::reports {
namespace {

// About a phone's width in pixels, so that the text never shrinks much.
constexpr Vec2 kSize = {420, 360};
constexpr Rect kFrame = {{50, 4}, {418, 316}};  // Labels may use all of it.
constexpr Rect kData = {{70, 20}, {400, 290}};
constexpr double kRadius = 4;
constexpr Vec2 kGlyph = {7.3, 14};  // Of the labels' fixed-width font.
constexpr size_t kLongestName = 24;
constexpr size_t kMostLines = 9;

class Axis {
 public:
  // Maps 0 to `start`, and a round value that covers `member` of all the points to `end`.
  Axis(std::span<const PlotPoint> points, Estimate PlotPoint::* member, double start, double end)
      : start_(start), end_(end) {
    double largest = 1;
    for (const PlotPoint& point : points) {
      const Estimate& estimate = point.*member;
      largest = std::max(largest, estimate.interval ? estimate.interval->high : *estimate.mean);
    }
    const bool decades_only = largest > 100;
    while (ticks_.back() < largest) {
      const double ratio = decades_only ? 10 : ticks_.size() % 3 == 0 ? 2.5 : 2;  // 1, 2, 5, 10.
      ticks_.push_back(ticks_.back() * ratio);
    }
  }

  const std::vector<double>& ticks() const { return ticks_; }
  double At(double value) const {
    return start_ + (end_ - start_) * Log(1 + value) / Log(1 + ticks_.back());
  }

 private:
  double start_;
  double end_;
  std::vector<double> ticks_ = {0, 1};
};

struct Axes {
  Axis x;
  Axis y;

  Vec2 At(const PlotPoint& point) const { return {x.At(*point.x.mean), y.At(*point.y.mean)}; }
};

std::string Line(Vec2 from, Vec2 to, std::string_view css_class) {
  return std::format(R"(<path class="{}" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", css_class, from.x,
                     from.y, to.x, to.y);
}

std::string Text(Vec2 at, std::string_view attributes, std::string_view text) {
  return std::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", at.x, at.y, attributes,
                     Escaped(text));
}

std::string Grid(const Axes& axes, std::string_view x_title, std::string_view y_title) {
  constexpr std::string_view kCentred = R"(text-anchor="middle")";
  const auto tick_text = [](double tick) { return tick == 1000 ? "1k" : ShortNumber(tick); };
  std::string svg;
  for (const double tick : axes.x.ticks()) {
    const double x = axes.x.At(tick);
    svg += Line({x, kFrame.min.y}, {x, kFrame.max.y}, "grid") +
           Text({x, kFrame.max.y + 15}, kCentred, tick_text(tick));
  }
  for (const double tick : axes.y.ticks()) {
    const double y = axes.y.At(tick);
    svg += Line({kFrame.min.x, y}, {kFrame.max.x, y}, "grid") +
           Text({kFrame.min.x - 4, y + 4}, R"(text-anchor="end")", tick_text(tick));
  }
  const Vec2 centre = Lerp(kData.min, kData.max, 0.5);
  return svg + Text({centre.x, kSize.y - 8}, kCentred, x_title) +
         Text({-centre.y, 11}, R"svg(text-anchor="middle" transform="rotate(-90)")svg", y_title);
}

// Each as a box without thickness.
std::vector<Rect> IntervalBars(std::span<const PlotPoint> points, const Axes& axes) {
  std::vector<Rect> bars;
  for (const PlotPoint& point : points) {
    const Vec2 at = axes.At(point);
    if (const auto& x = point.x.interval)
      bars.push_back({{axes.x.At(x->low), at.y}, {axes.x.At(x->high), at.y}});
    if (const auto& y = point.y.interval)
      bars.push_back({{at.x, axes.y.At(y->high)}, {at.x, axes.y.At(y->low)}});
  }
  return bars;
}

struct Cluster {
  Vec2 at;
  std::vector<std::string> lines;
};

std::vector<Cluster> Clusters(std::span<const PlotPoint> points, const Axes& axes) {
  std::vector<Cluster> clusters;
  for (const PlotPoint& point : points) {
    const Vec2 at = axes.At(point);
    const auto near = std::ranges::find_if(
        clusters, [&](const Cluster& c) { return Distance(c.at, at) < kRadius / 2; });
    Cluster& cluster = near != clusters.end() ? *near : clusters.emplace_back(Cluster{at});
    cluster.lines.push_back(Abridged(Printable(point.name), kLongestName));
  }
  for (Cluster& cluster : clusters) {
    const size_t names = cluster.lines.size();
    if (names <= kMostLines) continue;
    cluster.lines.resize(kMostLines);
    cluster.lines.back() = std::format("and {} more", names - kMostLines + 1);
  }
  return clusters;
}

std::string Labels(std::span<const Cluster> clusters, std::vector<Rect> marks) {
  std::vector<Label> labels;
  for (const auto& [at, lines] : clusters) {
    size_t columns = 0;
    for (const std::string& line : lines) columns = std::max(columns, DisplayWidth(line));
    labels.push_back(
        {at,
         {kGlyph.x * static_cast<double>(columns), kGlyph.y * static_cast<double>(lines.size())}});
    marks.push_back({at - Vec2{kRadius, kRadius}, at + Vec2{kRadius, kRadius}});
  }
  const std::vector<std::optional<Rect>> boxes = PlaceLabels(labels, marks, kFrame);
  std::string svg;
  for (size_t i = 0; i < clusters.size(); ++i) {
    if (!boxes[i]) continue;
    svg += Line(clusters[i].at, NearestPoint(*boxes[i], clusters[i].at), "pointer");
    Vec2 baseline = boxes[i]->min + Vec2{0, -3};
    for (const std::string& line : clusters[i].lines) {
      svg += Text(baseline += {0, kGlyph.y}, R"(class="label")", line);
    }
  }
  return svg;
}

}  // namespace

std::string ScatterPlot(std::span<const PlotPoint> points, std::string_view x_title,
                        std::string_view y_title) {
  const Axes axes{Axis(points, &PlotPoint::x, kData.min.x, kData.max.x),
                  Axis(points, &PlotPoint::y, kData.max.y, kData.min.y)};
  std::string svg = Grid(axes, x_title, y_title);
  const std::vector<Rect> bars = IntervalBars(points, axes);
  for (const Rect& bar : bars) svg += Line(bar.min, bar.max, "bar");
  svg += Labels(Clusters(points, axes), bars);
  for (const PlotPoint& point : std::views::reverse(points)) {  // The first is on top.
    const Vec2 at = axes.At(point);
    const std::string tip = std::format("{}: {} {}, {} {}", point.name, ShortNumber(point.x.mean),
                                        x_title, ShortNumber(point.y.mean), y_title);
    svg += std::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"{}>{}</circle>)", at.x, at.y,
                       kRadius, point.filled ? R"( class="first")" : "", Element("title", tip));
  }
  return std::format(
      R"(<svg class="plot" viewBox="0 0 {} {}" role="img" aria-label="{} against {}">{}</svg>)",
      kSize.x, kSize.y, Escaped(y_title), Escaped(x_title), svg);
}

}  // namespace foothold::reports
