// Whether an agent could get somewhere. It floods the map with the oracle's geometry, and so shares
// nothing with the planners, their lattice or the cache of failures.
#ifndef FOOTHOLD_SIM_AUDIT_ROUTE_FINDER_H_
#define FOOTHOLD_SIM_AUDIT_ROUTE_FINDER_H_

#include <span>

#include "foothold/nav/nav_map.h"
#include "sim/audit/reference_geometry.h"

namespace foothold::sim {

struct RouteQuery {
  nav::ProfileId profile = 0;
  Vec3 start;
  Vec3 goal;
  double tolerance = 0;  // How near to the goal a route must end.
};

// A route is either one straight walk, or three parts: straight to the nearest reachable centre,
// over cell sides, drops and links to the centre nearest the goal, and straight to the goal. It
// keeps clear of `others`. From a start on blocked cells, the real mover must manage the first
// part. If the footprint fits only near the goal, every such place must have a route.
bool HasRoute(const nav::NavMap& map, const ReferenceGeometry& geometry, const RouteQuery& query,
              std::span<const Capsule> others = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_ROUTE_FINDER_H_
