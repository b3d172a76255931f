// Runs a night. docs/nightly.md is the guide.
#ifndef FOOTHOLD_SIM_NIGHTLY_NIGHTLY_H_
#define FOOTHOLD_SIM_NIGHTLY_NIGHTLY_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "reports/regress/night.h"
#include "sim/experiment/run.h"
#include "sim/nightly/library.h"
#include "sim/soak/soak.h"

namespace foothold::sim {

struct NightOptions {
  std::filesystem::path out;
  Library library;
  int library_seeds = 1;  // Each scenario's own seed, and those after it.
  // Scenario files. No two have the same stem.
  std::vector<std::filesystem::path> comparisons;
  int comparison_seeds = 10;
  uint64_t fixed_seeds = 0;  // From 0 on.
  uint64_t fresh_seeds = 0;
  uint64_t first_fresh_seed = 0;
  int repeats = 0;  // Of each timing.
  int jobs = 1;
  double time_limit_seconds = 0;  // For each run, or each whole comparison. 0 for none.
  Generator generate = Generate;
};

struct NightListener {
  // Gets the night as it stands: at the start, and after each part. An error ends the night.
  std::function<Status(const reports::regress::Night&)> save;
  // Called as each part begins.
  std::function<Progress(std::string_view part)> begin;
};

// The night before anything has run.
reports::regress::Night PlanNight(const NightOptions& options);

// Runs the library, the comparisons, the soak and the timings, all in child processes. A run that
// crashes or hangs is a case that failed. If several runs of one part hang, the rest of that part
// is skipped and reported as missing. Writes comparisons and failed seeds below `out`. Requires no
// other threads.
Result<reports::regress::Night> RunNight(const NightOptions& options,
                                         const NightListener& listener);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_NIGHTLY_NIGHTLY_H_
