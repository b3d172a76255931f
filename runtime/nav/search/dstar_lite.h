#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_DSTAR_LITE_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_DSTAR_LITE_H_

#include <memory>

#include "foothold/nav/planner.h"

namespace foothold::nav {

// D* Lite. A bounded pool keeps earlier searches, to be repaired when their agent replans.
std::unique_ptr<Planner> MakeDStarLitePlanner(const PlannerSettings& settings);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_DSTAR_LITE_H_
