#include "runtime/nav/search/fallback_search.h"

namespace foothold::nav {

void FallbackSearch::Begin(const Query& query) {
  query_ = &query;
  fell_back_ = false;
  specialist_expansions_ = 0;
  specialist_->Begin(query);
  FallBackIfUnsuited();
}

int64_t FallbackSearch::Advance(int64_t budget) {
  if (fell_back_) return astar_.Advance(budget);
  const int64_t expanded = specialist_->Advance(budget);
  specialist_expansions_ += expanded;
  FallBackIfUnsuited();
  return expanded + (fell_back_ ? astar_.Advance(budget - expanded) : 0);
}

void FallbackSearch::FallBackIfUnsuited() {
  if (specialist_->state() != SearchState::kUnsuited) return;
  specialist_->End();
  fell_back_ = true;
  astar_.Begin(*query_);
}

void FallbackSearch::End() {
  active().End();
  if (fell_back_) ++counts_.fallbacks;
}

void FallbackSearch::Persist(Archive& archive, const Query& query, int64_t expansions) {
  query_ = &query;
  archive.Field("fell_back", fell_back_).Field("specialist_expansions", specialist_expansions_);
  if (!archive.Require(specialist_expansions_ >= 0 && specialist_expansions_ <= expansions,
                       "a saved search's counts of expansions are inconsistent")) {
    return;
  }
  active().Persist(archive, query, expansions - (fell_back_ ? specialist_expansions_ : 0));
  if (archive.ok())
    archive.Require(state() != SearchState::kUnsuited,
                    "a saved search gives a different result when it is run again");
}

}  // namespace foothold::nav
