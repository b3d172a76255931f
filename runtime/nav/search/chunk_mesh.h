#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_CHUNK_MESH_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_CHUNK_MESH_H_

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "foothold/nav/nav_map.h"
#include "runtime/nav/search/lattice.h"

namespace foothold::nav {

// One chunk of one profile's navigation mesh.
//
// Its regions are rectangles of level nodes with one floor and cost. The footprint fits anywhere
// between the nodes' centres, so a region is convex and already shrunk by the profile's radius. A
// node that is not level, such as one on a ramp or across a step, is a region by itself.
//
// A nook is a region along a ragged wall whose neighbours also connect to each other, a little
// farther from the wall. A route that only passes through the chunk can skip the nooks.
class ChunkMesh {
 public:
  static constexpr uint16_t kNoRegion = 0xffff;

  // An exit from a region: a portal, or any other single move of the lattice. A portal is a row of
  // parallel moves onto the same floor and cost, and may be crossed at any angle.
  struct Passage {
    static constexpr uint32_t kPortal = 0xffffffff;

    Cell to;                  // For a portal, the end of its move with the lowest coordinates.
    uint32_t move = kPortal;  // For MoveOf().
    // The region that the passage leads into. Unknown if it leads into another chunk, where a
    // portal may meet several regions.
    uint16_t region = kNoRegion;
    uint8_t layer : 4 = 0;
    uint8_t direction : 4 = 0;  // The direction of a portal's moves.
    uint8_t width = 1;          // In moves.

    bool is_portal() const { return move == kPortal; }
    // The offset from one of a portal's moves to the next.
    Cell sideways() const { return {direction >> 1 & 1, ~direction >> 1 & 1}; }
  };
  static_assert(Column::kMaxLayers <= 16);

  struct Move {
    Location from;
    double cost = 0;  // In cells.
    Travel travel = Travel::kWalk;
    LinkRef link;
  };

  struct Region {
    CellRect cells;
    double cost = 1;
    uint32_t first_passage = 0;
    uint32_t passage_count = 0;
    uint32_t onward_count = 0;
    int layer = 0;
  };

  ChunkMesh(const NavMap& map, ProfileId profile, size_t chunk, Sweeper& sweeper);

  // Whether `map` shares every chunk that this was built from.
  bool IsCurrent(const NavMap& map) const;

  // The latest ChunkVersion() among those chunks.
  uint64_t version() const { return version_; }

  // Requires a standable location in the chunk.
  uint16_t RegionAt(Location at) const { return labels_[Slot(at)]; }
  const Move& MoveOf(const Passage& passage) const { return moves_[passage.move]; }
  std::span<const Region> regions() const { return regions_; }
  std::span<const Passage> PassagesOf(const Region& region) const {
    return std::span(passages_).subspan(region.first_passage, region.passage_count);
  }
  // The passages that lead no deeper into a nook. Every exit of the chunk is reachable by these.
  std::span<const Passage> OnwardPassagesOf(const Region& region) const {
    return std::span(passages_).subspan(region.first_passage, region.onward_count);
  }

 private:
  static size_t Slot(Location at) { return at.layer * NavMap::kChunkCells + NavMap::Slot(at.cell); }

  void AddPassages(const NavMap& map, ProfileId profile, const Lattice& lattice, Region& region);
  Passage PassageTo(Location to) const;
  void AddMove(const Move& move, Location to);
  void AddPortal(const Region& region, Location to, int direction);
  void SetNooksAside();
  bool IsNook(const Region& region, std::span<const int> depths, int round) const;
  // Whether these regions are connected by portals among themselves. Reorders them. Requires at
  // least one region.
  bool AreJoined(std::span<uint16_t> regions) const;

  CellRect bounds_;
  uint64_t version_ = 0;
  std::vector<std::pair<size_t, std::shared_ptr<const void>>> sources_;  // Chunks and their tokens.
  std::vector<uint16_t> labels_;                                         // By layer, then cell.
  std::vector<Region> regions_;
  std::vector<Passage> passages_;
  std::vector<Move> moves_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_CHUNK_MESH_H_
