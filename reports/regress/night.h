// All that a night found. What is planned and not yet done is there too, and says so.
#ifndef FOOTHOLD_REPORTS_REGRESS_NIGHT_H_
#define FOOTHOLD_REPORTS_REGRESS_NIGHT_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "reports/records.h"
#include "reports/regress/verdict.h"
#include "reports/study_runs.h"

namespace foothold::reports::regress {

enum class Part { kLibrary, kFixedSeeds, kFreshSeeds, kComparisons };

constexpr bool IsSoak(Part part) { return part == Part::kFixedSeeds || part == Part::kFreshSeeds; }

// A scenario of the library, a seed of the soak, or a whole comparison.
struct Case {
  Part part = Part::kLibrary;
  std::string name;  // The stem of a scenario's file, or a seed.
  std::string command;
  uint64_t input = 0;  // A digest of the resolved scenario.
  RunResult run = {.status = RunStatus::kMissing};
  std::vector<std::string> situations;  // Those reached. A Night keeps only their counts.
};

struct Timing {
  std::string name;
  std::string command;
  std::vector<double> seconds;  // Of CPU time.
  std::vector<uint64_t> seeds;  // One for each of `seconds`, or none if those are repeats.
  std::string problem;          // Why it was not measured in full, or empty.
};

// Something that another program did, such as a build with sanitizers.
struct Check {
  std::string name;
  std::string command;
  Answer answer = Answer::kIncomplete;
  std::string detail;
  std::string log;  // Its last lines.
};

// A night as the trends show it.
struct PastNight {
  std::string commit;
  std::string machine;
  std::map<std::string, Answer> answers;  // By Verdict::id.
  std::map<std::string, double> counts;
  std::map<std::string, double> seconds;  // By Timing::name.
};
using History = std::map<std::string, PastNight>;  // By Night::started.

struct Night {
  std::string started;  // "2026-12-25T02:00:00.000Z"
  Manifest build;
  std::string machine;
  std::vector<Case> cases;
  std::map<std::string, int64_t> situations;  // How many seeds reached each of the catalogue.
  std::vector<Timing> timings;                // Of the library.
  std::vector<Timing> benchmarks;
  std::vector<Check> checks;
  std::map<std::string, StudyRuns> comparisons;  // By Case::name, for those that finished.
  History history;
  // Older nights have neither.
  std::string source_digest;
  std::vector<double> calibration;  // CPU seconds of a fixed loop, run before each timing.
};

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_NIGHT_H_
