// Named points with intervals, on axes that reach from 0 to millions.
#ifndef FOOTHOLD_REPORTS_HTML_SCATTER_PLOT_H_
#define FOOTHOLD_REPORTS_HTML_SCATTER_PLOT_H_

#include <span>
#include <string>
#include <string_view>

#include "reports/statistics.h"

namespace foothold::reports {

struct PlotPoint {
  std::string name;
  Estimate x;
  Estimate y;
  bool filled = false;
};

// An <svg> whose axes are log(1 + value). Points that coincide share a label, and no labels
// overlap. Requires means, none of them negative.
std::string ScatterPlot(std::span<const PlotPoint> points, std::string_view x_title,
                        std::string_view y_title);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_HTML_SCATTER_PLOT_H_
