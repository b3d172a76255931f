#include "reports/format/metric_display.h"

#include <absl/strings/str_replace.h>

#include <format>
#include <vector>

#include "reports/format/text.h"
#include "reports/model/metric_listing.h"

namespace foothold::reports {

MetricDisplay::MetricDisplay(Metric metric, std::optional<double> tick_rate_hz) : metric_(metric) {
  const std::string_view unit = metric.info().unit;
  if (unit == "ticks" && tick_rate_hz) {
    scale_ = 1 / *tick_rate_hz;
    unit_ = "s";
  } else if (unit == "µs") {
    scale_ = 1e-3;
    unit_ = "ms";
  } else if (unit == "ticks" || unit == "s" || unit == "m") {
    unit_ = unit;
  }
}

std::string MetricDisplay::Label() const {
  // A report shows means of everything, and gives the unit apart.
  return absl::StrReplaceAll(
      MetricLabel(metric_),
      {{"mean ", ""}, {"delay ticks", "delay"}, {"latency ticks", "latency"}, {"ticks", "time"}});
}

std::string MetricDisplay::Titled(std::string_view unit, bool with_mode) const {
  std::vector<std::string> remarks;
  if (!unit.empty()) remarks.emplace_back(unit);
  if (with_mode && IsDetectionMetric(metric_)) remarks.emplace_back("shadow");
  return remarks.empty() ? Label() : std::format("{} ({})", Label(), Join(remarks, ", "));
}

std::string_view MetricDisplay::DifferenceUnit() const {
  return IsShare(metric_) ? "points" : unit_;
}

Estimate MetricDisplay::Difference(const Estimate& difference) const {
  return Scaled(difference, IsShare(metric_) ? 100 : scale_);
}

std::string MetricDisplay::MeanText(std::optional<double> mean) const {
  // Contenders' scores often differ only in the third or fourth digit.
  if (mean && metric_.info().unit == "ratio" && *mean < 10) return std::format("{:.4f}", *mean);
  return MetricText(metric_, Mean({.mean = mean}).mean);
}

std::string MetricDisplay::MeanSuffix() const {
  return unit_.empty() ? "" : std::format(" {}", unit_);
}

std::string MetricDisplay::DifferenceSuffix() const {
  return DifferenceUnit().empty() ? "" : std::format(" {}", DifferenceUnit());
}

std::string SignedNumber(std::optional<double> value) {
  return (value > 0.0 ? "+" : "") + ShortNumber(value);
}

std::string IntervalText(const std::optional<Interval>& interval) {
  if (!interval) return "";
  return std::format("[{}, {}]", SignedNumber(interval->low), SignedNumber(interval->high));
}

}  // namespace foothold::reports
