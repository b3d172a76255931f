#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_NAVMESH_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_NAVMESH_H_

#include <memory>

#include "foothold/nav/planner.h"

namespace foothold::nav {

// A* over rectangles and the portals between them, followed by the funnel algorithm.
std::unique_ptr<Planner> MakeNavMeshPlanner(const PlannerSettings& settings);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_NAVMESH_H_
