#include "runtime/nav/search/chunk_mesh.h"

#include <algorithm>

namespace foothold::nav {
namespace {

// Whether two nodes are level, at one height and of one cost.
bool AreAlike(const NavMap& map, ProfileId profile, Location a, Location b) {
  return map.node(profile, a).level && map.node(profile, b).level &&
         map.surface(a)->floor_mm == map.surface(b)->floor_mm &&
         map.cost(a.cell) == map.cost(b.cell);
}

// Whether the funnel can make a diagonal move out of the straight ones beside it.
bool IsImplied(const NavMap& map, ProfileId profile, Location from, Cell to) {
  const double cost = map.cost(from.cell);
  return map.node(profile, from).even && map.cost(to) == cost &&
         map.cost({from.cell.x, to.y}) == cost && map.cost({to.x, from.cell.y}) == cost;
}

}  // namespace

ChunkMesh::ChunkMesh(const NavMap& map, ProfileId profile, size_t chunk, Sweeper& sweeper)
    : labels_(static_cast<size_t>(map.layers()) * NavMap::kChunkCells, kNoRegion) {
  const Lattice lattice(map, profile, sweeper);
  const CellRect bounds = map.ChunkCells(chunk);
  const CellRect read = map.grid().Clip(bounds.Grown(lattice.influence()));
  for (int y = read.min.y & -NavMap::kChunkSide; y <= read.max.y; y += NavMap::kChunkSide) {
    for (int x = read.min.x & -NavMap::kChunkSide; x <= read.max.x; x += NavMap::kChunkSide)
      sources_.emplace_back(map.ChunkIndex({x, y}), map.ChunkToken(map.ChunkIndex({x, y})));
  }
  for (int layer = 0; layer < map.layers(); ++layer) {
    bounds.ForEach([&](Cell cell) {
      const Location at = {cell, layer};
      if (labels_[Slot(at)] == kNoRegion && map.node(profile, at).standable)
        AddRegion(map, profile, bounds, at);
    });
  }
  for (Region& region : regions_) AddPassages(map, profile, lattice, region);
}

bool ChunkMesh::IsCurrent(const NavMap& map) const {
  return std::ranges::all_of(sources_, [&](const auto& source) {
    return map.HasChunk(source.first, source.second.get());
  });
}

void ChunkMesh::AddRegion(const NavMap& map, ProfileId profile, const CellRect& bounds,
                          Location seed) {
  CellRect cells = {seed.cell, seed.cell};
  const auto grow = [&](int Cell::* axis) {
    CellRect edge = cells;
    edge.min.*axis = ++(edge.max.*axis);
    bool fits = edge.max.*axis <= bounds.max.*axis;
    edge.ForEach([&](Cell cell) {
      const Location at = {cell, seed.layer};
      fits = fits && labels_[Slot(at)] == kNoRegion && AreAlike(map, profile, seed, at);
    });
    if (fits) cells.max = edge.max;
    return fits;
  };
  // Growing both ways by turns makes fewer slivers.
  for (bool wider = true, taller = true; wider || taller;) {
    wider = wider && grow(&Cell::x);
    taller = taller && grow(&Cell::y);
  }
  cells.ForEach([&](Cell cell) {
    labels_[Slot({cell, seed.layer})] = static_cast<uint16_t>(regions_.size());
  });
  regions_.push_back({cells, seed.layer, map.cost(seed.cell)});
}

void ChunkMesh::AddPassages(const NavMap& map, ProfileId profile, const Lattice& lattice,
                            Region& region) {
  region.first_passage = passages_.size();
  const CellRect inner = region.cells.Grown(-1);
  region.cells.ForEach([&](Cell cell) {
    const Location from = {cell, region.layer};
    lattice.ForEachLink(from, [&](const Link& link) {
      passages_.push_back({Passage::Kind::kLink, from, link.to, 1, lattice.CostOf(link), link.ref});
    });
    if (!inner.empty() && inner.Meets({cell, cell})) return;
    lattice.ForEachWalk(from, [&](Location to, int direction, double cost) {
      if (region.cells.Meets({to.cell, to.cell})) return;
      if (direction % 2 == 0 && AreAlike(map, profile, from, to)) {
        AddPortal(region, {Passage::Kind::kPortal, from, to, 1, cost});
      } else if (direction % 2 == 0 || !IsImplied(map, profile, from, to.cell)) {
        passages_.push_back({Passage::Kind::kWalk, from, to, 1, cost});
      }
    });
    lattice.ForEachDrop(from, [&](Location to, int, double cost) {
      passages_.push_back({Passage::Kind::kDrop, from, to, 1, cost});
    });
  });
  region.passage_count = passages_.size() - region.first_passage;
}

void ChunkMesh::AddPortal(const Region& region, const Passage& move) {
  for (Passage& passage : std::span(passages_).subspan(region.first_passage)) {
    const Cell shift = passage.sideways() * passage.width;
    if (passage.kind == Passage::Kind::kPortal && passage.from.cell + shift == move.from.cell &&
        Location{passage.to.cell + shift, passage.to.layer} == move.to) {
      ++passage.width;
      return;
    }
  }
  passages_.push_back(move);
}

}  // namespace foothold::nav
