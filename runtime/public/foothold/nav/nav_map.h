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

#include "foothold/nav/column.h"
#include "foothold/nav/grid.h"
#include "foothold/nav/link.h"
#include "foothold/nav/operations.h"
#include "foothold/nav/profile.h"
#include "foothold/nav/surface.h"

namespace foothold::nav {

// What one profile can do at one location. Its standing point there is the centre of the cell,
// unless the place is too narrow for centres to lead through.
struct Node {
  uint8_t moves = 0;           // Bit d: the profile can walk to the neighbour at kSteps[d].
  bool standable : 1 = false;  // The profile's footprint fits at the standing point.
  // That point is the centre, on flat floor of one height. The footprint fits anywhere between
  // neighbours that are level at the same height.
  bool level : 1 = false;
  bool simple : 1 = false;   // Every move stays in this layer, at this height.
  bool even : 1 = false;     // Simple and level, and every move ends on a level node.
  bool shifted : 1 = false;  // The standing point was chosen for its distance from obstacles.
  bool narrow : 1 = false;   // Shifted to the middle of a gap, and not just to lead into one.

  bool open() const { return moves == 0xff; }  // It has every move.
  bool CanMove(int direction) const { return (moves >> (direction & 7) & 1) != 0; }
  // For an agent that arrived by the straight move `direction`: whether it has just passed a
  // corner, so that it can now turn left (`side` 1) or right (-1).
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

  // While this scope exists, every sweep of the map is charged to `account`. So is every sweep of a
  // copy that was made inside a ChargeScope. This lets the engine count a plugin's sweeps without
  // the plugin's help.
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

  // Creates a map of plain ground with cost 1. Requires at least one profile.
  NavMap(const Grid& grid, std::vector<Profile> profiles);

  const Grid& grid() const { return grid_; }
  // Rises with every committed change, from 0.
  uint64_t version() const { return version_; }

  // The account of the active ChargeScope, or null.
  OperationCounts* account() const { return payer_.source->account; }

  std::span<const Profile> profiles() const { return profiles_; }
  const Profile& profile(ProfileId id) const { return profiles_[id]; }
  const WalkLimits& walk_limits(ProfileId id) const { return walk_limits_[id]; }
  double FootprintInCells(ProfileId id) const { return profile(id).footprint() / grid_.cell_size; }
  // How many more cells, along an axis, are touched by a footprint at the centre of a cell.
  int CellsTouched(ProfileId id) const { return Floor(FootprintInCells(id) + 0.5); }
  // A node and its moves depend only on the cells within this distance along each axis.
  int NodeReach(ProfileId id) const;

  // Bounds over all cells, in this version of the map and all earlier ones.
  int layers() const { return layers_; }
  int32_t lowest_mm() const { return lowest_mm_; }
  double least_cost() const { return least_cost_; }
  // The least cost per metre of any move. A link can be cheaper than the ground under it.
  double least_cost(ProfileId id) const {
    return std::min(least_cost_, link_tallies_[id].least_cost);
  }
  bool has_patches() const { return has_patches_; }
  bool uniform_cost() const { return least_cost_ == greatest_cost_; }

  // The cost per metre, which is the same on all floors. Requires a cell inside the grid.
  double cost(Cell cell) const { return ChunkOf(cell).costs[Slot(cell)]; }
  // Outside the grid there is no surface, and nothing is standable.
  Column column(Cell cell) const;
  // The floor at the centre of a cell, or null. A cell's layers are those at its centre.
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
  // Whether any of the cells is divided into patches.
  bool HasPatches(const CellRect& cells) const;
  // Calls visit(PatchView) for each patch of a cell. The views are valid until the next edit.
  template <typename Visit>
  void ForEachPatch(Cell cell, Visit visit) const {
    if (!grid_.Contains(cell)) return visit(PatchView(AreaOf(cell), nullptr, 0));
    const Chunk& chunk = ChunkOf(cell);
    const size_t slot = Slot(cell);
    if (!chunk.patches.empty() && chunk.patches[slot] != nullptr) {
      for (const Patch& patch : *chunk.patches[slot]) visit(PatchView(cell, patch));
      return;
    }
    int size = 0;
    while (size < chunk.layers && chunk.surfaces[size * kChunkCells + slot] != kNoSurface) ++size;
    visit(PatchView(AreaOf(cell), &chunk.surfaces[slot], size, kChunkCells));
  }
  // The patch that holds a point. A point on a border is in the patch with the higher coordinates.
  PatchView PatchAt(Vec2 point) const;

