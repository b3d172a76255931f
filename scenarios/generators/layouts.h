// The layouts behind Generate(). Sizes are in cells.
#ifndef FOOTHOLD_SCENARIOS_GENERATORS_LAYOUTS_H_
#define FOOTHOLD_SCENARIOS_GENERATORS_LAYOUTS_H_

#include <vector>

#include "runtime/core/random.h"
#include "scenarios/maps/grid_map.h"

namespace foothold::scenarios {

inline constexpr double kPlainFloor = 1;

struct WarehouseLayout {
  int wall = 0;
  int shelf_length = 0;
  int shelf_depth = 0;
  int aisle = 0;
  int pallet = 0;
  double clutter = 0;
};

// Rooms joined by doors. A maze is rooms as wide as their doors.
struct RoomsLayout {
  int wall = 0;
  int room = 0;
  int door = 0;
  double extra_doors = 0;
  bool stretch = false;  // Whether rooms, not the outer wall, take up the cells that are left over.
};

// Each draws on a grid that is all wall, and large enough.
void DrawWarehouse(const WarehouseLayout& layout, RandomStream& random, GridMap& grid);
void DrawRooms(const RoomsLayout& layout, RandomStream& random, GridMap& grid);
void DrawScatter(int obstacle, double density, RandomStream& random, GridMap& grid);

// The cells from `begin` up to, but not including, `end`.
struct Span {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
};

void Fill(GridMap& grid, Span columns, Span rows, double value);

// Joins node (x, y) of a lattice to the next along X, or else along Y.
struct Link {
  int x = 0;
  int y = 0;
  bool along_x = false;
  bool in_tree = false;
};

// Every link of a lattice. Those in the tree form a random maze that reaches every node.
std::vector<Link> LinkLattice(int columns, int rows, RandomStream& random);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_GENERATORS_LAYOUTS_H_
