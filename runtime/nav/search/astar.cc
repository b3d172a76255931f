#include "runtime/nav/search/astar.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/core/math.h"

namespace foothold::nav {

void AStar::Begin(const Query& query) {
  const NavMap& map = *query.map;
  query_ = &query;
  lattice_.emplace(map, query.profile, sweeper_, query.shunned);
  eighth_turn_cost_ = map.profile(query.profile).turn_cost * (kPi / 4) / map.grid().cell_size;
  turning_ = eighth_turn_cost_ > 0;
  records_.Reset(State(lattice_->size(), 0));

  const uint32_t start = lattice_->Id(query.start);
  records_[State(start, 0)] = {.cost = 0, .parent = start, .search = records_.search()};
  open_.Clear();
  open_.Push(0, 0, State(start, 0));
  state_ = SearchState::kRunning;
}

int64_t AStar::Advance(int64_t budget) {
  int64_t expanded = 0;
  for (; expanded < budget && state_ == SearchState::kRunning; ++expanded) {
    const uint64_t state = open_.top().state;
    open_.Pop();
    Expand(state, records_[state]);
    while (!open_.empty() && records_[open_.top().state].closed) open_.Pop();
    if (open_.empty() && state_ == SearchState::kRunning) state_ = SearchState::kNoPath;
  }
  return expanded;
}

void AStar::Expand(uint64_t state, Record& record) {
  record.closed = 1;
  const auto id = static_cast<uint32_t>(turning_ ? state / kDirections : state);
  const int heading = turning_ ? static_cast<int>(state % kDirections) : 0;
  const Location here = lattice_->At(id);
  if (here == query_->goal) {
    reached_ = state;
    state_ = SearchState::kFound;
    return;
  }
  const bool pays_to_turn = turning_ && record.parent != id;  // The first move is free.
  lattice_->ForEachMove(here, [&](Location to, int direction, double step) {
    double cost = record.cost + step;
    if (pays_to_turn) {
      const int eighths = std::abs(direction - heading);
      cost += eighth_turn_cost_ * std::min(eighths, kDirections - eighths);
    }
    const uint64_t next = State(lattice_->Id(to), direction);
    Record& known = records_[next];
    if (known.search == records_.search() && (known.cost <= cost || known.closed)) return;
    known = {.cost = cost,
             .parent = id,
             .parent_heading = static_cast<uint32_t>(heading),
             .search = records_.search()};
    open_.Push(cost, lattice_->Estimate(to.cell, query_->goal.cell), next);
  });
}

void AStar::AppendRoute(Route& route) {
  const auto first = static_cast<ptrdiff_t>(route.size());
  Location here = query_->goal;
  for (const Record* record = &records_[reached_]; here != query_->start;
       record = &records_[State(record->parent, record->parent_heading)]) {
    const Location before = lattice_->At(record->parent);
    route.push_back(lattice_->Arrival(before, here));
    here = before;
  }
  route.push_back({query_->map->Centre(here)});
  std::reverse(route.begin() + first, route.end());
}

}  // namespace foothold::nav
