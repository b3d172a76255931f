// The cells under a straight leg: those that its footprint touches, and those on its centre line.
#ifndef FOOTHOLD_NAV_FOOTPRINT_H_
#define FOOTHOLD_NAV_FOOTPRINT_H_

#include <algorithm>
#include <cmath>

#include "foothold/nav/grid.h"

namespace foothold::nav {

// A footprint touches a cell when it overlaps the cell by more than this, in metres. Without the
// margin, rounding would decide whether a body fits a gap of exactly its width.
inline constexpr double kTouchMargin = 1e-6;
// A centre line crosses a cell when more than this length of it, in cells, lies inside the cell.
inline constexpr double kCrossingMargin = 1e-9;

// The cells `first` to `last` of one row.
struct RowSpan {
  int first = 0;
  int last = -1;
};

// A disc swept along a segment. Its cells may lie outside the grid.
class Footprint {
 public:
  Footprint(const Grid& grid, Vec2 from, Vec2 to, double radius);

  bool moves() const { return length_ > 0; }
  int first_row() const { return Floor(std::min(from_.y, to_.y) - reach_); }
  int last_row() const { return -Floor(-std::max(from_.y, to_.y) - reach_) - 1; }
  // The touched cells of a row from first_row() to last_row().
  RowSpan Row(int row) const { return {Floor(-Extent(row, -1)), -Floor(-Extent(row, 1)) - 1}; }

  // An `area` is in the units of Grid::ToCells().
  bool Touches(Cell cell) const;
  bool Touches(const Rect& area) const;
  bool StartsOn(const Rect& area) const;
  // Whether the disc touches the area. Starting on the area and only moving out does not count.
  bool RunsInto(const Rect& area) const;
  // How far the disc travels, in metres, before it touches `area`. Requires Touches(area).
  double DistanceToContact(const Rect& area) const;

  // Calls visit(row, span) for each row of the footprint, clipped to the grid.
  template <typename Visit>
  void ForEachRow(const Grid& grid, Visit visit) const {
    const int last = std::min(last_row(), grid.rows - 1);
    for (int row = std::max(first_row(), 0); row <= last; ++row) {
      const RowSpan span = Row(row);
      visit(row, RowSpan{std::max(span.first, 0), std::min(span.last, grid.columns - 1)});
    }
  }

 private:
  // How far the footprint reaches within a row, measured along +X (side 1) or -X (side -1).
  double Extent(int row, double side) const;
  double DistanceTo(const Rect& area) const;

  // In cells.
  Vec2 from_;
  Vec2 to_;
  Vec2 heading_;
  double length_;
  double reach_;
  double cell_size_;
};

// Calls visit(cell, begin, end) for each cell that the segment crosses, in order, with the
// distances in metres at which it enters and leaves. Cells outside the grid are left out.
template <typename Visit>
void ForEachCrossing(const Grid& grid, Vec2 from, Vec2 to, Visit visit) {
  const Vec2 start = grid.ToCells(from);
  const Vec2 delta = grid.ToCells(to) - start;
  const double length = Length(delta);
  const auto exit_along = [length](int index, double origin, double change) {
    return change == 0 ? kInfinity : (index + (change > 0 ? 1 : 0) - origin) / change * length;
  };
  Cell cell = grid.CellAt(from);
  double begin = 0;
  while (begin < length) {
    const double exit_x = exit_along(cell.x, start.x, delta.x);
    const double exit_y = exit_along(cell.y, start.y, delta.y);
    const double end = std::min({exit_x, exit_y, length});
    if (end - begin > kCrossingMargin && grid.Contains(cell)) {
      visit(cell, begin * grid.cell_size, end * grid.cell_size);
    }
    if (exit_x <= exit_y) {
      cell.x += delta.x > 0 ? 1 : -1;
    } else {
      cell.y += delta.y > 0 ? 1 : -1;
    }
    begin = end;
  }
}

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_FOOTPRINT_H_
