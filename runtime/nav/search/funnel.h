#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_FUNNEL_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_FUNNEL_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/nav/grid.h"

namespace foothold::nav {

// The funnel algorithm: finds the shortest line through a corridor of rectangles whose corners are
// the centres of cells. The arithmetic is exact.
class Funnel {
 public:
  void Begin(Cell start);
  // Extends the corridor. The cells `first` to `last` lie in rising order along one side of the
  // last rectangle. The next rectangle holds the cells one `step` beyond them.
  void Cross(Cell first, Cell last, Cell step);
  // Returns the corners of the shortest line to `end`, and then `end`. Corners may repeat.
  std::span<const Cell> Finish(Cell end);

 private:
  // A rectangle may be just a line or a point, so each is grown by 1 / kScale of a cell to give it
  // an interior. That is too little to change which side of a line any centre lies on.
  static constexpr int64_t kScale = 1 << 17;

  struct Point {
    int64_t x = 0;
    int64_t y = 0;
  };
  struct Gate {
    Point left;
    Point right;
  };

  static Point Near(Cell cell, Cell nudge) {
    return {cell.x * kScale + nudge.x, cell.y * kScale + nudge.y};
  }
  // Returns the gate that holds the next corner after `apex`, which lies on gate `from`, and moves
  // the apex there.
  size_t NextCorner(size_t from, Point& apex) const;

  std::vector<Gate> gates_;
  std::vector<Cell> corners_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_FUNNEL_H_
