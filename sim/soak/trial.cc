#include "sim/soak/trial.h"

#include <memory>
#include <utility>

#include "sim/audit/auditor.h"
#include "sim/experiment/run.h"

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

Result<Trial> RunTrial(const scenarios::Scenario& scenario) {
  const RunOptions options = RunOptions::Of(scenario.spec);
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> simulation,
                            Simulation::Create(scenario, options));
  std::optional<Auditor> auditor;
  if (scenario.spec.has_audit()) auditor.emplace(scenario, options, *simulation);
  while (!simulation->finished()) {
    auditor ? auditor->Step() : simulation->Step();
    if (auditor &&
        (auditor->findings().violation || (scenario.spec.expect().empty() && auditor->calm())))
      break;
  }
  reports::RunResult result = ResultOf(*simulation, scenario.spec);
  Trial trial = {.ticks = simulation->ticks(), .hash = simulation->hash()};
  if (auditor) {
    auditor->Conclude(result);
    trial.situations = auditor->findings().situations;
  }
  if (result.failures.empty()) return trial;
  const std::string& message = result.failures.front();
  if (auditor && auditor->findings().violation) {
    trial.failure = {std::string(NameOf(auditor->findings().violation->invariant)), message};
  } else {
    trial.failure = {
        simulation->failure() ? KindOfStop(*simulation->failure()) : KindOfMiss(message), message};
  }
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

Result<Trial> Try(const Specimen& specimen) {
  const LoadedSpecimen loaded(specimen);
  FOOTHOLD_RETURN_IF_ERROR(loaded.scenario());
  return Try(*loaded.scenario());
}

}  // namespace foothold::sim
