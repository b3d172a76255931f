// A figure in two parts: the winner at each price of work, and below it each contender's gap to the
// winner.
#ifndef FOOTHOLD_REPORTS_FIGURES_PRICE_PLOT_H_
#define FOOTHOLD_REPORTS_FIGURES_PRICE_PLOT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "reports/figures/line_plot.h"
#include "reports/figures/svg.h"

namespace foothold::reports {

// Its text is escaped when it is drawn.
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

#endif  // FOOTHOLD_REPORTS_FIGURES_PRICE_PLOT_H_
