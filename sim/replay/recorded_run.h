// A run that leaves a trace, a checkpoint, both or neither.
#ifndef FOOTHOLD_SIM_REPLAY_RECORDED_RUN_H_
#define FOOTHOLD_SIM_REPLAY_RECORDED_RUN_H_

#include <filesystem>
#include <optional>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/records.h"
#include "sim/engine/simulation.h"
#include "sim/experiment/run.h"
#include "sim/replay/run_setup.h"

namespace foothold::sim {

struct RecordingPlan {
  std::optional<std::filesystem::path> trace;
  std::optional<std::filesystem::path> checkpoint;
  Tick save_at = 0;      // The checkpoint is taken before this tick is run.
  bool resumed = false;  // The run comes from a checkpoint.
};

struct RecordedRun {
  reports::RunResult result;
  std::vector<Error> unwritten;  // Why files that were asked for are missing.
};

// Runs `simulation` to its end, and checks the scenario's expectations. `setup` must be the
// simulation's, and complete. An error is bad input, and is found before any tick is run.
Result<RecordedRun> RunAndRecord(const RunSetup& setup, Simulation& simulation,
                                 const RecordingPlan& plan, const Progress& progress = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_RECORDED_RUN_H_
