#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_ASTAR_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_ASTAR_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "foothold/nav/planner.h"
#include "runtime/nav/search/bucket_list.h"
#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/numbering.h"

namespace foothold::nav {

// Finds the cheapest route on the lattice. When turning costs something, a state is a location and
// the direction from which it was reached; otherwise it is the location alone.
class AStar : public Search {
 public:
  void Begin(const Query& query) override;
  int64_t Advance(int64_t budget) override;
  SearchState state() const override { return state_; }
  void AppendRoute(Route& route) override;

 private:
  // A state's index: its page's number times kChunkCells, plus its NavMap::Slot().
  using Place = uint32_t;

  // The states of one chunk, layer and heading. A page is assigned when the search first reaches
  // it, and is reused by the next search.
  struct Page {
    Location corner;
    int heading;
    const Node* nodes;
    const double* ground_costs;
    std::array<double, NavMap::kChunkCells> costs;  // Infinite until reached, negative once closed.
    std::array<Place, NavMap::kChunkCells> parents;
  };

  Page& PageOf(Place place) const { return *pages_[place / NavMap::kChunkCells]; }
  double& CostAt(Place place) const { return PageOf(place).costs[place % NavMap::kChunkCells]; }
  Location LocationOf(Place place) const;
  Place PlaceOf(Location at, int heading);
  void AssignPage(uint32_t number, Location at, int heading);

  void Expand(Place place);
  // A fast path for queueing every walk from a simple node whose neighbours are all in its page.
  template <bool kUniformCost>
  void WalkWithinPage(Place from, Location here, double cost);
  void Queue(Place place, Location at, int heading, double cost);

  const Query* query_ = nullptr;
  Sweeper sweeper_;
  std::optional<Lattice> lattice_;
  bool turning_ = false;
  double eighth_turn_cost_ = 0;
  SearchState state_ = SearchState::kNoPath;
  Place start_ = 0;
  Place reached_ = 0;  // The goal's state, once found.
  Numbering page_numbers_;
  std::vector<std::unique_ptr<Page>> pages_;
  BucketList open_;
};

// Runs a specialised search. If that search reports kUnsuited, starts again with A*. The expansions
// of both are charged.
class FallbackSearch : public Search {
 public:
  // `counts` must outlive the search.
  FallbackSearch(std::unique_ptr<Search> specialist, PlannerCounts& counts)
      : specialist_(std::move(specialist)), counts_(counts) {}

  void Begin(const Query& query) override;
  int64_t Advance(int64_t budget) override;
  SearchState state() const override { return fell_back_ ? astar_.state() : specialist_->state(); }
  void AppendRoute(Route& route) override { active().AppendRoute(route); }
  void End() override;
  void Persist(Archive& archive, const Query& query, int64_t expansions) override;

 private:
  Search& active() { return fell_back_ ? astar_ : *specialist_; }
  void FallBackIfUnsuited();

  std::unique_ptr<Search> specialist_;
  AStar astar_;
  PlannerCounts& counts_;
  const Query* query_ = nullptr;
  bool fell_back_ = false;
  int64_t specialist_expansions_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_ASTAR_H_
