// A grid's wall cells, as solid shapes.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_WALLS_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_WALLS_H_

#include <cstdint>
#include <vector>

#include "foothold/geometry/shape.h"
#include "foothold/nav/grid.h"
#include "scenarios/maps/grid_map.h"

namespace foothold::sim {

inline nav::Grid GridOf(const scenarios::GridMap& map) {
  return {map.columns, map.rows, map.cell_size, map.origin};
}

// A box over `cells`, from the ground up.
Aabb Block(const nav::Grid& grid, const nav::CellRect& cells, double height);

// Covers the walls among `cells` with few boxes, and turns those cells into floor.
std::vector<PosedShape> TakeWalls(scenarios::GridMap& map, const nav::CellRect& cells,
                                  double height);

inline constexpr double kThickestDoorway = 3;  // In metres.

// Places, `width` cells wide and apart from each other, where taking out a piece of wall would join
// the floors on its two sides.
std::vector<nav::CellRect> FindDoorways(const scenarios::GridMap& map, int width, uint64_t seed);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_WALLS_H_
