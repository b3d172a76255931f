// A report's finding, captions, notes and method, in words that are the same for the terminal, the
// page and the summary. Users' text is in these strings as it was written: escape them where they
// are shown.
#ifndef FOOTHOLD_REPORTS_STUDY_PROSE_H_
#define FOOTHOLD_REPORTS_STUDY_PROSE_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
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

// "clearly worse", "no clear difference". A star marks an interval that leaves out 0 in a
// difference that is not clear, and a table that shows one needs kStarNote.
std::string VerdictOn(Metric metric, const Difference& difference);
inline constexpr std::string_view kStarredVerdict = "no clear difference*";
inline constexpr std::string_view kStarNote =
    "* The interval leaves out 0, but it is for this pair alone. Allowing for the number of pairs "
    "and seeds, chance could still explain the difference.";

// Whether the two had the same value on each of their common seeds, of which there are several.
bool EqualOnEverySeed(const Difference& difference);
bool IsZeroForAll(const Slice& slice, Metric metric);

// Notes on reading the numbers, such as what a mean of 0 does and does not show.
std::vector<std::string> StudyNotes(const StudyAnalysis& analysis);

// How the numbers were made, in paragraphs.
std::vector<std::string> StudyMethod(const StudyAnalysis& analysis);

// These say which runs were left out, in sentences that each begin with a space. Empty if none
// were.
std::string GapsInMeans(const StudyAnalysis& analysis, const Slice& slice,
                        std::span<const Metric> metrics);
std::string GapsInPairs(const StudyAnalysis& analysis, Metric metric);
std::string GapsInCurve(const StudyAnalysis& analysis, const Curve& curve, Metric metric);
// The same for the conditions that a curve leaves out, and the factors that move with it.
std::string LimitsOfCurve(const StudyAnalysis& analysis, const Curve& curve);

// "Shorter but costlier paths ('a' and 'b'): the likely cause is the weights."
std::string DiagnosisSentence(const Diagnosis& diagnosis);

// A strategy's remarks, except those that its name already shows, as "none:no_guard=true" does.
std::vector<std::string> RemarksBesideName(const StudyAnalysis& analysis, size_t strategy);
// "'reckless' (no_guard=true)".
std::string NameWithRemarks(const StudyAnalysis& analysis, size_t strategy);
// The same without the quotes, for a cell or a label.
std::string LabelWithRemarks(const StudyAnalysis& analysis, size_t strategy);

// "change rate (obstacles/s)".
std::string FactorTitle(const Factor& factor);

// "850 to 10,000".
std::string PriceRangeText(const PriceRange& range);

// "a, b and c", or for a long list "a, b, c and 12 more".
std::string SomeOf(std::vector<std::string> names);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_PROSE_H_
