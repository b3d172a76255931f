// All that decides a run, held in memory.
#ifndef FOOTHOLD_SIM_REPLAY_RUN_SETUP_H_
#define FOOTHOLD_SIM_REPLAY_RUN_SETUP_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/scenario.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {

// A setup must outlive its simulations, and must not be moved.
struct RunSetup {
  scenarios::FileBundle files;
  scenarios::Scenario scenario;
  RunOptions options;
};

// Loads a scenario, and keeps the files that it names. The options are the scenario's.
Result<RunSetup> LoadSetup(const std::filesystem::path& file,
                           std::span<const std::string> overrides);
// Starts a run, and completes the setup with the files that only the world reads.
Result<std::unique_ptr<Simulation>> StartAndComplete(RunSetup& setup);

// These require a complete setup, and do not read the disk.
Result<std::unique_ptr<Simulation>> StartRun(const RunSetup& setup);
// `state` must have been saved by this program.
Result<std::unique_ptr<Simulation>> RestoreRun(const RunSetup& setup, std::string_view state);

// The ways in which `b` differs from `a`: "the seed is 2, not 1". Files are compared by their
// contents, wherever they were found.
std::optional<std::string> Disagreement(const RunSetup& a, const RunSetup& b);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_RUN_SETUP_H_
