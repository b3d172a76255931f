// Reading traces and checkpoints. A checkpoint is a recording of one moment, with the state.
#ifndef FOOTHOLD_SIM_REPLAY_RECORDING_H_
#define FOOTHOLD_SIM_REPLAY_RECORDING_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/tick.h"
#include "sim/engine/simulation.h"
#include "sim/replay/record_stream.h"
#include "sim/replay/replay.pb.h"
#include "sim/replay/run_setup.h"

namespace foothold::sim {

// A run's subsystems, hashed one by one.
struct HashRow {
  Tick ticks = 0;  // That have been run.
  std::vector<std::string> subsystems;
  std::vector<uint64_t> hashes;  // By subsystem.
};

HashRow HashRowOf(const Simulation& simulation);

// The subsystems that both rows have, and whose hashes differ.
std::vector<std::string> DifferingSubsystems(const HashRow& a, const HashRow& b);

// Describes the state after `ticks` ticks: "at tick 59" for 60, and "before tick 0".
std::string WhenReached(Tick ticks);

inline constexpr uint32_t kRecordingFormat = 1;

// The contents of a trace or checkpoint, except its hashes.
struct Recording {
  std::filesystem::path file;
  replay::v1::Header header;
  std::string scenario_text;
  RunSetup setup;
  std::optional<std::string> state;
  replay::v1::End end;

  bool is_checkpoint() const { return header.kind() == replay::v1::Header::CHECKPOINT; }
  // "trace" or "checkpoint".
  std::string kind() const { return is_checkpoint() ? "checkpoint" : "trace"; }
};

// Checks the whole file, and loads its scenario. Reads and writes no other file. An error about a
// bad file has the code "replay.truncated", "replay.damaged" or "replay.newer".
Result<std::unique_ptr<Recording>> OpenRecording(const std::filesystem::path& file);

// As OpenRecording, but leaves `setup.scenario` empty.
Result<std::unique_ptr<Recording>> DecodeRecording(const std::filesystem::path& file);

// The recording's setup with overrides applied. If an override names a file that the recording
// lacks, it is read from the disk.
Result<RunSetup> SetupWithOverrides(const Recording& recording,
                                    std::span<const std::string> overrides);

// One line: "trace of scenario 'door', seed 0, ...".
std::string Summary(const Recording& recording);

// Streams a recording's hashes.
class RecordedRows {
 public:
  // At the first row. `recording` must outlive the object.
  static Result<RecordedRows> Open(const Recording& recording);

  const HashRow& row() const { return row_; }
  bool at_last() const { return row_.ticks == recording_->end.ticks(); }
  // Requires a row that is not the last.
  Status Advance();

 private:
  RecordedRows(const Recording& recording, RecordReader reader)
      : recording_(&recording), reader_(std::move(reader)) {}

  const Recording* recording_;
  RecordReader reader_;
  replay::v1::Record block_;
  int next_value_ = 0;
  HashRow row_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_RECORDING_H_
