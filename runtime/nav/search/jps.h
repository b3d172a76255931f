#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_JPS_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_JPS_H_

#include <memory>

#include "foothold/nav/planner.h"

namespace foothold::nav {

// Jump point search, which skips over the many equal routes across flat ground of cost 1.
std::unique_ptr<Planner> MakeJpsPlanner(const PlannerSettings& settings);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_JPS_H_
