// The four kinds of plot, each drawn in a file of its own. Their text is escaped when it is drawn.
#ifndef FOOTHOLD_REPORTS_FIGURES_PLOTS_H_
#define FOOTHOLD_REPORTS_FIGURES_PLOTS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/figures/svg.h"
#include "reports/stats/statistics.h"

namespace foothold::reports {

// Differences with their intervals, one below another, around a line at 0.
struct ForestPlot {
  struct Row {
    std::string name;
    size_t style = 0;
    Estimate difference;
    bool clear = false;  // Its marker is filled, and its verdict bold.
    std::string numbers;
    std::string verdict;
  };

  std::string x_title;
  std::vector<Row> rows;
};

// The axis is linear, unless a clear difference would then seem to sit on 0.
Svg Draw(const ForestPlot& plot);

// Named points with intervals, and the front that the best of them form.
struct ScatterPlot {
  struct Point {
    std::string name;
    size_t style = 0;
    Estimate x;
    Estimate y;
    bool on_front = false;  // Points on the Pareto front are filled, and joined by steps.
  };

  std::string x_title;
  std::string y_title;
  std::vector<Point> points;
};

// Both axes take in 0. Points that coincide share a label, and no labels overlap. A label has no
// marker, which would read as a point. Requires means.
Svg Draw(const ScatterPlot& plot);

struct Series {
  std::string name;  // For the legend, which leaves out an empty one.
  size_t style = 0;
  // One for each of the plot's labels. One without a mean is a gap. A bare value is {1, value}.
  std::vector<Estimate> points;
  std::optional<size_t> ringed;  // A point to single out.
};

// Curves with intervals, over the levels of a factor or over past nights.
struct LinePlot {
  std::string x_title;
  std::string y_title;
  std::vector<std::string> labels;  // From left to right. Those that would overlap are left out.
  std::vector<double> positions;    // Of the labels, rising. If empty, they are evenly spaced.
  std::vector<Series> series;
  bool joined = true;     // False for labels that have no order.
  bool shares = false;    // The values are shown as percentages.
  bool from_zero = true;  // The y axis takes in 0.
};

// Either axis is logarithmic where that reads better, and then says so. Series are set slightly
// apart sideways, so that equal values do not hide one another. Requires finite values.
Svg Draw(const LinePlot& plot);

// Adds rows of names below a figure.
void AddLegend(std::span<const Series> all_series, bool joined, Svg& svg);

// A figure in two parts: the winner at each price of work, and below it each contender's gap to the
// winner.
struct PricePlot {
  struct Winner {
    std::string label;
    size_t style = 0;
    double from = 0;
    double to = 0;
  };

  std::vector<double> prices;  // Rising from 0.
  std::vector<Winner> winners;
  std::vector<Series> series;  // At each price, in percent of the best score: 0 or less.
  std::optional<double> ranked_price;
};

Svg Draw(const PricePlot& plot);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FIGURES_PLOTS_H_
