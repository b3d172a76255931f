// Differences with their intervals, one below another, around a line at 0.
#ifndef FOOTHOLD_REPORTS_FIGURES_FOREST_PLOT_H_
#define FOOTHOLD_REPORTS_FIGURES_FOREST_PLOT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/figures/svg.h"
#include "reports/stats/statistics.h"

namespace foothold::reports {

// Its text is escaped when it is drawn.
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

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FIGURES_FOREST_PLOT_H_
