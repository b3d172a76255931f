// Where churn may fall. Worked out once, from the world as it is before the first tick.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_CHURN_SITES_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_CHURN_SITES_H_

#include <cstdint>
#include <vector>

#include "foothold/nav/grid.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/scenario_agents.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// A site is drawn from a list with equal chances, and stands in it as often as it is likely.
struct ChurnSites {
  int side = 1;                    // Of an obstacle, in cells.
  std::vector<nav::Cell> corners;  // Each an obstacle's lowest cell.
  std::vector<size_t> doors;       // Into World::doors().

  nav::CellRect Square(nav::Cell corner) const {
    return {corner, corner + nav::Cell{side - 1, side - 1}};
  }
};

ChurnSites FindChurnSites(const v1::Churn& churn, const World& world,
                          const ScenarioAgents& scenario_agents);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_CHURN_SITES_H_
