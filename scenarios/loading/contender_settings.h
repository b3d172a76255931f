// What a contender may change in a scenario. All contenders must face the same task.
#ifndef FOOTHOLD_SCENARIOS_LOADING_CONTENDER_SETTINGS_H_
#define FOOTHOLD_SCENARIOS_LOADING_CONTENDER_SETTINGS_H_

#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/scenario.h"

namespace foothold::scenarios {

// Returns a copy of `task` with `settings` applied. A setting may change one field of `navigation`,
// or of a profile that is in use, unless that field is part of the task. Settings apply after the
// defaults, so a trace's copy of the scenario gives the same result. Reads files only if a setting
// changes a profile.
Result<Scenario> WithContenderSettings(const Scenario& task, std::span<const std::string> settings);

bool HaveSameProfiles(const Scenario& a, const Scenario& b);

// The fields of the guard and the budgets in which `changed` differs, each as "no_guard=true".
std::vector<std::string> GuardAndBudgetDifferences(const Scenario& task, const Scenario& changed);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_CONTENDER_SETTINGS_H_
