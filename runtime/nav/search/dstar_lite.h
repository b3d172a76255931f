#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_DSTAR_LITE_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_DSTAR_LITE_H_

#include <memory>

#include "foothold/nav/planner.h"

namespace foothold::nav {

// D* Lite, with a capped pool of searches that wait for their agent to ask again.
std::unique_ptr<Planner> MakeDStarLitePlanner(const PlannerSettings& settings);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_DSTAR_LITE_H_
