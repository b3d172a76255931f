#include "runtime/nav/search/chunk_mesh.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "foothold/core/bounded_vector.h"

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

// Cuts one layer of a chunk into rectangles of nodes that are alike. Taking the largest first
// leaves few to be crossed in the open, and the small ones along the walls.
class Tiler {
 public:
  Tiler(const NavMap& map, ProfileId profile, const CellRect& bounds, int layer)
      : corner_(bounds.min) {
    bounds.ForEach([&](Cell cell) {
      const Location at = {cell, layer};
      if (!map.node(profile, at).standable) return;
      const auto [x, y] = cell - corner_;
      const uint32_t bit = uint32_t{1} << x;
      left_[y] |= bit;
      if (x > 0 && AreAlike(map, profile, at, {cell - Cell{1, 0}, layer})) like_west_[y] |= bit;
      if (y > 0 && AreAlike(map, profile, at, {cell - Cell{0, 1}, layer})) like_south_[y] |= bit;
    });
  }

  // Takes the largest that is left, and of those the lowest.
  std::optional<CellRect> Next() {
    CellRect best;
    int most = 0;
    for (int bottom = 0; bottom < NavMap::kChunkSide && most < limit_; ++bottom) {
      uint32_t columns = left_[bottom];
      for (int top = bottom; columns != 0;) {
        const auto [last, width] = WidestRun(columns, like_west_[bottom]);
        if (width * (NavMap::kChunkSide - bottom) <= most) break;
        if (const int area = width * (top - bottom + 1); area > most) {
          most = area;
          best = {{last - width + 1, bottom}, {last, top}};
        }
        columns &= ++top < NavMap::kChunkSide ? left_[top] & like_south_[top] : 0;
      }
    }
    if (most == 0) return std::nullopt;
    limit_ = most;
    best.ForEach([&](Cell cell) { left_[cell.y] &= ~(uint32_t{1} << cell.x); });
    return CellRect{corner_ + best.min, corner_ + best.max};
  }

 private:
  using Rows = std::array<uint32_t, NavMap::kChunkSide>;

  // The last bit and the length of the longest run of `bits` in which each is `joined` to the last.
  static std::pair<int, int> WidestRun(uint32_t bits, uint32_t joined) {
    for (int width = 1;; ++width) {
      const uint32_t longer = bits & bits << 1 & joined;
      if (longer == 0) return {std::countr_zero(bits), width};
      bits = longer;
    }
  }

  Cell corner_;
  Rows left_{};  // Standable, and in no rectangle yet.
  Rows like_west_{};
  Rows like_south_{};
  int limit_ = NavMap::kChunkCells;  // No rectangle is larger than the last.
};

// Nooks are set aside in this many rounds, each of which may uncover more.
constexpr int kNookRounds = 4;
// In cells, of a nook that is open on several sides: how far a round may push a route from a wall.
constexpr int kDeepestNook = 2;
// The depth of a region that is no nook. A nook's is the round that found it.
constexpr int kOpenGround = kNookRounds;

}  // namespace

ChunkMesh::ChunkMesh(const NavMap& map, ProfileId profile, size_t chunk, Sweeper& sweeper)
    : bounds_(map.ChunkCells(chunk)),
      labels_(static_cast<size_t>(map.layers()) * NavMap::kChunkCells, kNoRegion) {
  const Lattice lattice(map, profile, sweeper);
  const CellRect read = map.grid().Clip(bounds_.Grown(lattice.influence()));
  for (int y = read.min.y & -NavMap::kChunkSide; y <= read.max.y; y += NavMap::kChunkSide) {
    for (int x = read.min.x & -NavMap::kChunkSide; x <= read.max.x; x += NavMap::kChunkSide)
      sources_.emplace_back(map.ChunkIndex({x, y}), map.ChunkToken(map.ChunkIndex({x, y})));
  }
  for (const auto& source : sources_) version_ = std::max(version_, map.ChunkVersion(source.first));
  for (int layer = 0; layer < map.layers(); ++layer) {
    Tiler tiler(map, profile, bounds_, layer);
    while (const std::optional<CellRect> cells = tiler.Next()) {
      cells->ForEach([&](Cell cell) { labels_[Slot({cell, layer})] = regions_.size(); });
      regions_.push_back({.cells = *cells, .cost = map.cost(cells->min), .layer = layer});
    }
  }
  for (Region& region : regions_) AddPassages(map, profile, lattice, region);
  SetNooksAside();
}

