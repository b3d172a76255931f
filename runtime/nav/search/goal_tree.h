#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_GOAL_TREE_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_GOAL_TREE_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "foothold/nav/planner.h"
#include "runtime/nav/search/distance_field.h"
#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/open_list.h"

namespace foothold::nav {

// One D* Lite search: the cheapest ways to a goal, grown backward from it, and mended when the map
// or the start changes. It may be left and aimed again at any point.
//
// Costs are whole multiples of 2^-30 of the map's least cost, so sums and ties are exact. The tree
// is unsuited to routes so costly that they would not be.
class GoalTree {
 public:
  // An empty tree, to be planted or restored. `spares` must outlive its use.
  explicit GoalTree(DistanceField::Tiles& spares) : field_(spares) {}
  GoalTree(const GoalTree&) = delete;
  GoalTree& operator=(const GoalTree&) = delete;

  const Query& query() const { return query_; }
  SearchState state() const { return state_; }

  // Requires an empty tree.
  void Plant(const Query& query);
  // Empties it, and lets go of its snapshot and its tiles.
  void Fell();
  // Takes on another start and snapshot. Requires that the rest, and the least cost, are the same.
  void Aim(const Query& query);
  // Plant() and Aim() take the query's account. A restored tree has none until it is given one.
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
  // Fills queued_, from which Requeue() makes the open list afresh.
  void ListQueued();
  void Requeue();
  void Queue(Location at, const Distances& distances);
  OpenList::Entry KeyOf(Location at, const Distances& distances) const;

  double Quantized(Location from, Location to, double cost) const;
  // The cheapest way on from a location, and its cost to the goal.
  std::pair<Location, double> BestSuccessor(Location from) const;
  void Reconsider(Location at);
  void Expand(Location at);
  void UpdateState();

  Query query_;
  Sweeper sweeper_;
  std::optional<Lattice> lattice_;
  SearchState state_ = SearchState::kNoPath;
  DistanceField field_;
  std::vector<Cell> stale_;  // Their moves may have changed. They come before the open list.
  OpenList open_;            // Every inconsistent location, among entries that no longer hold.
  // Scratch.
  std::vector<uint32_t> queued_;
  std::vector<Cell> changed_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_GOAL_TREE_H_
