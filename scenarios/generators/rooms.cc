#include <vector>

#include "scenarios/generators/layouts.h"

namespace foothold::scenarios {
namespace {

// The rooms along one side of the map.
std::vector<Span> DivideSide(int cells, const RoomsLayout& layout) {
  const int pitch = layout.room + layout.wall;
  const int count = (cells - layout.wall) / pitch;
  const int used = layout.stretch ? cells - layout.wall : count * pitch;
  const int margin = (cells - layout.wall - used) / 2;
  std::vector<Span> rooms(count);
  for (int i = 0; i < count; ++i) {
    rooms[i] = {margin + used * i / count + layout.wall, margin + used * (i + 1) / count};
  }
  return rooms;
}

}  // namespace

void DrawRooms(const RoomsLayout& layout, RandomStream& random, GridMap& grid) {
  const std::vector<Span> xs = DivideSide(grid.columns, layout);
  const std::vector<Span> ys = DivideSide(grid.rows, layout);
  for (const Span y : ys) {
    for (const Span x : xs) Fill(grid, x, y, kPlainFloor);
  }

  for (const Link& link :
       LinkLattice(static_cast<int>(xs.size()), static_cast<int>(ys.size()), random)) {
    // Every wall draws its numbers, so that a larger share only adds doors.
    const Span side = link.along_x ? ys[link.y] : xs[link.x];
    const int begin = random.Between(side.begin, side.end - layout.door);
    const bool is_extra = random.Chance(layout.extra_doors);
    if (!link.in_tree && !is_extra) continue;

    const Span door{begin, begin + layout.door};
    if (link.along_x) {
      Fill(grid, {xs[link.x].end, xs[link.x + 1].begin}, door, kPlainFloor);
    } else {
      Fill(grid, door, {ys[link.y].end, ys[link.y + 1].begin}, kPlainFloor);
    }
  }
}

}  // namespace foothold::scenarios
