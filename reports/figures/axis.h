// Where a value goes in a figure.
#ifndef FOOTHOLD_REPORTS_FIGURES_AXIS_H_
#define FOOTHOLD_REPORTS_FIGURES_AXIS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reports/stats/statistics.h"

namespace foothold::reports {

// The values that an axis has to show.
struct Extent {
  std::vector<double> values;  // The axis must cover all of these.
  std::vector<double> sizes;   // Those that are not 0 must be drawn visibly apart from 0.

  // Adds the mean and the ends of the interval to `values`.
  void Cover(const Estimate& estimate);
};

// An axis is linear, unless the sizes differ by orders of magnitude. It is then logarithmic on both
// sides of a linear part around 0, so that it can still show 0 and negative values.
class Axis {
 public:
  struct Tick {
    double at;
    std::string text;
  };

  // The lowest value goes near `start` and the highest near `end`. Shares are shown as percentages.
  Axis(const Extent& extent, double start, double end, bool shares = false);

  double At(double value) const;
  // Round values, at least `gap` apart.
  std::vector<Tick> Ticks(double gap) const;
  // `quantity`, and the kind of scale unless it is linear.
  std::string Title(std::string_view quantity) const;

 private:
  double Stretched(double value) const;
  std::vector<Tick> LinearTicks(double gap) const;
  std::vector<Tick> DecadeTicks(double gap) const;

  double start_;
  double end_;
  bool shares_;
  double low_ = 0;
  double high_ = 0;
  double unit_ = 0;  // Where the logarithm takes over. 0 for a linear axis.
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FIGURES_AXIS_H_
