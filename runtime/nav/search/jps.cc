// Of equally short routes, only the one that goes diagonally first is followed, and only nodes
// where such a route may turn are queued. A node where the ground stops being uniform is queued
// too. If it comes up before the goal, a better route may lead through it, and A* takes over.
#include "runtime/nav/search/jps.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "runtime/nav/search/fallback_search.h"
#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/open_list.h"
#include "runtime/nav/search/record_table.h"

namespace foothold::nav {
namespace {

// A longer diagonal is queued and taken up later, which bounds the work of one expansion.
constexpr int kDiagonalStepsPerExpansion = 8;

int Sign(int value) { return std::clamp(value, -1, 1); }

class Jps : public Search {
 public:
  void Begin(const Query& query) override;
  int64_t Advance(int64_t budget) override;
  SearchState state() const override { return state_; }
  void AppendRoute(Route& route) override;

 private:
  struct Record {
    double cost;
    uint32_t parent;  // From which it lies diagonally and then straight on.
    uint32_t heading : 3;
    uint32_t closed : 1;
    uint32_t search : 28;
  };

  // The search never leaves the start's layer, so a state is a cell.
  uint32_t Id(Cell cell) const { return map_->grid().Index(cell); }
  Node NodeAt(Cell cell) const { return map_->node(query_->profile, {cell, query_->start.layer}); }
  bool IsUniform(Cell cell, Node node) const {
    return node.even && (map_->uniform_cost() || map_->cost(cell) == 1);
  }

  void Expand(uint32_t id);
  void Jump(Cell from, int direction, double cost);
  template <int kDirection>
  void JumpStraight(Cell from, double cost);
  template <int kDirection>
  void JumpDiagonally(Cell from, double cost);
  void Offer(Cell cell, int heading, double cost);

