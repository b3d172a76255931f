#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_GOAL_TREE_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_GOAL_TREE_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/vec.h"
#include "foothold/nav/grid.h"
#include "foothold/nav/planner.h"
#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/numbering.h"
#include "runtime/nav/search/open_list.h"

namespace foothold::nav {

// What D* Lite knows of the cost from one location to the goal.
struct Distances {
  double settled = kInfinity;  // The cost that predecessors have seen: g in the literature.
  double offered = kInfinity;  // The cost through the best successor: rhs.

  bool consistent() const { return settled == offered; }
  void Persist(Archive& archive);
};

// Distances for every location. Storage is allocated in small tiles, and only where written.
class DistanceField {
 public:
  static constexpr int kTileSide = 8;
  using Tile = std::array<Distances, size_t{kTileSide} * kTileSide>;
  using Tiles = std::vector<std::unique_ptr<Tile>>;

  // New tiles are taken from `spares` while it has any. `spares` must outlive the field's use.
  explicit DistanceField(Tiles& spares) : spares_(spares) {}

  Distances Get(Location at) const {
    const std::optional<uint32_t> number = numbers_.Find(Key(at));
    return number ? (*tiles_[*number])[Slot(at.cell)] : Distances{};
  }
  // The reference is valid until Clear().
  Distances& operator[](Location at) {
    layers_ = std::max(layers_, at.layer + 1);
    return TileOf(Key(at))[Slot(at.cell)];
  }
  // Returns all tiles to the spares.
  void Clear();

  // Nothing has been written to this layer or above.
  int layers() const { return layers_; }
  // False only if nothing has been written to these cells of the grid.
  bool MayCover(const CellRect& cells) const;

  void Persist(Archive& archive);

 private:
  static uint64_t Key(Location at) {
    return static_cast<uint64_t>(at.layer) << 48 |
           static_cast<uint64_t>(at.cell.y) / kTileSide << 24 |
           static_cast<uint64_t>(at.cell.x) / kTileSide;
  }
  static size_t Slot(Cell cell) {
    return (cell.y & (kTileSide - 1)) * kTileSide + (cell.x & (kTileSide - 1));
  }

  Tile& TileOf(uint64_t key) {
    const auto [number, is_new] = numbers_.Enter(key);
    if (is_new) AddTile();
    return *tiles_[number];
  }
  void AddTile();

  Tiles& spares_;
  Numbering numbers_;
  Tiles tiles_;
  int layers_ = 0;
};

// One D* Lite search: a tree of cheapest routes to a goal, built backward from the goal and
// repaired when the map or the start changes. It can be paused and given a new query at any time.
//
// Costs are whole multiples of 2^-30 of the map's least cost, so sums and ties are exact. The state
// becomes kUnsuited for a route so costly that its sum would not be exact.
class GoalTree {
 public:
  // An empty tree, ready for Begin() or a restore. `spares` must outlive the tree's use.
  explicit GoalTree(DistanceField::Tiles& spares) : field_(spares) {}
  GoalTree(const GoalTree&) = delete;
  GoalTree& operator=(const GoalTree&) = delete;

  const Query& query() const { return query_; }
  SearchState state() const { return state_; }

  // Starts a new search. Requires an empty tree.
  void Begin(const Query& query);
  // Empties the tree, and releases its snapshot and its tiles.
  void Clear();
  // Switches to a new start and snapshot. The rest of the query and the least cost must not change.
  void MoveStart(const Query& query);
  // Begin() and MoveStart() take the query's account. A restored tree has none until this call.
  void ChargeTo(OperationCounts* account) {
    query_.account = account;
    sweeper_.set_account(account);
  }
  // One expansion. Requires a running search.
  void Step();
  void AppendRoute(Route& route) const;

  // The snapshot is saved as its difference from `base`.
  void Persist(Archive& archive, const NavMap& base);

 private:
  void MarkStale(const NavMap& before);
  // Fills queued_, from which Requeue() rebuilds the open list.
  void ListQueued();
  void Requeue();
  void Queue(Location at, const Distances& distances);
  OpenList::Entry KeyOf(Location at, const Distances& distances) const;

  double Quantized(Location from, Location to, double cost) const;
  // The successor on the cheapest route from a location, and that route's cost to the goal.
  std::pair<Location, double> BestSuccessor(Location from) const;
  void Reconsider(Location at);
  void Expand(Location at);
  void UpdateState();

  Query query_;
  Sweeper sweeper_;
  std::optional<Lattice> lattice_;
  SearchState state_ = SearchState::kNoPath;
  DistanceField field_;
  std::vector<Cell> stale_;  // Cells whose moves may have changed. Handled before open_.
  OpenList open_;            // Every inconsistent location, plus outdated entries.
  // Scratch.
  std::vector<uint32_t> queued_;
  std::vector<Cell> changed_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_GOAL_TREE_H_
