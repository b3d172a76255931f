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
  double tolerance = 0;  // How near to the goal it must end.
};

// A route is a straight walk, or leads from the start straight to the nearest centre that it can,
// on over the sides of cells, drops and links, and to the goal from the centre nearest to that. It
// keeps clear of `others`. From a start on blocked cells, the mover must really make that first
// walk. Where the footprint fits only near the goal, an agent may make for any such place, so there
// must be a route to each.
bool HasRoute(const nav::NavMap& map, const ReferenceGeometry& geometry, const RouteQuery& query,
              std::span<const Capsule> others = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_ROUTE_FINDER_H_
