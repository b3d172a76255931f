// The map that agents plan on: the floors over each cell, its cost, and each profile's moves
// and links.
#ifndef FOOTHOLD_NAV_NAV_MAP_H_
#define FOOTHOLD_NAV_NAV_MAP_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "foothold/nav/grid.h"
#include "foothold/nav/link.h"
#include "foothold/nav/operations.h"
#include "foothold/nav/profile.h"
#include "foothold/nav/surface.h"

namespace foothold::nav {

// What one profile can do at the centre of one location.
struct Node {
  uint8_t moves = 0;           // Bit d: it can walk to the centre of the neighbour at kSteps[d].
  bool standable : 1 = false;  // Its footprint fits.
  bool level : 1 = false;      // All the floor under that footprint is flat, and at one height.
  bool simple : 1 = false;     // Every move stays in this layer, at this height.
  bool even : 1 = false;       // It is simple and level, and every move ends on a level node.

  bool CanMove(int direction) const { return (moves >> (direction & 7) & 1) != 0; }
  // For one who arrived by the straight move `direction`: whether the way to the left (`side` 1) or
  // the right (-1) opens here, past a corner.
  bool OpensBeside(int direction, int side) const {
    return CanMove(direction + 2 * side) && !CanMove(direction + 3 * side);
  }
  bool OpensBeside(int direction) const {
    return OpensBeside(direction, 1) || OpensBeside(direction, -1);
  }

  bool operator==(const Node&) const = default;
};

struct Runs;

bool AreSameLinks(std::span<const SharedLink> a, std::span<const SharedLink> b);

// A copy is a snapshot: it is cheap, shares the chunks that do not change afterwards, and is safe
// to read while the original is edited. Only a MapEditor changes a map.
class NavMap {
 public:
  static constexpr int kChunkSide = 32;
  static constexpr int kChunkCells = kChunkSide * kChunkSide;

  // While it lives, every sweep of this map is charged to `account`, and so is every sweep of a
  // copy that was made within such a scope. The engine thus counts the sweeps of a strategy that it
  // did not write.
  class ChargeScope {
   public:
    ChargeScope(const NavMap& map, OperationCounts& account)
        : slot_(map.payer_.account), outer_(std::exchange(slot_, &account)) {}
    ~ChargeScope() { slot_ = outer_; }
    ChargeScope(const ChargeScope&) = delete;
    ChargeScope& operator=(const ChargeScope&) = delete;

   private:
    OperationCounts*& slot_;
    OperationCounts* outer_;
  };

  // Plain ground of cost 1. Requires at least one profile.
  NavMap(const Grid& grid, std::vector<Profile> profiles);

  const Grid& grid() const { return grid_; }
  // Rises with every committed change, from 0.
  uint64_t version() const { return version_; }

  // Of the ChargeScope that is in force, or null.
  OperationCounts* account() const { return payer_.source->account; }

  std::span<const Profile> profiles() const { return profiles_; }
  const Profile& profile(ProfileId id) const { return profiles_[id]; }
  const WalkLimits& walk_limits(ProfileId id) const { return walk_limits_[id]; }
  double FootprintInCells(ProfileId id) const { return profile(id).footprint() / grid_.cell_size; }
  // How many cells a footprint at a centre touches beyond its own, along an axis.
  int CellsTouched(ProfileId id) const { return Floor(FootprintInCells(id) + 0.5); }

  // Bounds on every cell that there has been.
  int layers() const { return layers_; }
  int32_t lowest_mm() const { return lowest_mm_; }
  double least_cost() const { return least_cost_; }
  // The same for a metre of any move, since a link can be cheaper than the ground under it.
  double least_cost(ProfileId id) const {
    return std::min(least_cost_, link_tallies_[id].least_cost);
  }
  bool uniform_cost() const { return least_cost_ == greatest_cost_; }

  // Per metre, on every floor of the cell. Requires a cell of the grid.
  double cost(Cell cell) const { return ChunkOf(cell).costs[Slot(cell)]; }
  // Outside the grid there is no surface, and nothing is standable.
  Column column(Cell cell) const;
  const Surface* surface(Location at) const {
    const Chunk* chunk = ChunkWith(at);
    if (chunk == nullptr) return nullptr;
    const Surface& found = chunk->surfaces[at.layer * kChunkCells + Slot(at.cell)];
    return found.floor_mm < found.ceiling_mm ? &found : nullptr;
  }
  Node node(ProfileId profile, Location at) const {
    const Chunk* chunk = ChunkWith(at);
    return chunk != nullptr ? chunk->nodes[NodeSlot(profile, at)] : Node{};
  }
  // Whether the cells `first` to `last` of a row are all Column::Plain().
  bool IsPlain(int row, int first, int last) const;

