// Whether an edited scenario ends worse than it did, beyond the noise of its seeds.
#ifndef FOOTHOLD_REPORTS_REGRESS_OUTCOMES_H_
#define FOOTHOLD_REPORTS_REGRESS_OUTCOMES_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/model/records.h"
#include "reports/regress/night.h"

namespace foothold::reports::regress {

// For each outcome, the highest chance that noise between seeds is reported as a worsening.
inline constexpr double kFalseWorsenings = 0.01;

// An outcome may be worse, but the results lack the data to decide.
inline constexpr const char* kOutcomeUnknown = "outcome.not_comparable";

// The runs of one subject, paired by their place in the lists. Neither list is empty. A run without
// metrics is left out, with its partner.
struct SeedRuns {
  std::vector<const RunResult*> before;
  std::vector<const RunResult*> now;
  // Empty for a comparison, a sweep, and the night of an older release.
  DetailsBySeed details_before;
  DetailsBySeed details_now;
};

struct OutcomeTest {
  double trip_tolerance = 0;        // As a share of the baseline's time for a trip.
  double tick_length_ratio = 1;     // The seconds of a tick, over the baseline's.
  size_t subjects = 1;              // How many are tested together.
  bool other_named_agents = false;  // The edit is known to add or remove a named agent.
  bool older_baseline = false;      // The baseline's release had no climbing metrics.
};

struct Worsening {
  // "outcome.fewer_arrivals", "outcome.smaller_region", "outcome.new_collision",
  // "outcome.lost_climb" or "outcome.longer_trips"; or kOutcomeUnknown, which is never clear.
  std::string code;
  std::string words;   // "fewer arrivals (arrived 8 → 5)".
  bool clear = false;  // Otherwise the means got worse, but that may be noise.
  size_t example = 0;  // The pair of runs that shows it best.
};

// How many seeds the tests rest on. Those that failed do not count.
size_t SeedsCompared(const SeedRuns& runs);

// The gravest first. docs/nightly.md gives the rules.
std::vector<Worsening> FindWorsenings(const SeedRuns& runs, const OutcomeTest& test);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_OUTCOMES_H_
