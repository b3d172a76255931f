// Whether an agent could get somewhere. It floods the map with the oracle's geometry, and so shares
// nothing with the planners, their lattice or the cache of failures.
#ifndef FOOTHOLD_SIM_AUDIT_ROUTE_FINDER_H_
#define FOOTHOLD_SIM_AUDIT_ROUTE_FINDER_H_

#include <span>

#include "runtime/nav/map/nav_map.h"
#include "sim/audit/scenery.h"

namespace foothold::sim {

// A route leads from `start` straight to the nearest centre that it can, on from centre to centre
// over the sides of cells or over links, and to `goal` from the centre nearest to that. It takes no
// drop, and keeps a cell's width clear of `others`. A start on blocked cells must also be left
// without meeting a shape.
bool HasRoute(const nav::NavMap& map, const Scenery& scenery, nav::ProfileId profile,
              const Vec3& start, const Vec3& goal, std::span<const Capsule> others = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_ROUTE_FINDER_H_