  // Where feet at `point` stand, if the profile can stand there.
  std::optional<Location> Locate(ProfileId profile, const Vec3& point) const;
  // Where a step from `from` across the side toward `step` lands. Ignores the footprint.
  std::optional<Location> StepFrom(ProfileId profile, const Surface& from, Cell cell,
                                   Cell step) const;
  // Where one of a node's moves leads.
  Location Neighbour(ProfileId profile, Location from, int direction) const;
  // The middle of a location's floor, which must exist.
  Vec3 Centre(Location at) const {
    return WithZ(grid_.Centre(at.cell), Metres(surface(at)->floor_mm));
  }

  bool has_links(ProfileId id) const { return link_tallies_[id].count > 0; }
  // Of all profiles and floors, in a fixed order. Good until the map is next edited.
  std::span<const SharedLink> LinksFrom(Cell cell) const;
  std::span<const SharedLink> LinksInto(Cell cell) const;
  // Null unless the link that leaves `start` is there, in that generation.
  const Link* FindLink(const Vec3& start, LinkRef ref) const;
  // Whether a link is well formed, and its profile can stand at both ends. All of a map's links do.
  bool Fits(const Link& link) const;

  // How many chunks this map shares with another of the same grid.
  int SharedChunks(const NavMap& other) const;
  // Lists the cells whose floors, cost or links differ in another version. Reads only unshared
  // chunks.
  void ListCellsThatDiffer(const NavMap& other, std::vector<Cell>& cells) const;

  size_t chunk_count() const { return chunks_.size(); }
  size_t ChunkIndex(Cell cell) const {
    return static_cast<size_t>(cell.y) / kChunkSide * chunk_columns_ +
           static_cast<size_t>(cell.x) / kChunkSide;
  }
  CellRect ChunkCells(size_t index) const;
  // The map's version when a floor, a cost or a link last changed in the chunk.
  uint64_t ChunkVersion(size_t index) const { return chunks_[index]->version; }
  // While a token is held, any map whose chunk has that token has the same contents there.
  std::shared_ptr<const void> ChunkToken(size_t index) const { return chunks_[index]; }
  bool HasChunk(size_t index, const void* token) const { return chunks_[index].get() == token; }
  // A cell's place in its chunk.
  static size_t Slot(Cell cell) {
    return (cell.y & (kChunkSide - 1)) * kChunkSide + (cell.x & (kChunkSide - 1));
  }

 private:
  friend class MapEditor;
  friend class Plane;

  static constexpr Surface kNoSurface = {.ceiling_mm = 0};

  struct Chunk {
    uint64_t version = 0;  // Of the map, when a floor, cost or departure here last changed.
    int layers = 1;
    std::array<uint32_t, kChunkSide> plain;  // A bit for each cell.
    std::array<double, kChunkCells> costs;
    std::vector<Surface> surfaces;  // By layer, then cell.
    std::vector<Node> nodes;        // By layer, then profile, then cell.
    std::vector<Runs> runs;         // By layer, then profile.
    std::vector<SharedLink> departures;
    std::vector<SharedLink> arrivals;
  };
  struct LinkTally {
    int64_t count = 0;
    double least_cost = kInfinity;  // Per metre of span, of every link that there has been.
  };

  // The engine's snapshots may be read on other threads, so they share nothing of this. A copy that
  // a strategy makes refers to the original, which outlives the strategy.
  struct Payer {
    Payer() = default;
    Payer(const Payer& other) { *this = other; }
    Payer& operator=(const Payer& other) {  // NOLINT(*-self-assignment)
      if (other.source->account != nullptr) source = other.source;
      return *this;
    }
    ~Payer() = default;

    OperationCounts* account = nullptr;
    const Payer* source = this;
  };

  size_t NodeSlot(ProfileId profile, Location at) const {
    return (at.layer * profile_count_ + profile) * kChunkCells + Slot(at.cell);
  }
  const Chunk& ChunkOf(Cell cell) const { return *chunks_[ChunkIndex(cell)]; }
  const Chunk* ChunkWith(Location at) const {
    if (!grid_.Contains(at.cell)) return nullptr;
    const Chunk& chunk = ChunkOf(at.cell);
    return at.layer < chunk.layers ? &chunk : nullptr;
  }

  Chunk& Unshare(Cell cell);
  void SetColumn(Cell cell, const Column& column);
  void SetCost(Cell cell, double cost);
  void SetNode(ProfileId profile, Location at, Node node);
  void UpdateRuns(Chunk& chunk, ProfileId profile, Location at) const;
  void AddLink(const SharedLink& link);
  // Requires a pointer that is not itself in one of the map's lists.
  void RemoveLink(const SharedLink& link);

  Grid grid_;
  std::vector<Profile> profiles_;
  std::vector<WalkLimits> walk_limits_;
  size_t profile_count_;
  size_t chunk_columns_;
  std::vector<std::shared_ptr<Chunk>> chunks_;
  std::vector<LinkTally> link_tallies_;  // By profile.
  uint64_t version_ = 0;
  int layers_ = 1;
  int32_t lowest_mm_ = 0;
  double least_cost_ = 1;
  double greatest_cost_ = 1;
  mutable Payer payer_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_NAV_MAP_H_
