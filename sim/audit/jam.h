// Whether solid agents could get past one another, if they moved one at a time.
#ifndef FOOTHOLD_SIM_AUDIT_JAM_H_
#define FOOTHOLD_SIM_AUDIT_JAM_H_

#include <optional>
#include <vector>

#include "sim/audit/route_finder.h"

namespace foothold::sim {

struct JamMember {
  Capsule body;
  RouteFinder* finder = nullptr;           // For its profile. Null if it cannot be asked to move.
  std::optional<Destination> destination;  // If it is on its way to one.
  RouteLegs path;                          // The rest of its own path, if it has one.
};

// Searches for moves that bring members[index] to its destination, and then each travelling member
// that made way to its own. A member may first back off, and those in its way walk clear of its
// route. True proves that the members can pass. False means that no such moves were found.
bool CanGetPast(std::vector<JamMember> members, size_t index);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_JAM_H_
