// The map's own tables, for the inner loops of searches.
#ifndef FOOTHOLD_RUNTIME_NAV_MAP_SEARCH_TABLES_H_
#define FOOTHOLD_RUNTIME_NAV_MAP_SEARCH_TABLES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "foothold/nav/nav_map.h"

namespace foothold::nav {

// Where runs stop in one floor of a chunk, a bit for each node. A run goes through the nodes that
// are even, cost 1 and have a move onward. A straight one also stops where a way opens beside it.
struct Runs {
  static constexpr int kLast = NavMap::kChunkSide - 1;

  struct Line {
    uint32_t through = 0;
    uint32_t dead_ends = 0;  // A run stops there only for want of a move onward.
  };

  // How many cells of its chunk lie behind a cell, in a straight direction. That is its bit in a
  // run that way, and in the diagonal run to the left of that.
  static constexpr int Position(Cell cell, int direction) {
    const int along = direction % 4 == 0 ? cell.x : cell.y;
    return (direction < 4 ? along : ~along) & kLast;
  }
  // Which line of a direction a cell lies on. Diagonals wrap around the chunk.
  static constexpr int LineOf(Cell cell, int direction) {
    const Cell step = kSteps[direction];
    if (direction % 2 == 0) return (step.x != 0 ? cell.y : cell.x) & kLast;
    return (cell.x * step.x - cell.y * step.y) & kLast;
  }

  // By direction / 2, then line.
  std::array<std::array<Line, NavMap::kChunkSide>, kDirections / 2> straight;
  std::array<std::array<uint32_t, NavMap::kChunkSide>, kDirections / 2> diagonal;
};

// One layer of a map as one profile sees it, chunk by chunk and without any check. Good until the
// map is next edited.
class Plane {
 public:
  Plane() = default;
  Plane(const NavMap& map, ProfileId profile, int layer)
      : chunks_(map.chunks_.data()),
        chunk_columns_(static_cast<ptrdiff_t>(map.chunk_columns_)),
        index_(layer * map.profile_count_ + profile) {}

  // What a step from chunk to chunk adds to NavMap::ChunkIndex().
  ptrdiff_t Stride(Cell step) const { return step.y * chunk_columns_ + step.x; }

  // These require a chunk that has the layer. Nodes and costs are by NavMap::Slot().
  const Node* nodes(size_t chunk) const {
    return &chunks_[chunk]->nodes[index_ * NavMap::kChunkCells];
  }
  const double* costs(size_t chunk) const { return chunks_[chunk]->costs.data(); }
  const Runs& runs(size_t chunk) const { return chunks_[chunk]->runs[index_]; }

 private:
  const std::shared_ptr<NavMap::Chunk>* chunks_ = nullptr;
  ptrdiff_t chunk_columns_ = 0;
  size_t index_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_MAP_SEARCH_TABLES_H_
