#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "scenarios/generators/layouts.h"

namespace foothold::scenarios {
namespace {

// The walls of a lattice, in groups that touch by a side or a corner. All that lies outside is one
// more group. A new wall cuts the floor in two exactly when it closes a ring of one group.
class WallGroups {
 public:
  WallGroups(int columns, int rows)
      : columns_(columns), rows_(rows), outside_(columns * rows), parents_(outside_ + 1, kFloor) {
    parents_[outside_] = outside_;
  }

  // Returns false, and adds nothing, if the wall would cut the floor or be the last of it.
  bool TryToAdd(int x, int y) {
    // Clockwise. Even entries share a side with the middle.
    constexpr std::array<int, 8> kDx = {0, 1, 1, 1, 0, -1, -1, -1};
    constexpr std::array<int, 8> kDy = {-1, -1, 0, 1, 1, 1, 0, -1};
    std::array<int, 8> ring{};
    for (int i = 0; i < 8; ++i) ring[i] = GroupAt(x + kDx[i], y + kDy[i]);

    int first_side = 0;
    while (first_side < 8 && ring[first_side] != kFloor) first_side += 2;
    if (first_side == 8) return false;

    // One group for each run of walls. Only floor at a side parts two runs.
    std::array<int, 4> runs{kFloor, kFloor, kFloor, kFloor};
    int count = 0;
    bool parted = true;
    for (int i = first_side; i < first_side + 8; ++i) {
      const int group = ring[i % 8];
      if (group == kFloor) {
        parted = parted || i % 2 == 0;
      } else if (std::exchange(parted, false)) {
        if (std::ranges::find(runs, group) != runs.end()) return false;
        runs[count++] = group;
      }
    }

    const int added = y * columns_ + x;
    parents_[added] = count > 0 ? runs[0] : added;
    for (int i = 1; i < count; ++i) parents_[runs[i]] = runs[0];
    return true;
  }

 private:
  static constexpr int kFloor = -1;

  int GroupAt(int x, int y) {
    int node = x < 0 || y < 0 || x >= columns_ || y >= rows_ ? outside_ : y * columns_ + x;
    if (parents_[node] == kFloor) return kFloor;
    while (parents_[node] != node) {
      parents_[node] = parents_[parents_[node]];
      node = parents_[node];
    }
    return node;
  }

  int columns_;
  int rows_;
  int outside_;
  std::vector<int> parents_;
};

// The last block takes the cells that are left over.
Span Block(int index, int size, int cells) {
  const int end = (index + 1) * size;
  return {index * size, end + size > cells ? cells : end};
}

}  // namespace

void DrawScatter(int obstacle, double density, RandomStream& random, GridMap& grid) {
  std::ranges::fill(grid.cells, kPlainFloor);
  const int columns = grid.columns / obstacle;
  const int rows = grid.rows / obstacle;
  WallGroups walls(columns, rows);
  std::vector<int> floor(static_cast<size_t>(columns) * rows);
  std::iota(floor.begin(), floor.end(), 0);
  random.Shuffle(floor);

  // A block that is needed now may become a dead end later, so those passed over get another turn.
  int64_t wanted = std::llround(density * static_cast<double>(grid.cells.size()));
  while (wanted > 0 && floor.size() > 1) {
    std::vector<int> passed_over;
    for (const int block : floor) {
      if (wanted <= 0) return;
      const Span x = Block(block % columns, obstacle, grid.columns);
      const Span y = Block(block / columns, obstacle, grid.rows);
      if (walls.TryToAdd(block % columns, block / columns)) {
        Fill(grid, x, y, GridMap::kWall);
        wanted -= x.size() * y.size();
      } else {
        passed_over.push_back(block);
      }
    }
    floor = std::move(passed_over);
  }
}

}  // namespace foothold::scenarios
