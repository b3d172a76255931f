#include "runtime/nav/invalidation/tile_index.h"

#include <algorithm>

namespace foothold::nav {

Grid Coarsen(const Grid& grid, int side) {
  return {(grid.columns + side - 1) / side, (grid.rows + side - 1) / side, grid.cell_size * side,
          grid.origin};
}

TileIndexStrategy::TileIndexStrategy(const NavMap& map, int side)
    : map_(map), side_(side), tiles_(Coarsen(map.grid(), side)), entries_(tiles_.size()) {}

void TileIndexStrategy::Record(AgentId agent, Cell tile, uint64_t bits) {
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
  CountChecks(entries.size());
  return entries;
}

size_t TileIndexStrategy::MetadataBytes() const {
  return entries_.size() * sizeof(std::vector<Entry>) +
         entry_count_ * (sizeof(Entry) + sizeof(uint32_t));
}

void CellSetStrategy::Judge(const Observation& observation) {
  for (const CellChange& change : observation.changes) {
    for (const Entry& entry : Examine(TileOf(change.cell))) {
      if ((entry.bits & Bit(change.cell)) != 0) Flag(entry.agent);
    }
  }
}

}  // namespace foothold::nav