  // The floor that bears feet at `point`, if the profile can stand there. Else null.
  const Surface* FloorUnder(ProfileId profile, const Vec3& point) const;
  // The location of that floor, if the floor goes on to the centre of its cell.
  std::optional<Location> Locate(ProfileId profile, const Vec3& point) const;
  // Where one of a node's moves leads. Requires that the node has the move.
  Location Neighbour(ProfileId profile, Location from, int direction) const;
  // The centre of a location's floor. Requires that the floor exists.
  Vec3 Centre(Location at) const {
    return WithZ(grid_.Centre(at.cell), Metres(surface(at)->floor_mm));
  }
  // Where paths pass a location, which is inside its cell. Requires that the floor exists.
  Vec3 StandingPoint(ProfileId profile, Location at) const {
    return node(profile, at).shifted ? PointOf(at.cell, stance(profile, at)) : Centre(at);
  }

  bool has_links(ProfileId id) const { return link_tallies_[id].count > 0; }
  // The links of all profiles and floors, in a fixed order. Valid until the map is next edited.
  std::span<const SharedLink> LinksFrom(Cell cell) const;
  std::span<const SharedLink> LinksInto(Cell cell) const;
  // The link that starts at `start` and has that id and generation, or null.
  const Link* FindLink(const Vec3& start, LinkRef ref) const;
  // Whether a link is well formed and its profile can stand at both ends. True of the map's links.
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
  // Identifies a chunk's contents. While you hold the token, every map for which HasChunk() accepts
  // it has the same contents in that chunk.
  std::shared_ptr<const void> ChunkToken(size_t index) const { return chunks_[index]; }
  bool HasChunk(size_t index, const void* token) const { return chunks_[index].get() == token; }
  // A cell's index within its chunk.
  static size_t Slot(Cell cell) {
    return (cell.y & (kChunkSide - 1)) * kChunkSide + (cell.x & (kChunkSide - 1));
  }

 private:
  friend class MapEditor;
  friend class NodeBuilder;
  friend class Plane;

  static constexpr Surface kNoSurface = {.ceiling_mm = 0};

  // What a node that is shifted, or not simple, has beyond its bits.
  struct Stance {
    static constexpr double kUnitsInACell = 256;

    int8_t x = 0;  // The standing point, from the centre.
    int8_t y = 0;
    int32_t floor_mm = 0;
    uint32_t layers = 0;  // Four bits for each direction: the layer in which that move ends.

    bool operator==(const Stance&) const = default;
  };
  struct Chunk {
    uint64_t version = 0;  // The map's version when a floor, cost or departure last changed.
    int layers = 1;
    std::array<uint32_t, kChunkSide> plain;  // One bit for each cell.
    std::array<uint32_t, kChunkSide> divided{};
    std::array<double, kChunkCells> costs;
    std::vector<Surface> surfaces;       // By layer, then cell.
    std::vector<Node> nodes;             // By layer, then profile, then cell.
    std::vector<Stance> stances;         // The same. May end early.
    std::vector<SharedPatches> patches;  // By cell. Empty until a cell is divided.
    std::vector<Runs> runs;              // By layer, then profile.
    std::vector<SharedLink> departures;
    std::vector<SharedLink> arrivals;
  };
  struct LinkTally {
    int64_t count = 0;
    double least_cost = kInfinity;  // Per metre between the ends, over all links past and present.
  };

  // Says which account pays for sweeps. A copy made inside a ChargeScope (by a strategy) refers to
  // the original map's Payer, which outlives the strategy. Any other copy shares nothing, because
  // the engine's snapshots may be read on other threads.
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

  Stance stance(ProfileId profile, Location at) const;
  Vec3 PointOf(Cell cell, const Stance& stance) const;

  Chunk& Unshare(Cell cell);
  void SetColumn(Cell cell, const Column& column);
  void SetCost(Cell cell, double cost);
  void SetNode(ProfileId profile, Location at, Node node, const Stance& stance);
  void UpdateRuns(Chunk& chunk, ProfileId profile, Location at) const;
  void AddLink(const SharedLink& link);
  // `link` must not be a reference into one of the map's own lists.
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
  bool has_patches_ = false;
  int32_t lowest_mm_ = 0;
  double least_cost_ = 1;
  double greatest_cost_ = 1;
  mutable Payer payer_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_NAV_MAP_H_
