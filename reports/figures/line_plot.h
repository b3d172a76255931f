// Curves with intervals, over the levels of a factor or over past nights.
#ifndef FOOTHOLD_REPORTS_FIGURES_LINE_PLOT_H_
#define FOOTHOLD_REPORTS_FIGURES_LINE_PLOT_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/figures/svg.h"
#include "reports/stats/statistics.h"

namespace foothold::reports {

struct Series {
  std::string name;  // For the legend, which leaves out an empty one.
  size_t style = 0;
  // One for each of the plot's labels. One without a mean is a gap. A bare value is {1, value}.
  std::vector<Estimate> points;
  std::optional<size_t> ringed;  // A point to single out.
};

// Its text is escaped when it is drawn.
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

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FIGURES_LINE_PLOT_H_
