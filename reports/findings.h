// A comparison in words, the same for the terminal, the page and the summary.
// Users' text is in these strings as it was written: escape them where they are shown.
#ifndef FOOTHOLD_REPORTS_FINDINGS_H_
#define FOOTHOLD_REPORTS_FINDINGS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reports/comparison.h"

namespace foothold::reports {

// What a ranking shows: how the agents fared, and the work that it took.
inline constexpr auto kOutcomeColumns = std::to_array<Metric>(
    {"arrival_rate", "trips", "collisions", "guard_stops", "missed", "false_alarms"});
// Work ends with the metric ranked by, if no column has it yet.
std::vector<Metric> WorkColumns(const Comparison& comparison);

// Who ranks first, or why nobody does; then whatever limits that finding. At least one sentence.
std::vector<std::string> Finding(const Comparison& comparison);

struct Failure {
  std::string strategy;  // The driver.
  bool shadow = false;
  uint64_t seed = 0;
  RunStatus status = RunStatus::kFailed;
  std::vector<std::string> reasons;

  // "chunk", or "none (shadow run)".
  std::string RunName() const { return shadow ? strategy + " (shadow run)" : strategy; }
};

// The runs whose status is not kOk, those without metrics first.
std::vector<Failure> Failures(const Comparison& comparison);

// Which runs the means come from, and how they are ranked.
std::string Method(const Comparison& comparison);

// "false alarms", or "failed runs".
std::string SetbackLabel(const Setback& setback);

// How `strategy` did against the leader.
struct Verdict {
  std::string text;      // "clearly worse", "no clear difference*".
  std::string footnote;  // Set where the interval alone would suggest another verdict.
};
Verdict VerdictOn(const Criterion& criterion, size_t strategy, size_t leader);

// What a mean of 0 collisions or misses proves, and the verdicts' footnotes.
std::vector<std::string> Footnotes(const Comparison& comparison);

// Whether the two had the same value on each of their common seeds, of which there are several.
bool EqualOnEverySeed(const Difference& difference);

// "+12.5", "-3", "0", and "-" for an absent value.
std::string SignedNumber(std::optional<double> value);

// "[-4.1, +29]". Empty for an absent interval.
std::string DifferenceInterval(const Difference& difference);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FINDINGS_H_
