// Who has the best mean score at each work price. The runs hold all that this needs.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_PRICES_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_PRICES_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "reports/study/analysis/settings.h"

namespace foothold::reports {

struct PriceRange {
  double from = 0;
  double to = 0;
  std::vector<size_t> winners;  // Several only if they tie within the range.
};

// All empty if no contender has a score.
struct PriceAnalysis {
  std::vector<double> prices;  // 0, then ten to a decade from 1 to 10,000.
  std::vector<std::vector<std::optional<double>>> scores;  // [price][strategy]: the means.
  // They cover the prices from end to end. A lead that begins and ends between two of `prices`,
  // with the same winner on both sides, is not found.
  std::vector<PriceRange> ranges;
};

PriceAnalysis AnalysePrices(std::span<const Setting> settings);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_PRICES_H_
