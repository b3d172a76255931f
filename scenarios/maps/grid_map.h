#ifndef FOOTHOLD_SCENARIOS_MAPS_GRID_MAP_H_
#define FOOTHOLD_SCENARIOS_MAPS_GRID_MAP_H_

#include <cstddef>
#include <vector>

#include "foothold/core/vec.h"

namespace foothold::scenarios {

// Walls and floor costs, from whichever source. Rows run along +Y.
struct GridMap {
  static constexpr double kWall = 0;

  int columns = 0;
  int rows = 0;
  double cell_size = 1;
  Vec2 origin;                // The lowest corner of cell (0, 0).
  std::vector<double> cells;  // Row by row: the cost per metre, or kWall.

  double& At(int column, int row) { return cells[static_cast<size_t>(row) * columns + column]; }
  double At(int column, int row) const {
    return cells[static_cast<size_t>(row) * columns + column];
  }
  bool Contains(int column, int row) const {
    return column >= 0 && row >= 0 && column < columns && row < rows;
  }
  bool IsFloor(int column, int row) const {
    return Contains(column, row) && At(column, row) != kWall;
  }
};

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_GRID_MAP_H_
