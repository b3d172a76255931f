#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_FALLBACK_SEARCH_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_FALLBACK_SEARCH_H_

#include <cstdint>
#include <memory>
#include <utility>

#include "foothold/nav/planner.h"
#include "runtime/nav/search/astar.h"

namespace foothold::nav {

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

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_FALLBACK_SEARCH_H_
