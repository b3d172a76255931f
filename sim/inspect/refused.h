// Finds the places that a profile cannot cross, and why. Each function gives one record for each
// place, with `separates` and `matters` unset.
#ifndef FOOTHOLD_SIM_INSPECT_REFUSED_H_
#define FOOTHOLD_SIM_INSPECT_REFUSED_H_

#include <vector>

#include "reports/inspect/level_report.h"
#include "sim/inspect/regions.h"
#include "sim/inspect/subject.h"

namespace foothold::sim {

// Edges up and down that have no link or drop, about one for each metre.
std::vector<reports::RefusedRecord> FindRefusedEdges(const Subject& subject,
                                                     const Regions& regions);

// Short ways between two regions at one height that are too narrow, too low, or have a gap in the
// floor. With `walls`, also those that are shut altogether.
std::vector<reports::RefusedRecord> FindRefusedPassages(const Subject& subject,
                                                        const Regions& regions, bool walls);

// The parts of anchor graphs that cannot be used. Nodes with the same reason share a record.
std::vector<reports::RefusedRecord> FindRefusedAnchors(const Subject& subject,
                                                       const Regions& regions);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_INSPECT_REFUSED_H_
