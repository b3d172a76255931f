#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_ASTAR_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_ASTAR_H_

#include <cstdint>
#include <optional>

#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/open_list.h"
#include "runtime/nav/search/planner.h"
#include "runtime/nav/search/record_table.h"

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
  struct Record {
    double cost;
    uint32_t parent;  // A location's id.
    uint32_t parent_heading : 3;
    uint32_t closed : 1;
    uint32_t search : 28;
  };

  uint64_t State(uint32_t id, int heading) const {
    return turning_ ? uint64_t{id} * kDirections + heading : id;
  }
  void Expand(uint64_t state, Record& record);

  const Query* query_ = nullptr;
  Sweeper sweeper_;
  std::optional<Lattice> lattice_;
  bool turning_ = false;
  double eighth_turn_cost_ = 0;
  SearchState state_ = SearchState::kNoPath;
  uint64_t reached_ = 0;  // The goal's state, once found.
  RecordTable<Record> records_;
  OpenList open_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_ASTAR_H_
