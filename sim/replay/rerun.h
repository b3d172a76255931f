// Runs a recording again: gets back to the moment at which it begins, and verifies each tick of a
// trace.
#ifndef FOOTHOLD_SIM_REPLAY_RERUN_H_
#define FOOTHOLD_SIM_REPLAY_RERUN_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foothold/core/result.h"
#include "sim/engine/simulation.h"
#include "sim/experiment/run.h"
#include "sim/replay/recording.h"

namespace foothold::sim {

// Whether the recording has a state that this program can read. The layout of saved state depends
// on the source code, so the source and the platform must both be the same.
bool HasReadableState(const Recording& recording);

// Restores the state if it is readable, and otherwise calls RerunToBeginning(). Either way the
// stored hashes are verified. `recording` must outlive the simulation.
Result<std::unique_ptr<Simulation>> Resume(const Recording& recording,
                                           const Progress& progress = {});

// The run where a trace begins: new, or resumed if the trace is that of a resumed run.
Result<std::unique_ptr<Simulation>> StartTrace(const Recording& trace);

// Runs the embedded scenario up to the recording's first tick. Fails with kNotComparable if the
// state is then different.
Result<std::unique_ptr<Simulation>> RerunToBeginning(const Recording& recording,
                                                     const Progress& progress = {});

// Fails with kNotComparable for hashes from another platform.
Status CheckPlatform(const Recording& recording);

// Runs a trace again. Any difference from the trace is an error with the code kDiverged, which
// names the tick and the subsystems. The rerun is over after any error.
class Rerun {
 public:
  // `trace` must outlive the rerun.
  static Result<Rerun> Begin(const Recording& trace);

  Simulation& simulation() { return *simulation_; }
  // It has run every tick that the trace has hashes for.
  bool at_end() const { return rows_.at_last(); }

  // Audits the rerun if the run was audited. Call it first, and not for a watched simulation.
  void Audit();

  // Requires a rerun that is not at its end.
  Status Step();
  // Steps until that many ticks have been run, or to the end. Calls `progress` after each tick.
  Status RunTo(Tick ticks, const Progress& progress = {});
  // At the end: checks that the run stops or fails as it did, with the same results.
  Status Finish();

 private:
  friend Status Replay(const Recording& trace, const Progress& progress);

  static Result<Rerun> Open(const Recording& trace);
  Rerun(const Recording& trace, RecordedRows rows, std::unique_ptr<Simulation> simulation)
      : trace_(&trace),
        rows_(std::move(rows)),
        simulation_(std::move(simulation)),
        runner_(*simulation_) {}

  void StepRunner();
  Status CheckRow() const;
  replay::v1::End Conclude();
  Error Diverged(std::string_view how) const;

  const Recording* trace_;
  RecordedRows rows_;
  std::unique_ptr<Simulation> simulation_;
  Runner runner_;
};

// Reruns and verifies a whole trace. A run that failed passes if it fails in the same way.
Status Replay(const Recording& trace, const Progress& progress = {});

struct FieldDifference {
  std::string path;
  std::string a;
  std::string b;
};

// How two runs' ends differ: in failure, else in length, else in the results that both have.
std::vector<FieldDifference> EndDifferences(const replay::v1::End& a, const replay::v1::End& b);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_RERUN_H_
