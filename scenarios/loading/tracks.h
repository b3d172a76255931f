#ifndef FOOTHOLD_SCENARIOS_LOADING_TRACKS_H_
#define FOOTHOLD_SCENARIOS_LOADING_TRACKS_H_

#include <cstddef>

#include "scenarios/scenario.h"

namespace foothold::scenarios {

// How many movers `spec.movers(group)` stands for. Requires that its tracks, if any, are loaded.
size_t CountMovers(const Scenario& scenario, int group);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_TRACKS_H_
