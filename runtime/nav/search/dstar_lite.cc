#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/nav/search/astar.h"
#include "runtime/nav/search/built_in.h"
#include "runtime/nav/search/goal_tree.h"

namespace foothold::nav {
namespace {

// A tree leaves the pool while a search works on it, so two searches never share one.
class DStarLitePlanner : public Planner {
 public:
  explicit DStarLitePlanner(const PlannerSettings& settings) : pool_size_(settings.pool_size) {}

  std::unique_ptr<Search> NewSearch() override;
  void Persist(Archive& archive, const NavMap& map) override;

  // A tree that is aimed at the query: a kept one, if any will serve.
  std::unique_ptr<GoalTree> Lend(const Query& query);
  void Keep(std::unique_ptr<GoalTree> tree);
  // These two pass memory from one tree to the next. Discard takes null too.
  std::unique_ptr<GoalTree> EmptyTree();
  void Discard(std::unique_ptr<GoalTree> tree);

 private:
  // Takes out the tree for the query's agent, goal and profile, if there is one.
  std::unique_ptr<GoalTree> Withdraw(const Query& query);

  int pool_size_;
  std::vector<std::unique_ptr<GoalTree>> pool_;  // From the least recently used.
  std::vector<std::unique_ptr<GoalTree>> spare_trees_;
  DistanceField::Tiles spare_tiles_;
};

class DStarLite : public Search {
 public:
  explicit DStarLite(DStarLitePlanner& planner) : planner_(planner) {}

  void Begin(const Query& query) override {
    // The cost of a move would depend on the one before it.
    const bool turning = query.map->profile(query.profile).turn_cost > 0;
    tree_ = turning ? nullptr : planner_.Lend(query);
  }
  int64_t Advance(int64_t budget) override {
    int64_t expanded = 0;
    for (; expanded < budget && state() == SearchState::kRunning; ++expanded) tree_->Step();
    if (tree_) Charge(tree_->query().account, Operation::kDStarExpansion, expanded);
    return expanded;
  }
  SearchState state() const override { return tree_ ? tree_->state() : SearchState::kUnsuited; }
  void AppendRoute(Route& route) override { tree_->AppendRoute(route); }
  void End() override {
    if (state() == SearchState::kUnsuited) {
      planner_.Discard(std::move(tree_));
    } else {
      planner_.Keep(std::move(tree_));
    }
  }
  void Persist(Archive& archive, const Query& query, int64_t /*expansions*/) override {
    if (archive.restoring()) tree_ = planner_.EmptyTree();
    tree_->Persist(archive, *query.map);
    tree_->ChargeTo(query.account);
  }

 private:
  DStarLitePlanner& planner_;
  std::unique_ptr<GoalTree> tree_;
};

std::unique_ptr<Search> DStarLitePlanner::NewSearch() {
  return std::make_unique<FallbackSearch>(std::make_unique<DStarLite>(*this), mutable_counts());
}

std::unique_ptr<GoalTree> DStarLitePlanner::Lend(const Query& query) {
  std::unique_ptr<GoalTree> tree = Withdraw(query);
  // A tree's costs and estimates are in units of the least cost.
  if (tree == nullptr || tree->query().avoided_links != query.avoided_links ||
      tree->query().map->least_cost(query.profile) != query.map->least_cost(query.profile)) {
    Discard(std::move(tree));
    tree = EmptyTree();
    tree->Begin(query);
    return tree;
  }
  ++mutable_counts().reuses;
  tree->MoveStart(query);
  return tree;
}

void DStarLitePlanner::Keep(std::unique_ptr<GoalTree> tree) {
  Discard(Withdraw(tree->query()));  // Another search for the same may have ended meanwhile.
  pool_.push_back(std::move(tree));
  if (std::ssize(pool_) <= pool_size_) return;
  Discard(std::move(pool_.front()));
  pool_.erase(pool_.begin());
  ++mutable_counts().evictions;
}

std::unique_ptr<GoalTree> DStarLitePlanner::EmptyTree() {
  if (spare_trees_.empty()) return std::make_unique<GoalTree>(spare_tiles_);
  std::unique_ptr<GoalTree> tree = std::move(spare_trees_.back());
  spare_trees_.pop_back();
  return tree;
}

void DStarLitePlanner::Discard(std::unique_ptr<GoalTree> tree) {
  if (tree == nullptr) return;
  tree->Clear();
  spare_trees_.push_back(std::move(tree));
}

std::unique_ptr<GoalTree> DStarLitePlanner::Withdraw(const Query& query) {
  const auto found = std::ranges::find_if(pool_, [&](const std::unique_ptr<GoalTree>& tree) {
    const Query& kept = tree->query();
    return kept.agent == query.agent && kept.goal == query.goal && kept.profile == query.profile;
  });
  if (found == pool_.end()) return nullptr;
  std::unique_ptr<GoalTree> tree = std::move(*found);
  pool_.erase(found);
  return tree;
}

void DStarLitePlanner::Persist(Archive& archive, const NavMap& map) {
  Planner::Persist(archive, map);
  int64_t kept = std::ssize(pool_);
  archive.Field("kept", kept);
  if (!archive.Require(kept >= 0 && kept <= pool_size_,
                       "the number of kept searches does not fit the pool"))
    return;
  pool_.resize(kept);
  // Each snapshot is most like the next newer one.
  const NavMap* base = &map;
  for (auto tree = pool_.rbegin(); tree != pool_.rend() && archive.ok(); ++tree) {
    if (archive.restoring()) *tree = EmptyTree();
    (*tree)->Persist(archive, *base);
    base = (*tree)->query().map.get();
  }
}

}  // namespace

std::unique_ptr<Planner> MakeDStarLitePlanner(const PlannerSettings& settings) {
  return std::make_unique<DStarLitePlanner>(settings);
}

}  // namespace foothold::nav
