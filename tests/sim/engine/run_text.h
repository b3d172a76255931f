// Scenarios written in tests.
#ifndef FOOTHOLD_TESTS_SIM_ENGINE_RUN_TEXT_H_
#define FOOTHOLD_TESTS_SIM_ENGINE_RUN_TEXT_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "reports/model/records.h"
#include "scenarios/scenario.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {

// Each throws, and so fails the test, if the scenario is refused.
scenarios::Scenario ScenarioOf(std::string_view text,
                               const std::vector<std::string>& overrides = {});
std::unique_ptr<Simulation> Start(const scenarios::Scenario& scenario);

// Runs to the end. Expects that the run does not fail, and that nothing stale is applied.
reports::RunResult Finish(Simulation& simulation);
reports::RunResult RunText(std::string_view text, const std::vector<std::string>& overrides = {});

// Why the scenario is refused, by the loader or the engine. Empty if it is not.
std::string Refusal(std::string_view text);

// Expects that a run which is saved and restored into a fresh simulation every `period` ticks has
// the same hash on each tick, and the same result, as one that is not.
void ExpectSavingChangesNothing(const scenarios::Scenario& scenario, Tick period);

inline double Get(const reports::RunResult& run, reports::Metric metric) {
  return run.metrics.Get(metric).value();
}
inline double Get(const reports::RunResult& run, const std::string& shadow,
                  reports::Metric metric) {
  return run.shadow.at(shadow).Get(metric).value();
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_TESTS_SIM_ENGINE_RUN_TEXT_H_
