#ifndef FOOTHOLD_SIM_EXPERIMENT_RUNNER_H_
#define FOOTHOLD_SIM_EXPERIMENT_RUNNER_H_

#include <memory>

#include "reports/model/records.h"
#include "sim/audit/auditor.h"
#include "sim/audit/findings.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {

// Steps a simulation to its result, in the same way with an audit as without.
//
//   Runner runner(simulation);
//   runner.AuditIfAsked();
//   while (!runner.over()) runner.Step();
//   const reports::RunResult result = runner.Conclude();
class Runner {
 public:
  // `simulation` must outlive the runner.
  explicit Runner(Simulation& simulation) : simulation_(simulation) {}

  // Audits the run if its scenario has an `audit`. Requires a simulation that has not stepped, and
  // has no watcher.
  void AuditIfAsked();
  bool audited() const { return auditor_ != nullptr; }

  // The simulation has finished, or the audit has found a broken invariant.
  bool over() const { return simulation_.finished() || findings().violation; }
  // Whether the auditor finds the run calm. Always false without an audit.
  bool calm() const { return auditor_ && auditor_->calm(); }
  // Requires a simulation that is not finished.
  void Step() { auditor_ ? auditor_->Step() : simulation_.Step(); }
  // Checks the scenario's expectations, and makes the audit's last checks.
  reports::RunResult Conclude();

  // Empty without an audit.
  const Findings& findings() const;

 private:
  Simulation& simulation_;
  std::unique_ptr<Auditor> auditor_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_RUNNER_H_
