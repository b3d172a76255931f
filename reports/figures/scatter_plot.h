// Named points with intervals, and the front that the best of them form.
#ifndef FOOTHOLD_REPORTS_FIGURES_SCATTER_PLOT_H_
#define FOOTHOLD_REPORTS_FIGURES_SCATTER_PLOT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/figures/svg.h"
#include "reports/stats/statistics.h"

namespace foothold::reports {

// Its text is escaped when it is drawn.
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

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FIGURES_SCATTER_PLOT_H_
