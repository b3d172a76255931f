// A plain A* that serves as the unit of time for planners. Published ratios depend on its being
// exactly as it is: do not improve it.
#ifndef FOOTHOLD_BENCH_PLANNING_YARDSTICK_H_
#define FOOTHOLD_BENCH_PLANNING_YARDSTICK_H_

#include <string>
#include <vector>

namespace foothold::bench::yardstick {

struct Grid {
  int width = 0, height = 0;
  std::vector<std::string> rows;
  bool Free(int x, int y) const {
    return x >= 0 && y >= 0 && x < width && y < height && rows[y][x] == '.';
  }
};

// Returns the length of the shortest route, or -1.
double Search(const Grid& grid, int start_x, int start_y, int goal_x, int goal_y);

}  // namespace foothold::bench::yardstick

#endif  // FOOTHOLD_BENCH_PLANNING_YARDSTICK_H_
