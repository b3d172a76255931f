// Runs a trace again, and verifies each tick against it.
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
#include "sim/experiment/runner.h"
#include "sim/replay/recording.h"

namespace foothold::sim {

// Any difference from the trace is an error with the code kDiverged, which names the tick and the
// subsystems. The rerun is over after any error.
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
  // Steps until that many ticks have been run, or to the end.
  Status RunTo(Tick ticks, const Progress& progress = {});
  // At the end: checks that the run stops or fails as it did, with the same results.
  Status Finish();

 private:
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
