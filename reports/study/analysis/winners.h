// Who ranks first at each combination of factors' levels. A curve averages over the other factors,
// and so can hide a contender that wins only where two of them meet.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_WINNERS_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_WINNERS_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "reports/study/analysis/settings.h"

namespace foothold::reports {

struct LocalWinner {
  std::string combination;  // "rate=8, crowd=40".
  size_t factors = 0;       // How many factors `combination` names. The scenario counts as one.
  size_t strategy = 0;      // The winner. The overall leader wins a tie.
  // The winner minus the leader. Holm's family is every rival at every combination of the same
  // factors, since any of them could have won.
  PooledDifference lead;
};

// Looks at each pair of the factors that vary and are not tuned, and then at all of them together.
// `leader` ranks first over all the settings. Empty unless two factors vary and there is a rival.
std::vector<LocalWinner> FindLocalWinners(const StudyRuns& study, std::span<const Setting> settings,
                                          Metric metric, size_t leader, Sampling sampling);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_WINNERS_H_