  const Query* query_ = nullptr;
  const NavMap* map_ = nullptr;
  Sweeper sweeper_;
  std::optional<Lattice> lattice_;
  SearchState state_ = SearchState::kNoPath;
  uint32_t expanding_ = 0;
  RecordTable<Record> records_;
  OpenList open_;
};

void Jps::Begin(const Query& query) {
  query_ = &query;
  map_ = query.map.get();
  lattice_.emplace(*map_, query.profile, sweeper_);
  if (map_->profile(query.profile).turn_cost > 0 || map_->least_cost() < 1 ||
      map_->has_links(query.profile) ||
      lattice_->MayDropFrom(map_->surface(query.start)->floor_mm)) {
    state_ = SearchState::kUnsuited;
    return;
  }
  records_.Reset(map_->grid().size());
  open_.Clear();
  expanding_ = Id(query.start.cell);
  Offer(query.start.cell, 0, 0);
  state_ = SearchState::kRunning;
}

int64_t Jps::Advance(int64_t budget) {
  int64_t expanded = 0;
  for (; expanded < budget && state_ == SearchState::kRunning; ++expanded) {
    const auto id = static_cast<uint32_t>(open_.top().state);
    open_.Pop();
    Expand(id);
    while (!open_.empty() && records_[open_.top().state].closed) open_.Pop();
    if (open_.empty() && state_ == SearchState::kRunning) state_ = SearchState::kNoPath;
  }
  return expanded;
}

void Jps::Expand(uint32_t id) {
  Record& record = records_[id];
  record.closed = 1;
  expanding_ = id;
  const Cell here = lattice_->At(id).cell;
  const Node node = NodeAt(here);
  if (!IsUniform(here, node)) {
    state_ = SearchState::kUnsuited;
    return;
  }
  if (Location{here, query_->start.layer} == query_->goal) {
    state_ = SearchState::kFound;
    return;
  }
  const auto heading = static_cast<int>(record.heading);
  // How many eighths of a turn a route may make here, to one side.
  const auto widest_turn = [&](int side) {
    if (record.parent == id) return side > 0 ? 4 : 3;
    if (heading % 2 == 1) return 1;
    return node.OpensBeside(heading, side) ? 2 : 0;
  };
  for (int turn = -widest_turn(-1), last = widest_turn(1); turn <= last; ++turn) {
    if (node.CanMove(heading + turn)) Jump(here, (heading + turn) & 7, record.cost);
  }
}

void Jps::Jump(Cell from, int direction, double cost) {
  static constexpr std::array kJumps = {&Jps::JumpStraight<0>, &Jps::JumpDiagonally<1>,
                                        &Jps::JumpStraight<2>, &Jps::JumpDiagonally<3>,
                                        &Jps::JumpStraight<4>, &Jps::JumpDiagonally<5>,
                                        &Jps::JumpStraight<6>, &Jps::JumpDiagonally<7>};
  (this->*kJumps[direction])(from, cost);
}

template <int kDirection>
void Jps::JumpStraight(Cell from, double cost) {
  constexpr Cell kStep = kSteps[kDirection];
  const auto [length, dead_end] =
      map_->RunFrom<kDirection>(query_->profile, {from, query_->start.layer});
  const Cell to_goal = query_->goal.cell - from;
  const int ahead = to_goal.x * kStep.x + to_goal.y * kStep.y;
  if ((kStep.x != 0 ? to_goal.y : to_goal.x) == 0 && ahead > 0 && ahead <= length) {
    Offer(query_->goal.cell, kDirection, cost + ahead);
  } else if (!dead_end) {
    Offer(from + kStep * length, kDirection, cost + length);
  }
}

template <int kDirection>
void Jps::JumpDiagonally(Cell from, double cost) {
  constexpr int kRight = kDirection - 1;
  constexpr int kLeft = (kDirection + 1) % kDirections;
  for (int steps = 1;; ++steps) {
    from = from + kSteps[kDirection];
    cost += kDiagonal;
    const Node node = NodeAt(from);
    if (steps == kDiagonalStepsPerExpansion || from == query_->goal.cell ||
        !IsUniform(from, node)) {
      Offer(from, kDirection, cost);
      return;
    }
    if (node.CanMove(kRight)) JumpStraight<kRight>(from, cost);
    if (node.CanMove(kLeft)) JumpStraight<kLeft>(from, cost);
    if (!node.CanMove(kDirection)) return;
  }
}

void Jps::Offer(Cell cell, int heading, double cost) {
  Record& known = records_[Id(cell)];
  if (known.search == records_.search() && (known.cost <= cost || known.closed)) return;
  known = {.cost = cost,
           .parent = expanding_,
           .heading = static_cast<uint32_t>(heading),
           .search = records_.search()};
  open_.Push(cost, Span(cell, query_->goal.cell), Id(cell));
}

void Jps::AppendRoute(Route& route) {
  const auto first = static_cast<ptrdiff_t>(route.size());
  const double height = map_->Centre(query_->start).z;
  for (Cell here = query_->goal.cell; here != query_->start.cell;) {
    const Cell parent = lattice_->At(records_[Id(here)].parent).cell;
    while (here != parent) {
      route.push_back({WithZ(map_->grid().Centre(here), height)});
      // Backward, the straight part comes first.
      const Cell gap = parent - here;
      const int excess = std::abs(gap.x) - std::abs(gap.y);
      here = here + Cell{excess >= 0 ? Sign(gap.x) : 0, excess <= 0 ? Sign(gap.y) : 0};
    }
  }
  route.push_back({map_->Centre(query_->start)});
  std::reverse(route.begin() + first, route.end());
}

class JpsPlanner : public Planner {
 public:
  std::unique_ptr<Search> NewSearch() override {
    return std::make_unique<FallbackSearch>(std::make_unique<Jps>(), mutable_counts());
  }
};

}  // namespace

std::unique_ptr<Planner> MakeJpsPlanner(const PlannerSettings& /*settings*/) {
  return std::make_unique<JpsPlanner>();
}

}  // namespace foothold::nav
