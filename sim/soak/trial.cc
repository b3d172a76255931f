#include "sim/soak/trial.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "sim/experiment/runner.h"

namespace foothold::sim {
namespace {

// Without the source line of a check, or MuJoCo's numbers.
std::string KindOfStop(const std::string& message) {
  return message.substr(0, std::min(message.rfind(" ("), message.find_first_of("0123456789")));
}

// A value that is missing fails in another way than one that is wrong.
std::string KindOfMiss(const std::string& message) {
  const bool wrong = message.find(", expected ") != std::string::npos;
  return (wrong ? "expected " : "no value for ") + message.substr(0, message.find(' '));
}

// Of a run whose first failure has that message.
std::string KindOfFailure(const Simulation& simulation, const Findings& findings,
                          const std::string& message) {
  if (findings.violation) return std::string(NameOf(findings.violation->invariant));
  return simulation.failure() ? KindOfStop(*simulation.failure()) : KindOfMiss(message);
}

Result<Trial> RunTrial(const scenarios::Scenario& scenario) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> simulation,
                            Simulation::Create(scenario, RunOptions::Of(scenario.spec)));
  Runner runner(*simulation);
  runner.AuditIfAsked();
  while (!runner.over()) {
    runner.Step();
    if (scenario.spec.expect().empty() && runner.calm()) break;
  }
  const reports::RunResult result = runner.Conclude();
  Trial trial = {.ticks = simulation->ticks(),
                 .hash = simulation->hash(),
                 .situations = runner.findings().situations};
  if (result.failures.empty()) return trial;
  const std::string& message = result.failures.front();
  trial.failure = {KindOfFailure(*simulation, runner.findings(), message), message};
  return trial;
}

}  // namespace

Result<Trial> Try(const scenarios::Scenario& scenario) {
  try {
    return RunTrial(scenario);
  } catch (const std::logic_error& error) {
    // A check that broke outside a tick, or the standard library's own.
    return Trial{.failure = Failure{KindOfStop(error.what()), error.what()}};
  }
}

Result<Trial> Try(const GeneratedScenario& generated) {
  const LoadedScenario loaded(generated);
  FOOTHOLD_RETURN_IF_ERROR(loaded.scenario());
  return Try(*loaded.scenario());
}

}  // namespace foothold::sim
