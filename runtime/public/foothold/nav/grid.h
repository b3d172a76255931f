// Grid cells, and their positions in the XY plane.
#ifndef FOOTHOLD_NAV_GRID_H_
#define FOOTHOLD_NAV_GRID_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <cstddef>
#include <cstdlib>

#include "foothold/core/archive.h"
#include "foothold/core/vec.h"

namespace foothold::nav {

struct Cell {
  int x = 0;
  int y = 0;

  auto operator<=>(const Cell&) const = default;
  void Persist(Archive& archive) { archive.Field("x", x).Field("y", y); }
};

constexpr Cell operator+(Cell a, Cell b) { return {a.x + b.x, a.y + b.y}; }
constexpr Cell operator-(Cell a, Cell b) { return {a.x - b.x, a.y - b.y}; }
constexpr Cell operator*(Cell step, int count) { return {step.x * count, step.y * count}; }

// Offsets to the eight neighbours, anticlockwise from +X. Even indices are the straight steps.
inline constexpr int kDirections = 8;
inline constexpr std::array<Cell, kDirections> kSteps = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

// The square root of 2 as a multiple of 2^-30. Sums of steps are then exact, so that equally good
// routes tie exactly.
inline constexpr double kDiagonal = 1518500250 * 0x1p-30;

// The octile distance: the length, in cells, of the shortest route made of kSteps.
inline double Span(Cell from, Cell to) {
  const int dx = std::abs(from.x - to.x);
  const int dy = std::abs(from.y - to.y);
  return std::max(dx, dy) + (kDiagonal - 1) * std::min(dx, dy);
}

// One of the floors over a cell, counted from the lowest.
struct Location {
  Cell cell;
  int layer = 0;

  bool operator==(const Location&) const = default;
  void Persist(Archive& archive) { archive.Field("cell", cell).Field("layer", layer); }
};

// The cells from `min` to `max`, both included.
struct CellRect {
  Cell min;
  Cell max{-1, -1};

  bool empty() const { return max.x < min.x || max.y < min.y; }
  bool Contains(Cell cell) const {
    return min.x <= cell.x && cell.x <= max.x && min.y <= cell.y && cell.y <= max.y;
  }
  bool Meets(const CellRect& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
           other.min.y <= max.y;
  }
  bool operator==(const CellRect&) const = default;
  CellRect Grown(int cells) const { return {min - Cell{cells, cells}, max + Cell{cells, cells}}; }
  CellRect With(Cell cell) const {
    if (empty()) return {cell, cell};
    return {{std::min(min.x, cell.x), std::min(min.y, cell.y)},
            {std::max(max.x, cell.x), std::max(max.y, cell.y)}};
  }

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (int y = min.y; y <= max.y; ++y) {
      for (int x = min.x; x <= max.x; ++x) visit(Cell{x, y});
    }
  }
};

inline Vec2 NearestIn(const Rect& rect, Vec2 point) {
  return {std::clamp(point.x, rect.min.x, rect.max.x), std::clamp(point.y, rect.min.y, rect.max.y)};
}

// A point on a border is in the rectangle with the higher coordinates.
inline bool Holds(const Rect& rect, Vec2 point) {
  return rect.min.x <= point.x && point.x < rect.max.x && rect.min.y <= point.y &&
         point.y < rect.max.y;
}

// The least distance between two rectangles.
inline double Gap(const Rect& a, const Rect& b) {
  return Length(Vec2{std::max({a.min.x - b.max.x, b.min.x - a.max.x, 0.0}),
                     std::max({a.min.y - b.max.y, b.min.y - a.max.y, 0.0})});
}

// Replaces std::floor, which on baseline x86-64 is a call into the C library.
inline int Floor(double value) {
  const double bounded = std::clamp(value, -1e9, 1e9);
  const int toward_zero = static_cast<int>(bounded);
  return toward_zero - (bounded < toward_zero ? 1 : 0);
}

struct Grid {
  int columns = 0;
  int rows = 0;
  double cell_size = 1;
  Vec2 origin;  // The lowest corner of cell (0, 0).

  size_t size() const { return static_cast<size_t>(columns) * rows; }
  size_t Index(Cell cell) const { return static_cast<size_t>(cell.y) * columns + cell.x; }
  bool Contains(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < columns && cell.y < rows;
  }
  CellRect all() const { return {{0, 0}, {columns - 1, rows - 1}}; }
  CellRect Clip(const CellRect& rect) const {
    return {{std::max(rect.min.x, 0), std::max(rect.min.y, 0)},
            {std::min(rect.max.x, columns - 1), std::min(rect.max.y, rows - 1)}};
  }

  // From metres to units in which cell (x, y) is the square from (x, y) to (x + 1, y + 1).
  Vec2 ToCells(Vec2 point) const { return (point - origin) / cell_size; }
  // A point on a border is in the cell with the higher index. The result may be outside the grid.
  Cell CellAt(Vec2 point) const {
    const Vec2 scaled = ToCells(point);
    return {Floor(scaled.x), Floor(scaled.y)};
  }
  Vec2 Centre(Cell cell) const { return origin + Vec2{cell.x + 0.5, cell.y + 0.5} * cell_size; }
  Rect Area(const CellRect& rect) const {
    return {origin + Vec2{rect.min.x + 0.0, rect.min.y + 0.0} * cell_size,
            origin + Vec2{rect.max.x + 1.0, rect.max.y + 1.0} * cell_size};
  }
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_GRID_H_
