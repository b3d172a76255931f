// Writing traces and checkpoints. A file appears whole, or not at all.
#ifndef FOOTHOLD_SIM_REPLAY_RECORDER_H_
#define FOOTHOLD_SIM_REPLAY_RECORDER_H_

#include <filesystem>
#include <optional>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/records.h"
#include "sim/engine/simulation.h"
#include "sim/experiment/run.h"
#include "sim/replay/embedded_files.h"
#include "sim/replay/record_stream.h"
#include "sim/replay/replay.pb.h"
#include "sim/replay/run_setup.h"

namespace foothold::sim {

// A run that leaves a trace, a checkpoint, both or neither.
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

// Requires the embedded files of `setup`, and a run that has not failed.
Status WriteCheckpoint(RecordWriter& file, const RunSetup& setup, const EmbeddedFiles& embedded,
                       const Simulation& simulation);

// How a finished run ended, with its metrics and its shadows'.
replay::v1::End EndOf(const Simulation& simulation);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_RECORDER_H_
