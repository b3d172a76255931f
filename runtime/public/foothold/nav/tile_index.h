// A spatial index, which finds the paths near a cell without examining all paths.
#ifndef FOOTHOLD_NAV_TILE_INDEX_H_
#define FOOTHOLD_NAV_TILE_INDEX_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/nav/footprint.h"
#include "foothold/nav/strategy.h"

namespace foothold::nav {

// A coarser grid with the same origin, in which one cell covers `side` x `side` cells of `grid`.
Grid Coarsen(const Grid& grid, int side);

// Calls visit(cell) for each cell of `grid` under a leg's footprint.
template <typename Visit>
void ForEachCellUnder(const Grid& grid, const Leg& leg, double radius, Visit visit) {
  Footprint(grid, leg.from.xy(), leg.to.xy(), radius).ForEachRow(grid, [&](int row, RowSpan span) {
    for (int x = span.first; x <= span.last; ++x) visit(Cell{x, row});
  });
}

// The squares of `side` cells under a path's footprint, from distance `begin` to `end` along it.
Dependency SquaresUnder(const NavMap& map, int side, const Path& path, double begin, double end);

// A strategy that lists, for each square tile of cells, the paths that depend on the tile. Each
// entry has 64 bits that the subclass may use as it likes.
class TileIndexStrategy : public Strategy {
 public:
  void OnDropped(AgentId agent) override;
  // Returns all the cells of every tile that is recorded for the agent.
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

  // ORs `bits` into the agent's entry for the tile. Make all the calls for one path before any call
  // for another path.
  void Record(AgentId agent, Cell tile, uint64_t bits);
  // Returns the tile's entries, and charges one check for each.
  std::span<const Entry> Examine(Cell tile);
  // Requires a tile that is recorded for the agent.
  uint64_t BitsOf(AgentId agent, Cell tile) const;

 private:
  size_t MetadataBytes() const override;

  const NavMap& map_;
  int side_;
  Grid tiles_;
  std::vector<std::vector<Entry>> entries_;      // By tile.
  std::vector<std::vector<uint32_t>> recorded_;  // By agent: the tiles recorded for its path.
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
