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

// One D* Lite search: a tree of cheapest routes to a goal, built backward from the goal and
// repaired when the map or the start changes. It can be paused and given a new query at any time.
//
// Costs are whole multiples of 2^-30 of the map's least cost, so sums and ties are exact. The state
// becomes kUnsuited for a route so costly that its sum would not be exact.
class GoalTree {
 public:
  // An empty tree, ready for Plant() or a restore. `spares` must outlive the tree's use.
  explicit GoalTree(DistanceField::Tiles& spares) : field_(spares) {}
  GoalTree(const GoalTree&) = delete;
  GoalTree& operator=(const GoalTree&) = delete;

  const Query& query() const { return query_; }
  SearchState state() const { return state_; }

  // Starts a new search. Requires an empty tree.
  void Plant(const Query& query);
  // Empties the tree, and releases its snapshot and its tiles.
  void Fell();
  // Switches to a new start and snapshot. The rest of the query and the least cost must not change.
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
