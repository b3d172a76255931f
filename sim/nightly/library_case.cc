#include "sim/nightly/library_case.h"

#include <array>
#include <map>
#include <string>
#include <utility>

#include "runtime/core/hash.h"
#include "scenarios/scenario.h"
#include "sim/experiment/inputs.h"
#include "sim/experiment/run.h"

namespace foothold::sim {
namespace {

// The nights of an older release have only this digest. Their scenarios had no `scoring`, which
// cannot change a run.
uint64_t DigestOfScenario(scenarios::Scenario scenario) {
  scenario.spec.clear_scoring();
  return Hasher().Add(CanonicalText(scenario)).value();
}

// A crowd's agents are drawn anew after an edit, so only named agents can be followed.
void KeepOnlyNamedArrivals(const v1::Scenario& spec, reports::RunResult& run) {
  std::map<std::string, reports::AgentResult> named;
  for (const v1::Agent& agent : spec.agents()) {
    const auto result = run.agents.find(agent.name());
    if (result != run.agents.end() && (agent.has_goal() || agent.has_chase()))
      named[agent.name()].arrived = result->second.arrived;
  }
  run.agents = std::move(named);
}

}  // namespace

Status RunLibraryCase(const std::filesystem::path& file, reports::regress::Case& item) {
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Scenario scenario, scenarios::LoadScenario(file));
  item.input = DigestOfScenario(scenario);
  item.resolved_scenario = CanonicalText(scenario);
  item.inputs = GatherInputs(scenario);
  FOOTHOLD_ASSIGN_OR_RETURN(item.run, RunScenario(scenario, RunOptions::Of(scenario.spec)));
  if (item.run.status == reports::RunStatus::kExpectationFailed) {
    // As the run stood when its expectations were checked, since they may name these two fields.
    reports::RunResult checked = item.run;
    checked.status = reports::RunStatus::kOk;
    checked.failures.clear();
    item.unmet = FindUnmetExpectations(checked, ExpectationsOf(scenario.spec));
  }
  KeepOnlyNamedArrivals(scenario.spec, item.run);
  return {};
}

Result<reports::RunResult> RunOnOtherSeed(const std::filesystem::path& file, uint64_t seed) {
  const std::array<std::string, 2> overrides = {"expect=", "audit="};
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Scenario scenario,
                            scenarios::LoadScenario(file, overrides));
  RunOptions options = RunOptions::Of(scenario.spec);
  options.seed = seed;
  options.shadows.clear();
  FOOTHOLD_ASSIGN_OR_RETURN(reports::RunResult run, RunScenario(scenario, options));
  KeepOnlyNamedArrivals(scenario.spec, run);
  return run;
}

}  // namespace foothold::sim
