// The part of the floor that a crowd lives in. It depends on the scenario's profile alone.
#ifndef FOOTHOLD_SIM_ENGINE_AGENTS_CROWD_REGION_H_
#define FOOTHOLD_SIM_ENGINE_AGENTS_CROWD_REGION_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/scenario.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// The sorted lattice ids, on the first task map, of the region that holds the crowd's `near`.
// Without `near`, of the largest region that touches the ground, or else of the largest of all. A
// region is connected by walks, and by links that lead both ways. Fails if `near` lies in no
// region.
Result<std::vector<uint32_t>> CrowdRegion(const scenarios::Scenario& scenario, int index,
                                          const World& world);

// In square metres.
struct CrowdAreas {
  double region = 0;  // The floor that the crowd's body covers somewhere in its region.
  double level = 0;   // All the floor that it could stand on.
};

// Requires a crowd that has a region, and a world in which no tick has run.
CrowdAreas AreasOfCrowd(const scenarios::Scenario& scenario, int index, const World& world);

// An error if a crowd has no `near`, and its body can reach less than a quarter of the floor that a
// point could. A comparison would then measure little of the map. Both functions require a world in
// which no tick has run.
std::optional<Error> ConfinementOf(const scenarios::Scenario& scenario, int index,
                                   const World& world);
std::vector<Error> ConfinedCrowds(const scenarios::Scenario& scenario, const World& world);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_AGENTS_CROWD_REGION_H_
