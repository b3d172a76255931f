#include "sim/experiment/run.h"

#include <memory>
#include <vector>

#include "reports/model/expectation.h"

namespace foothold::sim {

std::vector<reports::Expectation> ExpectationsOf(const v1::Scenario& spec) {
  std::vector<reports::Expectation> expectations;
  for (const v1::Expectation& written : spec.expect()) {
    reports::Expectation& expectation = expectations.emplace_back(written.value());
    if (written.has_min()) expectation.min = written.min();
    if (written.has_max()) expectation.max = written.max();
    if (written.has_equals()) expectation.equals = written.equals();
  }
  return expectations;
}

Result<reports::RunResult> RunScenario(const scenarios::Scenario& scenario,
                                       const RunOptions& options, const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> simulation,
                            Simulation::Create(scenario, options));
  return RunToEnd(*simulation, progress);
}

reports::RunResult RunToEnd(Simulation& simulation, const Progress& progress) {
  Runner runner(simulation);
  runner.AuditIfAsked();
  while (!runner.over()) {
    runner.Step();
    if (progress) progress(simulation.ticks(), simulation.scenario().spec.max_ticks());
  }
  return runner.Conclude();
}

reports::RunResult ResultOf(const Simulation& simulation, const v1::Scenario& spec) {
  reports::RunResult result = simulation.Report();
  if (result.status != reports::RunStatus::kOk) return result;
  result.failures = reports::CheckExpectations(result, ExpectationsOf(spec));
  if (!result.failures.empty()) result.status = reports::RunStatus::kExpectationFailed;
  return result;
}

void Runner::AuditIfAsked() {
  if (simulation_.scenario().spec.has_audit()) auditor_ = std::make_unique<Auditor>(simulation_);
}

reports::RunResult Runner::Conclude() {
  reports::RunResult result = ResultOf(simulation_, simulation_.scenario().spec);
  if (auditor_) auditor_->Conclude(result);
  return result;
}

const Findings& Runner::findings() const {
  static const Findings kNone;
  return auditor_ ? auditor_->findings() : kNone;
}

}  // namespace foothold::sim
