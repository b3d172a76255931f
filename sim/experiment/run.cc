#include "sim/experiment/run.h"

#include <memory>
#include <optional>
#include <vector>

#include "reports/expectation.h"
#include "sim/audit/auditor.h"

namespace foothold::sim {
namespace {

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

}  // namespace

Result<reports::RunResult> RunScenario(const scenarios::Scenario& scenario,
                                       const RunOptions& options, const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> simulation,
                            Simulation::Create(scenario, options));
  std::optional<Auditor> auditor;
  if (scenario.spec.has_audit()) auditor.emplace(scenario, options, *simulation);
  while (!simulation->finished() && !(auditor && auditor->findings().violation)) {
    auditor ? auditor->Step() : simulation->Step();
    if (progress) progress(simulation->ticks(), scenario.spec.max_ticks());
  }
  reports::RunResult result = ResultOf(*simulation, scenario.spec);
  if (auditor) auditor->Conclude(result);
  return result;
}

reports::RunResult ResultOf(const Simulation& simulation, const v1::Scenario& spec) {
  reports::RunResult result = simulation.Report();
  if (result.status != reports::RunStatus::kOk) return result;
  result.failures = reports::CheckExpectations(result, ExpectationsOf(spec));
  if (!result.failures.empty()) result.status = reports::RunStatus::kExpectationFailed;
  return result;
}

}  // namespace foothold::sim
