#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_CHUNK_MESH_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_CHUNK_MESH_H_

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "runtime/nav/map/nav_map.h"
#include "runtime/nav/search/lattice.h"

namespace foothold::nav {

// One chunk of one profile's navigation mesh.
//
// Its regions are rectangles of level nodes with one floor and cost. The footprint fits anywhere
// between their centres, so they are convex, and already shrunk for the profile. A node that is not
// level, as on a ramp or astride a step, is a region by itself.
class ChunkMesh {
 public:
  // A way out of a region.
  struct Passage {
    enum class Kind : uint8_t {
      kPortal,  // A row of moves side by side onto the same floor and cost, crossed at any angle.
      kWalk,    // Any other single move of the lattice.
      kDrop,
      kLink,
    };

    Kind kind = Kind::kPortal;
    Location from;  // Of a portal, the move with the lowest coordinates.
    Location to;
    int width = 1;    // In moves.
    double cost = 0;  // Of one move, in cells.
    LinkRef link;

    // From one of a portal's moves to the next.
    Cell sideways() const { return from.cell.x != to.cell.x ? Cell{0, 1} : Cell{1, 0}; }
  };

  struct Region {
    CellRect cells;
    int layer = 0;
    double cost = 1;
    uint32_t first_passage = 0;
    uint32_t passage_count = 0;
  };

  ChunkMesh(const NavMap& map, ProfileId profile, size_t chunk, Sweeper& sweeper);

  // Whether `map` shares every chunk that this was built from.
  bool IsCurrent(const NavMap& map) const;

  // Requires a standable location in the chunk.
  const Region& RegionAt(Location at) const { return regions_[labels_[Slot(at)]]; }
  std::span<const Passage> PassagesOf(const Region& region) const {
    return std::span(passages_).subspan(region.first_passage, region.passage_count);
  }

 private:
  static constexpr uint16_t kNoRegion = 0xffff;

  static size_t Slot(Location at) { return at.layer * NavMap::kChunkCells + NavMap::Slot(at.cell); }

  void AddRegion(const NavMap& map, ProfileId profile, const CellRect& bounds, Location seed);
  void AddPassages(const NavMap& map, ProfileId profile, const Lattice& lattice, Region& region);
  void AddPortal(const Region& region, const Passage& move);

  std::vector<std::pair<size_t, std::shared_ptr<const void>>> sources_;  // Chunks and their tokens.
  std::vector<uint16_t> labels_;                                         // By layer, then cell.
  std::vector<Region> regions_;
  std::vector<Passage> passages_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_CHUNK_MESH_H_
