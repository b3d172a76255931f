// Finds the paths near a cell without looking at the others.
#ifndef FOOTHOLD_NAV_TILE_INDEX_H_
#define FOOTHOLD_NAV_TILE_INDEX_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/nav/footprint.h"
#include "foothold/nav/strategy.h"

namespace foothold::nav {

// The grid whose cells are squares of `side` cells of another, aligned to its origin.
Grid Coarsen(const Grid& grid, int side);

// Calls visit(cell) for each cell of `grid` under a leg's footprint.
template <typename Visit>
void ForEachCellUnder(const Grid& grid, const Leg& leg, double radius, Visit visit) {
  Footprint(grid, leg.from.xy(), leg.to.xy(), radius).ForEachRow(grid, [&](int row, RowSpan span) {
    for (int x = span.first; x <= span.last; ++x) visit(Cell{x, row});
  });
}

// The squares of `side` cells under the footprint of a path, between two places along it.
Dependency SquaresUnder(const NavMap& map, int side, const Path& path, double begin, double end);

// A strategy that lists, for each square tile of cells, the paths that depend on it. Each entry has
// 64 bits, whose meaning is the strategy's own.
class TileIndexStrategy : public Strategy {
 public:
  void OnDropped(AgentId agent) override;
  // The whole of each recorded tile.
  Dependency DependencyOf(AgentId agent, const Journey& journey) const override;

 protected:
  struct Entry {
    AgentId agent;
    uint64_t bits;
  };

  TileIndexStrategy(const NavMap& map, int side);

  const NavMap& map() const { return map_; }
  const Grid& tiles() const { return tiles_; }
  Cell TileOf(Cell cell) const { return {cell.x / side_, cell.y / side_}; }

  // Adds to a path's bits in a tile. One path's calls must not be mixed with another's.
  void Record(AgentId agent, Cell tile, uint64_t bits);
  // Counts them as checked.
  std::span<const Entry> Examine(Cell tile);
  // Requires a tile that is recorded for the agent.
  uint64_t BitsOf(AgentId agent, Cell tile) const;

 private:
  size_t MetadataBytes() const override;

  const NavMap& map_;
  int side_;
  Grid tiles_;
  std::vector<std::vector<Entry>> entries_;      // By tile.
  std::vector<std::vector<uint32_t>> recorded_;  // By agent: its tiles.
  size_t entry_count_ = 0;
};

// Flags a path when one of the cells recorded for it changes in any way.
class CellSetStrategy : public TileIndexStrategy {
 public:
  Dependency DependencyOf(AgentId agent, const Journey& journey) const override;

 protected:
  explicit CellSetStrategy(const NavMap& map) : TileIndexStrategy(map, kSide) {}

  void RecordCell(AgentId agent, Cell cell) { Record(agent, TileOf(cell), Bit(cell)); }

 private:
  static constexpr int kSide = 8;

  static uint64_t Bit(Cell cell) {
    return uint64_t{1} << (cell.y % kSide * kSide + cell.x % kSide);
  }
  void Judge(const Observation& observation) override;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_TILE_INDEX_H_
