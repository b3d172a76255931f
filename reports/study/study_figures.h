// A report's figures. A strategy's style is its index.
#ifndef FOOTHOLD_REPORTS_STUDY_STUDY_FIGURES_H_
#define FOOTHOLD_REPORTS_STUDY_STUDY_FIGURES_H_

#include <span>
#include <string>

#include "reports/figures/plots.h"
#include "reports/study/analysis/analysis.h"

namespace foothold::reports {

// Each strategy minus the reference. Requires a tested metric.
ForestPlot DifferencesPlot(const StudyAnalysis& analysis, Metric metric);

// Misses in shadow runs against a cost, which is [strategy]. It has no points if no strategy has
// both.
ScatterPlot FrontPlot(const StudyAnalysis& analysis, const std::string& x_title,
                      std::span<const Estimate> costs);

// Requires an analysis with prices.
PricePlot WinnersByPricePlot(const StudyAnalysis& analysis);

// A curve with more levels is drawn at this many of them.
inline constexpr size_t kMostLevelsDrawn = 40;

// Means along a factor. If that is tuned, each strategy's chosen level is ringed.
LinePlot MeansPlot(const StudyAnalysis& analysis, const Curve& curve, Metric metric);

// Each strategy minus the baseline on the primary metric, along a factor.
LinePlot LeadsPlot(const StudyAnalysis& analysis, const Curve& curve);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_STUDY_FIGURES_H_
