// The built-in planners other than A*. Each is listed in planner.cc.
#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_BUILT_IN_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_BUILT_IN_H_

#include <memory>

#include "foothold/nav/planner.h"

namespace foothold::nav {

// Jump point search, which skips over the many equal routes across flat ground of cost 1.
std::unique_ptr<Planner> MakeJpsPlanner(const PlannerSettings& settings);

// D* Lite. A bounded pool keeps earlier searches, to be repaired when their agent replans.
std::unique_ptr<Planner> MakeDStarLitePlanner(const PlannerSettings& settings);

// A* over rectangles and the portals between them, followed by the funnel algorithm.
std::unique_ptr<Planner> MakeNavMeshPlanner(const PlannerSettings& settings);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_BUILT_IN_H_
