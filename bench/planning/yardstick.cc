#include "bench/planning/yardstick.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>

namespace foothold::bench::yardstick {

// NOLINTBEGIN: it is kept to the letter.
double Search(const Grid& grid, int start_x, int start_y, int goal_x, int goal_y) {
  const double diagonal = std::sqrt(2.0);
  const auto estimate = [&](int x, int y) {
    const int dx = std::abs(x - goal_x), dy = std::abs(y - goal_y);
    return std::max(dx, dy) + (diagonal - 1) * std::min(dx, dy);
  };
  std::vector<double> cost(grid.width * grid.height, INFINITY);
  std::vector<bool> closed(cost.size());
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  cost[start_y * grid.width + start_x] = 0;
  open.emplace(0, start_y * grid.width + start_x);
  while (!open.empty()) {
    const int cell = open.top().second, x = cell % grid.width, y = cell / grid.width;
    open.pop();
    if (x == goal_x && y == goal_y) return cost[cell];
    if (closed[cell]) continue;
    closed[cell] = true;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        if (!grid.Free(x + dx, y + dy) || !grid.Free(x + dx, y) || !grid.Free(x, y + dy)) continue;
        const int next = cell + dy * grid.width + dx;
        const double through = cost[cell] + (dx && dy ? diagonal : 1);
        if (through >= cost[next]) continue;
        cost[next] = through;
        open.emplace(through + estimate(x + dx, y + dy), next);
      }
    }
  }
  return -1;
}
// NOLINTEND

}  // namespace foothold::bench::yardstick
