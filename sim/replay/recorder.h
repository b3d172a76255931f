// Writing traces and checkpoints. A file appears whole, or not at all.
#ifndef FOOTHOLD_SIM_REPLAY_RECORDER_H_
#define FOOTHOLD_SIM_REPLAY_RECORDER_H_

#include <filesystem>
#include <memory>
#include <optional>

#include "foothold/core/result.h"
#include "sim/audit/findings.h"
#include "sim/engine/simulation.h"
#include "sim/replay/embedded_files.h"
#include "sim/replay/record_stream.h"
#include "sim/replay/replay.pb.h"
#include "sim/replay/run_setup.h"

namespace foothold::sim {

// Records a run, and does not change it.
class TraceRecorder {
 public:
  // `embedded` must be of `setup`, and `simulation` outlive the recorder. With `resumed`, the trace
  // begins with the run's state as it is now. Otherwise the run must not have stepped.
  TraceRecorder(std::unique_ptr<RecordWriter> file, const RunSetup& setup,
                const EmbeddedFiles& embedded, const Simulation& simulation, bool resumed);

  // After each Step().
  void AddTick();
  // Once the run is finished.
  Status Publish(const std::optional<Violation>& violation);

 private:
  std::unique_ptr<RecordWriter> file_;
  const Simulation& simulation_;
  replay::v1::Record block_;
};

// Requires the embedded files of `setup`, and a run that has not failed.
Status WriteCheckpoint(RecordWriter& file, const RunSetup& setup, const EmbeddedFiles& embedded,
                       const Simulation& simulation);

// How a finished run ended, with its metrics and its shadows'.
replay::v1::End EndOf(const Simulation& simulation);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_RECORDER_H_
