#include "sim/engine/world/walls.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "runtime/core/random.h"

namespace foothold::sim {
namespace {

using nav::Cell;
using nav::CellRect;

constexpr size_t kMostDoorways = 1024;

int CountFloor(const scenarios::GridMap& map, const CellRect& cells) {
  int count = 0;
  cells.ForEach([&](Cell cell) { count += map.IsFloor(cell.x, cell.y) ? 1 : 0; });
  return count;
}

// The doorway that begins at `corner` and leads along `through`, which is +X or +Y.
std::optional<CellRect> DoorwayAt(const scenarios::GridMap& map, Cell corner, Cell through,
                                  int width) {
  const Cell across = {through.y * (width - 1), through.x * (width - 1)};
  const auto is_floor = [&](Cell first) {
    return CountFloor(map, {first, first + across}) == width;
  };
  if (!is_floor(corner - through)) return std::nullopt;
  Cell last = corner;
  for (int depth = 1; depth <= std::max(1.0, kThickestDoorway / map.cell_size); ++depth) {
    if (is_floor(last + through)) return CellRect{corner, last + across};
    last = last + through;
  }
  return std::nullopt;
}

}  // namespace

Aabb Block(const nav::Grid& grid, const CellRect& cells, double height) {
  const Rect area = grid.Area(cells);
  return {WithZ(area.min, 0), WithZ(area.max, height)};
}

std::vector<PosedShape> TakeWalls(scenarios::GridMap& map, const CellRect& cells, double height) {
  std::vector<PosedShape> boxes;
  cells.ForEach([&](Cell corner) {
    if (map.IsFloor(corner.x, corner.y)) return;
    Cell far = corner;
    while (far.x < cells.max.x && !map.IsFloor(far.x + 1, far.y)) ++far.x;
    while (far.y < cells.max.y && CountFloor(map, {{corner.x, far.y + 1}, {far.x, far.y + 1}}) == 0)
      ++far.y;
    CellRect{corner, far}.ForEach([&](Cell cell) { map.At(cell.x, cell.y) = 1; });
    boxes.push_back(BoxFilling(Block(GridOf(map), {corner, far}, height)));
  });
  return boxes;
}

std::vector<CellRect> FindDoorways(const scenarios::GridMap& map, int width, uint64_t seed) {
  std::vector<CellRect> candidates;
  GridOf(map).all().ForEach([&](Cell cell) {
    if (map.IsFloor(cell.x, cell.y)) return;
    for (const Cell through : {Cell{1, 0}, Cell{0, 1}}) {
      if (const std::optional<CellRect> doorway = DoorwayAt(map, cell, through, width))
        candidates.push_back(*doorway);
    }
  });
  RandomStream(seed, "doorways").Shuffle(candidates);

  std::vector<CellRect> chosen;
  for (const CellRect& candidate : candidates) {
    const auto overlaps = [&](const CellRect& other) { return other.Meets(candidate); };
    if (std::ranges::none_of(chosen, overlaps)) chosen.push_back(candidate);
    if (chosen.size() == kMostDoorways) break;
  }
  return chosen;
}

}  // namespace foothold::sim
