// Runs one scenario to its result.
#ifndef FOOTHOLD_SIM_EXPERIMENT_RUN_H_
#define FOOTHOLD_SIM_EXPERIMENT_RUN_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/expectation.h"
#include "reports/model/records.h"
#include "scenarios/scenario.h"
#include "sim/audit/auditor.h"
#include "sim/audit/findings.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {

// Receives how much of the work is done. Calls never overlap.
using Progress = std::function<void(int64_t done, int64_t total)>;

std::vector<reports::Expectation> ExpectationsOf(const v1::Scenario& spec);

// The result of a finished run, with the scenario's expectations checked.
reports::RunResult ResultOf(const Simulation& simulation, const v1::Scenario& spec);

// Runs a scenario to its end, and checks its expectations and any audit. An error is bad input: a
// run that fails is a result.
Result<reports::RunResult> RunScenario(const scenarios::Scenario& scenario,
                                       const RunOptions& options, const Progress& progress = {});

// The same for a simulation that has not stepped.
reports::RunResult RunToEnd(Simulation& simulation, const Progress& progress = {});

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

#endif  // FOOTHOLD_SIM_EXPERIMENT_RUN_H_
