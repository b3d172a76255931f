// A comparison in words, the same for the terminal, the page and the summary.
// Users' text is in these strings as it was written: escape them where they are shown.
#ifndef FOOTHOLD_REPORTS_FINDINGS_H_
#define FOOTHOLD_REPORTS_FINDINGS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reports/comparison.h"

namespace foothold::reports {

// What a ranking shows: how the agents fared, and the work that it took.
inline constexpr auto kOutcomeColumns = std::to_array<Metric>(
    {"arrival_rate", "trips", "collisions", "guard_stops", "missed", "false_alarms"});
inline constexpr auto kWorkColumns =
    std::to_array<Metric>({"revalidations", "expansions", "checks"});
inline bool IsWorkColumn(Metric metric) { return std::ranges::count(kWorkColumns, metric) > 0; }
// Work ends with the metric ranked by, if no column has it yet.
std::vector<Metric> WorkColumns(const Comparison& comparison);

// A strategy's name within a sentence. Bare, "none" or "always" would be read as the English word.
std::string QuotedName(std::string_view strategy);

// Who ranks first, or why nobody does; then whatever limits that finding. At least one sentence.
std::vector<std::string> Finding(const Comparison& comparison);

struct Failure {
  std::string strategy;  // The driver.
  bool shadow = false;
  uint64_t seed = 0;
  RunStatus status = RunStatus::kFailed;
  std::vector<std::string> reasons;
  std::string condition;  // Of a sweep.
  bool tuning = false;

  // "'chunk'", "'none' (shadow run)", or "'chunk' (tuning) in maze, rate=2".
  std::string RunName() const;
};

// The runs whose status is not kOk, as ordered by SortFailures.
std::vector<Failure> Failures(const ComparisonRuns& runs);

// Those that failed, then the missing ones, then those that only disappointed an expectation.
void SortFailures(std::vector<Failure>& failures);

// The closed-loop and the shadow runs.
size_t CountRuns(const ComparisonRuns& runs);

// A sentence for the runs that failed and one for those that are missing, if there are any.
std::vector<std::string> AbsenceSentences(std::span<const Failure> failures, size_t planned_runs);

// Whether there are several seeds, and all gave the very same runs.
bool SeedsAreAlike(const ComparisonRuns& runs);
inline constexpr const char* kAlikeSeedsNote =
    "Every seed gave the very same runs: nothing in this scenario is drawn at random. The "
    "verdicts describe this one case, and more seeds are no more evidence.";

// What it proves that none of so many runs, or seeds, showed an event.
std::string ZeroCountNote(int count, std::string_view unit);

// Which runs the means come from, and how they are ranked.
std::string Method(const Comparison& comparison);

// "false alarms", or "failed runs".
std::string SetbackLabel(const Setback& setback);

// How a strategy did against the one that was taken from it.
struct Verdict {
  std::string text;      // "clearly worse", "no clear difference*".
  std::string footnote;  // Set where the interval alone would suggest another verdict.
};
Verdict VerdictOn(Metric metric, const Difference& difference);

// What a mean of 0 collisions or misses proves, and the verdicts' footnotes.
std::vector<std::string> Footnotes(const Comparison& comparison);

// Whether the two had the same value on each of their common seeds, of which there are several.
bool EqualOnEverySeed(const Difference& difference);

// "+12.5", "-3", "0", and "-" for an absent value.
std::string SignedNumber(std::optional<double> value);

// "[-4.1, +29]". Empty for an absent interval.
std::string IntervalText(const std::optional<Interval>& interval);

// A difference in the unit in which it is shown: for a share, percentage points.
Estimate ShownDifference(Metric metric, Estimate difference);
// "+12.5", and for a share "+1.2 points".
std::string DifferenceText(Metric metric, std::optional<double> value);
// "[-4.1, +29]", in that unit.
std::string DifferenceIntervalText(Metric metric, const Estimate& difference);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FINDINGS_H_
