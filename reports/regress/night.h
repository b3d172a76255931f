// The results of one run of `foothold nightly`, which is called a night. Cases that are planned but
// have not run have the status kMissing.
#ifndef FOOTHOLD_REPORTS_REGRESS_NIGHT_H_
#define FOOTHOLD_REPORTS_REGRESS_NIGHT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/expectation.h"
#include "reports/model/records.h"
#include "reports/model/study_runs.h"
#include "reports/regress/verdict.h"

namespace foothold::reports::regress {

// The floor on which a crowd's starts and goals are drawn.
struct CrowdFloor {
  double area = 0;        // Of the crowd's region, in m².
  double level_area = 0;  // Of all the floor that its body could stand on, reachable or not.
  bool confined = false;  // Its body does not fit the ways out of the region.
};

// What a night records of a run of its library beyond the metrics, which pool all the agents.
struct RunDetails {
  // The mean ticks of a trip, counted as for `mean_ticks_to_arrive`: of each named agent that had
  // one, and of all the crowds together.
  std::map<std::string, double> named_trip_ticks;
  std::optional<double> crowd_trip_ticks;
  std::vector<CrowdFloor> crowds;  // Those with any member.
};

using DetailsBySeed = std::map<uint64_t, RunDetails>;

enum class Part { kLibrary, kFixedSeeds, kFreshSeeds, kComparisons };

constexpr bool IsSoak(Part part) { return part == Part::kFixedSeeds || part == Part::kFreshSeeds; }

// A scenario of the library, a seed of the soak, or a whole comparison.
struct Case {
  Part part = Part::kLibrary;
  // A seed, or a scenario's file without the extension. In the library it has its subfolders too.
  std::string name;
  std::string command;
  uint64_t input = 0;  // A digest of the resolved scenario.
  // `run.agents` holds only whether each named agent with a goal arrived.
  RunResult run = {.status = RunStatus::kMissing};
  std::vector<std::string> situations;  // Those that the seed reached. A Night keeps only counts.

  // Nights of older releases lack the fields below. Cases outside the library set only
  // `error_code`.
  std::string error_code;  // Of the error that stopped the case, if one did.
  std::vector<UnmetExpectation> unmet;
  std::string file;
  std::string resolved_scenario;
  std::optional<Inputs> inputs;
  // The seeds after the scenario's own. They show how much its outcomes vary.
  std::vector<RunResult> other_seeds;
  DetailsBySeed details;  // Of `run` and `other_seeds`.
};

struct Timing {
  std::string name;
  std::string command;
  std::vector<double> seconds;  // Of CPU time.
  std::vector<uint64_t> seeds;  // One for each of `seconds`, or none if those are repeats.
  std::string problem;          // Why it was not measured in full, or empty.
};

// The name of the timing of a case of the library.
inline std::string TimingNameOf(const Case& item) { return "scenario " + item.name; }

// A check that another program ran, such as a build with sanitizers.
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
  // Nights of older releases lack the next two fields.
  std::string source_digest;
  std::vector<double> calibration;  // CPU seconds of a fixed loop, run before each timing.
  // Whether the library is Foothold's own, which has a soak and comparisons by default.
  bool own_library = true;
  std::vector<std::string> not_scenarios;  // The library's other documents, and what each is.
};

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_NIGHT_H_
