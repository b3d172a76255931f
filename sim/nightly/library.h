// Finds the scenarios of a library among the other files that a team keeps beside them, and runs
// them.
#ifndef FOOTHOLD_SIM_NIGHTLY_LIBRARY_H_
#define FOOTHOLD_SIM_NIGHTLY_LIBRARY_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/records.h"
#include "reports/regress/night.h"

namespace foothold::sim {

struct Library {
  struct Entry {
    std::string name;  // Its path in the library, without the extension. No other has it.
    std::filesystem::path file;
  };

  std::vector<Entry> scenarios;            // By name.
  std::vector<std::string> not_scenarios;  // "docks/climber.json (a climbing document)".
  bool is_own = false;                     // It is the library that comes with Foothold.
};

// Looks in every subfolder, through links too, but not at hidden files or results. A document
// that is too damaged to show its kind counts as a scenario, so that the night fails on it.
Result<Library> FindLibrary(const std::filesystem::path& folder);

// `file` relative to the working folder, if the two have a common parent. A night opens files by
// such names, because its reports are shared, and they quote errors that name files.
std::filesystem::path FromWorkingFolder(const std::filesystem::path& file);

// Runs one scenario as it is written, and records its inputs in `item`. An error is bad input: a
// run that fails is a result.
Status RunLibraryCase(const std::filesystem::path& file, reports::regress::Case& item);

// The same on another seed, without the scenario's expectations, which are written for its own
// seed, and without its audit and shadows. Records only the run and its details in `item`.
Status RunOnOtherSeed(const std::filesystem::path& file, uint64_t seed,
                      reports::regress::Case& item);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_NIGHTLY_LIBRARY_H_
