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

// A cell of a GridMap.
struct GridCell {
  int column = 0;
  int row = 0;

  bool operator==(const GridCell&) const = default;
};

// One line of a benchmark: find the path between two cells. Both lie inside the map, and either may
// be a wall.
struct Query {
  GridCell start;
  GridCell goal;
  double length = 0;  // As stated: in cells, 8-connected, no corner cutting. -1 for no path.
  int line = 0;       // In its file, from 1.
};

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_GRID_MAP_H_
