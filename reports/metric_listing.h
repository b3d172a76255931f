// kMetrics, listed.
#ifndef FOOTHOLD_REPORTS_METRIC_LISTING_H_
#define FOOTHOLD_REPORTS_METRIC_LISTING_H_

#include <string>
#include <string_view>

#include "reports/metrics.h"

namespace foothold::reports {

// For the terminal, within 100 columns.
std::string MetricsText();

// The table in docs/metrics.md.
std::string MetricsMarkdown();

// "Cost of the strategy".
std::string_view GroupTitle(MetricGroup group);

// "higher", "lower" or "neither".
std::string_view BetterName(Better better);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_METRIC_LISTING_H_
