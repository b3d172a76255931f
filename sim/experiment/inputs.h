// Records what a run is given, so that a later run can tell an edit from a change of the program.
#ifndef FOOTHOLD_SIM_EXPERIMENT_INPUTS_H_
#define FOOTHOLD_SIM_EXPERIMENT_INPUTS_H_

#include <optional>
#include <span>
#include <string>

#include "reports/model/records.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/scenario.h"

namespace foothold::sim {

// `files` holds what loading the scenario and building its world read, but not its own file.
reports::Inputs InputsOf(const scenarios::Scenario& scenario, const scenarios::FileBundle& files);

// As InputsOf, but reads the scenario's files again, and those that `contenders` name. Nothing if
// they no longer load.
std::optional<reports::Inputs> GatherInputs(const scenarios::Scenario& scenario,
                                            std::span<const std::string> contenders = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_INPUTS_H_