bool ChunkMesh::IsCurrent(const NavMap& map) const {
  return std::ranges::all_of(sources_, [&](const auto& source) {
    return map.HasChunk(source.first, source.second.get());
  });
}

void ChunkMesh::AddPassages(const NavMap& map, ProfileId profile, const Lattice& lattice,
                            Region& region) {
  region.first_passage = passages_.size();
  const CellRect inner = region.cells.Grown(-1);
  region.cells.ForEach([&](Cell cell) {
    const Location from = {cell, region.layer};
    lattice.ForEachLink(from, [&](const Link& link) {
      AddMove({from, lattice.CostOf(link), Travel::kLink, link.ref}, link.to);
    });
    if (inner.Contains(cell)) return;
    lattice.ForEachWalk(from, [&](Location to, int direction, double cost) {
      if (region.cells.Contains(to.cell)) return;
      if (direction % 2 == 0 && AreAlike(map, profile, from, to)) {
        AddPortal(region, to, direction);
      } else if (direction % 2 == 0 || !IsImplied(map, profile, from, to.cell)) {
        AddMove({from, cost}, to);
      }
    });
    lattice.ForEachDrop(
        from, [&](Location to, int, double cost) { AddMove({from, cost, Travel::kDrop}, to); });
  });
  region.passage_count = passages_.size() - region.first_passage;
}

ChunkMesh::Passage ChunkMesh::PassageTo(Location to) const {
  return {.to = to.cell,
          .region = bounds_.Contains(to.cell) ? RegionAt(to) : kNoRegion,
          .layer = static_cast<uint8_t>(to.layer)};
}

void ChunkMesh::AddMove(const Move& move, Location to) {
  passages_.emplace_back(PassageTo(to)).move = moves_.size();
  moves_.push_back(move);
}

void ChunkMesh::AddPortal(const Region& region, Location to, int direction) {
  Passage portal = PassageTo(to);
  portal.direction = direction;
  for (Passage& known : std::span(passages_).subspan(region.first_passage)) {
    if (known.is_portal() && known.direction == portal.direction && known.layer == portal.layer &&
        known.region == portal.region && known.to + known.sideways() * known.width == portal.to) {
      ++known.width;
      return;
    }
  }
  passages_.push_back(portal);
}

void ChunkMesh::SetNooksAside() {
  std::vector<int> depths(regions_.size(), kOpenGround);
  for (int round = 0; round < kNookRounds; ++round) {
    for (size_t i = 0; i < regions_.size(); ++i) {
      if (depths[i] == kOpenGround && IsNook(regions_[i], depths, round)) depths[i] = round;
    }
  }
  for (size_t i = 0; i < regions_.size(); ++i) {
    Region& region = regions_[i];
    const std::span ways = std::span(passages_).subspan(region.first_passage, region.passage_count);
    for (Passage& way : ways) {
      if (!way.is_portal() || way.region == kNoRegion || depths[way.region] >= depths[i])
        std::swap(way, ways[region.onward_count++]);
    }
  }
}

bool ChunkMesh::IsNook(const Region& region, std::span<const int> depths, int round) const {
  BoundedVector<uint16_t, size_t{4} * NavMap::kChunkSide> neighbours;
  unsigned open_sides = 0;
  for (const Passage& way : PassagesOf(region)) {
    if (!way.is_portal() || way.region == kNoRegion || depths[way.region] == round) return false;
    if (depths[way.region] != kOpenGround) continue;
    neighbours.push_back(way.region);
    open_sides |= 1 << way.direction;
  }
  const auto is_shallow = [&](int direction, int Cell::* axis) {
    const unsigned both_sides = 1 << direction | 1 << (direction + 4);
    return (open_sides & both_sides) != both_sides &&
           region.cells.max.*axis - region.cells.min.*axis < kDeepestNook;
  };
  return !neighbours.empty() &&
         (std::has_single_bit(open_sides) || is_shallow(0, &Cell::x) || is_shallow(2, &Cell::y)) &&
         AreJoined({neighbours.begin(), neighbours.end()});
}

bool ChunkMesh::AreJoined(std::span<uint16_t> regions) const {
  // Those found so far are moved to the front.
  auto unfound = regions.begin() + 1;
  for (auto next = regions.begin(); next != unfound; ++next) {
    for (const Passage& way : PassagesOf(regions_[*next])) {
      const auto found = std::find(unfound, regions.end(), way.region);
      if (way.is_portal() && found != regions.end()) std::iter_swap(found, unfound++);
    }
  }
  return unfound == regions.end();
}

}  // namespace foothold::nav
