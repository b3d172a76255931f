#ifndef FOOTHOLD_SIM_EXPERIMENT_RUN_H_
#define FOOTHOLD_SIM_EXPERIMENT_RUN_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/expectation.h"
#include "reports/model/records.h"
#include "scenarios/scenario.h"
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

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_RUN_H_
