// What a study found, in words that are the same for the terminal, the page and the summary.
// Users' text is in these strings as it was written: escape them where they are shown.
#ifndef FOOTHOLD_REPORTS_STUDY_FINDING_H_
#define FOOTHOLD_REPORTS_STUDY_FINDING_H_

#include <string>
#include <vector>

#include "reports/study/analysis/analysis.h"

namespace foothold::reports {

// Who ranks first, with the margin, its interval and the work price. Further sentences limit that
// finding or add to it.
std::vector<std::string> StudyFinding(const StudyAnalysis& analysis);

// Who has the best score at each work price. Empty without a score or a rival.
std::string PriceSentence(const StudyAnalysis& analysis);

std::string CrossoverSentence(const StudyAnalysis& analysis, const Curve& curve,
                              const Crossover& crossover);

// The combinations at which a rival is clearly better than the leader and ranks first: those of the
// fewest factors first, and then by the size of the lead.
std::vector<const LocalWinner*> ClearUpsets(const StudyAnalysis& analysis);
std::string UpsetSentence(const StudyAnalysis& analysis, const LocalWinner& winner);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_FINDING_H_
