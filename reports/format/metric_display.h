// A metric as a report shows it to people: times in seconds, work in milliseconds, and shares as
// percentages. CSV and JSON files keep the metric's own unit.
#ifndef FOOTHOLD_REPORTS_FORMAT_METRIC_DISPLAY_H_
#define FOOTHOLD_REPORTS_FORMAT_METRIC_DISPLAY_H_

#include <optional>
#include <string>
#include <string_view>

#include "reports/model/metrics.h"
#include "reports/stats/statistics.h"

namespace foothold::reports {

// All arguments are in the metric's own unit. An absent value gives "-".
class MetricDisplay {
 public:
  // Without a tick rate, times stay in ticks.
  explicit MetricDisplay(Metric metric, std::optional<double> tick_rate_hz = std::nullopt);

  // For a sentence: "time to arrive", "misses".
  std::string Label() const;
  // With the unit: "time to arrive (s)".
  std::string Title() const { return Titled(unit_, false); }
  // As Title, but marks a metric that comes from the shadow runs: "delay (s, shadow)".
  std::string TitleWithMode() const { return Titled(unit_, true); }
  // For differences: "arrival rate (points)", "misses (shadow)".
  std::string DifferenceTitle() const { return Titled(DifferenceUnit(), true); }

  // In the unit of Title. A share stays a fraction.
  Estimate Mean(const Estimate& mean) const { return Scaled(mean, scale_); }
  // In the unit of DifferenceTitle.
  Estimate Difference(const Estimate& difference) const;

  // "12.5", "97.5%".
  std::string MeanText(std::optional<double> mean) const;
  // What follows a number in a sentence: " s", " points", or nothing.
  std::string MeanSuffix() const;
  std::string DifferenceSuffix() const;

 private:
  std::string Titled(std::string_view unit, bool with_mode) const;
  std::string_view DifferenceUnit() const;

  Metric metric_;
  double scale_ = 1;
  std::string_view unit_;  // Empty if the label implies it.
};

// "+12.5", "-3", "0", and "-" for an absent value.
std::string SignedNumber(std::optional<double> value);

// "[-4.1, +29]". Empty for an absent interval.
std::string IntervalText(const std::optional<Interval>& interval);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FORMAT_METRIC_DISPLAY_H_
