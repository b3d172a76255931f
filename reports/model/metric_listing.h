// kMetrics, listed and named for people.
#ifndef FOOTHOLD_REPORTS_MODEL_METRIC_LISTING_H_
#define FOOTHOLD_REPORTS_MODEL_METRIC_LISTING_H_

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/model/metrics.h"

namespace foothold::reports {

// For the terminal, within 100 columns.
std::string MetricsText();

// The table in docs/metrics.md.
std::string MetricsMarkdown();

// Each of kMetrics, in order.
std::vector<Metric> AllMetrics();

// All metrics, in one list for each group.
std::vector<std::vector<Metric>> MetricsByGroup();

// A report takes these from the shadow runs, where all strategies judge the same paths, and every
// other metric from the closed-loop runs.
constexpr bool IsDetectionMetric(Metric metric) {
  return metric.info().group == MetricGroup::kDetection;
}

constexpr bool IsShare(Metric metric) { return metric.info().unit == "share"; }

// A sort key on which less is better, whichever way the metric points. An absent value is the
// worst.
constexpr double Badness(Metric metric, std::optional<double> value) {
  if (!value) return std::numeric_limits<double>::infinity();
  return metric.info().better == Better::kHigher ? -*value : *value;
}

// Whether a difference of two values is an improvement. An absent difference is not.
constexpr bool IsGain(Metric metric, std::optional<double> difference) {
  return Badness(metric, difference) < 0;
}

// The metrics that shadows have, in order.
std::vector<Metric> ShadowMetrics();

// For a heading or a sentence: "false alarms", "misses".
std::string MetricLabel(Metric metric);

// A share as a percentage, anything else as a ShortNumber.
std::string MetricText(Metric metric, std::optional<double> value);

// "Cost of the strategy".
std::string_view GroupTitle(MetricGroup group);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_MODEL_METRIC_LISTING_H_
