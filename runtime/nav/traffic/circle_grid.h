#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_CIRCLE_GRID_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_CIRCLE_GRID_H_

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "foothold/nav/grid.h"

namespace foothold::nav {

// A spatial hash of circles. The grid wraps round, so it covers the whole plane with memory in
// proportion to the number of circles. Moving a circle never allocates.
class CircleGrid {
 public:
  // Makes room for the next id, which has no circle yet.
  void AddId();
  void Put(uint32_t id, Vec2 centre, double radius);
  void Remove(uint32_t id);

  // Calls visit(id), once and in no particular order, for each circle within `reach` of `point`.
  template <typename Visit>
  void ForEachNear(Vec2 point, double reach, Visit visit) const {
    const Vec2 corner = {reach + widest_, reach + widest_};
    const Cell first = SquareAt(point - corner);
    const Cell last = SquareAt(point + corner);
    const Cell extent = {std::min(last.x - first.x, side_ - 1),
                         std::min(last.y - first.y, side_ - 1)};
    CellRect{first, first + extent}.ForEach([&](Cell square) {
      for (uint32_t id = heads_[ListOf(square)]; id != kNone; id = circles_[id].next) {
        const Circle& circle = circles_[id];
        const double limit = reach + circle.radius;
        if (LengthSquared(circle.centre - point) <= limit * limit) visit(id);
      }
    });
  }

 private:
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
  static constexpr double kSquaresPerMetre = 0.25;

  struct Circle {
    Vec2 centre;
    double radius = 0;
    uint32_t list = kNone;
    uint32_t next = kNone;  // In that list.
  };

  static Cell SquareAt(Vec2 point) {
    return {Floor(point.x * kSquaresPerMetre), Floor(point.y * kSquaresPerMetre)};
  }
  uint32_t ListOf(Cell square) const {
    return (square.y & (side_ - 1)) * side_ + (square.x & (side_ - 1));
  }
  void AddToList(uint32_t id);

  std::vector<Circle> circles_;            // By id.
  int side_ = 1;                           // In squares. A power of two.
  std::vector<uint32_t> heads_ = {kNone};  // The first circle of each list.
  double widest_ = 0;                      // The largest radius ever stored.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_CIRCLE_GRID_H_
