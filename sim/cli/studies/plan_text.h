// A study's plan, for people.
#ifndef FOOTHOLD_SIM_CLI_STUDIES_PLAN_TEXT_H_
#define FOOTHOLD_SIM_CLI_STUDIES_PLAN_TEXT_H_

#include <string>

#include "sim/sweep/sweep_plan.h"

namespace foothold::sim {

// "study 'churn': 12 conditions, 9 strategies, 10 seeds, 840 runs". Not yet Printable.
std::string PlanSummary(const SweepPlan& plan);

// The summary, and a table of the scenarios, factors, strategies and seeds.
std::string PlanText(const SweepPlan& plan);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_STUDIES_PLAN_TEXT_H_
