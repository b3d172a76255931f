#ifndef FOOTHOLD_SIM_ENGINE_WORLD_CHURN_SITES_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_CHURN_SITES_H_

#include <cstddef>
#include <vector>

#include "foothold/nav/grid.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/scenario_agents.h"
#include "sim/engine/world/used_floors.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// Where obstacles may appear, worked out before the first tick. Sites are drawn uniformly from
// these lists, so a likelier site is listed more often.
struct ChurnSites {
  int side = 1;                        // An obstacle's side, in cells.
  std::vector<nav::Location> corners;  // The floor in the lowest cell of each site.
  std::vector<size_t> doors;           // Indices into World::doors().

  nav::CellRect Square(nav::Cell corner) const {
    return {corner, corner + nav::Cell{side - 1, side - 1}};
  }
};

// For obstacles of the size and placement that `churn` gives.
ChurnSites FindChurnSites(const v1::Churn& churn, const World& world, const UsedFloors& floors,
                          const ScenarioAgents& scenario_agents);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_CHURN_SITES_H_
