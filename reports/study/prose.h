// A study in words, the same for the terminal, the page and the summary.
// Users' text is in these strings as it was written: escape them where they are shown.
#ifndef FOOTHOLD_REPORTS_STUDY_PROSE_H_
#define FOOTHOLD_REPORTS_STUDY_PROSE_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "reports/study/analysis/analysis.h"

namespace foothold::reports {

// The finding in one sentence, then whatever limits it or adds to it.
std::vector<std::string> StudyFinding(const StudyAnalysis& analysis);

// What a mean of 0 proves, the verdicts' footnotes, and the like.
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

std::string CrossoverSentence(const StudyAnalysis& analysis, const Curve& curve,
                              const Crossover& crossover);

// "Running into closed doors ('centerline' and 'periodic'): the likely cause is ...".
std::string DiagnosisSentence(const Diagnosis& diagnosis);

// "a, b and c", or for a long list "a, b, c and 12 more".
std::string SomeOf(std::vector<std::string> names);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_PROSE_H_
