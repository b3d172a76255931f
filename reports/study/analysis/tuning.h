// Chooses each strategy's levels of the tuned factors, from the tuning seeds alone.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_TUNING_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_TUNING_H_

#include <string>
#include <vector>

#include "reports/model/study_runs.h"
#include "reports/study/analysis/settings.h"

namespace foothold::reports {

struct Tuning {
  std::vector<Levels> chosen;        // [strategy]. Levels of factors that are not tuned are 0.
  std::vector<std::string> reasons;  // [strategy]: "best on misses". Empty if nothing is tuned.
};

// Keeps the levels that the fewest settings exclude, and ranks those as contenders are ranked. Ties
// go to the score and other main metrics, and last to the level that is listed first. No strategy's
// choice depends on another's runs.
Tuning Tune(const StudyRuns& study, Metric primary);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_TUNING_H_
