#include "foothold/nav/tile_index.h"

#include <algorithm>

#include "runtime/core/sorting.h"

namespace foothold::nav {
namespace {

CellRect CellsOfSquare(const Grid& grid, int side, Cell square) {
  return grid.Clip({square * side, square * side + Cell{side - 1, side - 1}});
}

}  // namespace

Grid Coarsen(const Grid& grid, int side) {
  return {(grid.columns + side - 1) / side, (grid.rows + side - 1) / side, grid.cell_size * side,
          grid.origin};
}

Dependency SquaresUnder(const NavMap& map, int side, const Path& path, double begin, double end) {
  std::vector<Cell> squares;
  path.ForEachLeg(begin, end, [&](const Leg& leg, double) {
    ForEachCellUnder(Coarsen(map.grid(), side), leg, map.profile(path.profile()).footprint(),
                     [&](Cell square) { squares.push_back(square); });
    return true;
  });
  SortAndDeduplicate(squares);
  Dependency dependency = {Dependency::Scope::kCells};
  for (const Cell square : squares)
    dependency.cells.push_back(CellsOfSquare(map.grid(), side, square));
  return dependency;
}

TileIndexStrategy::TileIndexStrategy(const NavMap& map, int side)
    : map_(map), side_(side), tiles_(Coarsen(map.grid(), side)), entries_(tiles_.size()) {}

void TileIndexStrategy::Record(AgentId agent, Cell tile, uint64_t bits) {
  Count(Operation::kCheck);
  std::vector<Entry>& entries = entries_[tiles_.Index(tile)];
  if (entries.empty() || entries.back().agent != agent) {
    entries.push_back({agent, 0});
    if (agent >= recorded_.size()) recorded_.resize(agent + 1);
    recorded_[agent].push_back(tiles_.Index(tile));
    ++entry_count_;
    CountIndexUpdates(1);
  }
  entries.back().bits |= bits;
}

void TileIndexStrategy::OnDropped(AgentId agent) {
  if (agent >= recorded_.size()) return;
  for (const uint32_t tile : recorded_[agent]) {
    std::vector<Entry>& entries = entries_[tile];
    *std::ranges::find(entries, agent, &Entry::agent) = entries.back();
    entries.pop_back();
  }
  entry_count_ -= recorded_[agent].size();
  CountIndexUpdates(recorded_[agent].size());
  recorded_[agent].clear();
}

std::span<const TileIndexStrategy::Entry> TileIndexStrategy::Examine(Cell tile) {
  const std::vector<Entry>& entries = entries_[tiles_.Index(tile)];
  ChargeChecks(entries.size());
  return entries;
}

uint64_t TileIndexStrategy::BitsOf(AgentId agent, Cell tile) const {
  return std::ranges::find(entries_[tiles_.Index(tile)], agent, &Entry::agent)->bits;
}

Dependency TileIndexStrategy::DependencyOf(AgentId agent, const Journey& /*journey*/) const {
  Dependency dependency = {Dependency::Scope::kCells};
  if (agent >= recorded_.size()) return dependency;
  for (const uint32_t index : recorded_[agent]) {
    const int tile = static_cast<int>(index);
    dependency.cells.push_back(
        CellsOfSquare(map_.grid(), side_, {tile % tiles_.columns, tile / tiles_.columns}));
  }
  return dependency;
}

size_t TileIndexStrategy::MetadataBytes() const {
  return entries_.size() * sizeof(std::vector<Entry>) +
         entry_count_ * (sizeof(Entry) + sizeof(uint32_t));
}

Dependency CellSetStrategy::DependencyOf(AgentId agent, const Journey& journey) const {
  Dependency dependency = {Dependency::Scope::kCells};
  for (const CellRect& tile : TileIndexStrategy::DependencyOf(agent, journey).cells) {
    const uint64_t bits = BitsOf(agent, TileOf(tile.min));
    tile.ForEach([&](Cell cell) {
      if ((bits & Bit(cell)) != 0) dependency.cells.push_back({cell, cell});
    });
  }
  return dependency;
}

void CellSetStrategy::Judge(const Observation& observation) {
  for (const CellChange& change : observation.changes) {
    for (const Entry& entry : Examine(TileOf(change.cell))) {
      if ((entry.bits & Bit(change.cell)) != 0) Flag(entry.agent);
    }
  }
}

}  // namespace foothold::nav
