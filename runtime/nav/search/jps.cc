// Of equally short routes, only the one that goes diagonally first is followed, and only nodes
// where such a route may turn are queued. A node where the ground stops being uniform is queued
// too. If it lies in a narrow place on the same floor, every move from it is followed. If another
// comes up before the goal, a better route may lead through it, and A* takes over.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "runtime/nav/map/search_tables.h"
#include "runtime/nav/search/astar.h"
#include "runtime/nav/search/bucket_list.h"
#include "runtime/nav/search/built_in.h"
#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/numbering.h"

namespace foothold::nav {
namespace {

// A longer diagonal is queued and taken up later, which bounds the work of one expansion.
constexpr int kDiagonalStepsPerExpansion = 32;

// In cells. Few jumps raise the estimated total by more.
constexpr double kJpsReach = 256;

int Sign(int value) { return std::clamp(value, -1, 1); }

class Jps : public Search {
 public:
  void Begin(const Query& query) override;
  int64_t Advance(int64_t budget) override;
  SearchState state() const override { return state_; }
  void AppendRoute(Route& route) override;

 private:
  // The search never leaves the start's layer, so a state is a cell.
  struct JumpPoint {
    Cell cell;
    double cost;
    uint32_t parent;  // From which it lies diagonally and then straight on.
    uint8_t heading;
    bool closed;
  };
  static constexpr uint32_t kStart = 0;
  static constexpr int kAnyHeading = kDirections;

  bool CostsOne(size_t chunk, Cell cell) const {
    return uniform_cost_ || plane_.costs(chunk)[NavMap::Slot(cell)] == 1;
  }

  void Expand(uint32_t number);
  // Jumps from `count` cells, which begin at `from` and follow the diagonal kAlong. All of them
  // must lie in `chunk`, and have the move.
  template <int kDirection, int kAlong = kDirection + 1>
  void JumpStraight(size_t chunk, Cell from, double cost, int count = 1);
  // How many cells a diagonal goes through, from this one on, before it stops or leaves the chunk.
  template <int kDirection>
  int DiagonalRun(size_t chunk, Cell from) const;
  template <int kDirection>
  void JumpDiagonally(Cell from, double cost);
  void Offer(Cell cell, int heading, double cost);

  const Query* query_ = nullptr;
  const NavMap* map_ = nullptr;
  Plane plane_;
  Cell goal_;
  bool uniform_cost_ = true;
  bool has_shifted_ = false;  // The route may pass a standing point that is no centre.
  Sweeper sweeper_;
  SearchState state_ = SearchState::kNoPath;
  uint32_t expanding_ = kStart;
  Numbering numbers_;  // Of cells, in points_.
  std::vector<JumpPoint> points_;
  BucketList open_;  // A state is a cell's index, which breaks ties, and then its number.
};

void Jps::Begin(const Query& query) {
  query_ = &query;
  map_ = query.map.get();
  if (map_->profile(query.profile).turn_cost > 0 || map_->least_cost() < 1 ||
      map_->has_links(query.profile) ||
      Lattice(*map_, query.profile, sweeper_).MayDropFrom(map_->surface(query.start)->floor_mm)) {
    state_ = SearchState::kUnsuited;
    return;
  }
  plane_ = Plane(*map_, query.profile, query.start.layer);
  goal_ = query.goal.cell;
  uniform_cost_ = map_->uniform_cost();
  numbers_.Clear();
  points_.clear();
  open_.Reset(kJpsReach);
  expanding_ = kStart;
  has_shifted_ = map_->node(query.profile, query.goal).shifted;
  Offer(query.start.cell, kAnyHeading, 0);
  open_.Seek([](uint64_t) { return false; });
  state_ = SearchState::kRunning;
}

int64_t Jps::Advance(int64_t budget) {
  const auto is_closed = [this](uint64_t state) {
    return points_[static_cast<uint32_t>(state)].closed;
  };
  int64_t expanded = 0;
  for (; expanded < budget && state_ == SearchState::kRunning; ++expanded) {
    Expand(static_cast<uint32_t>(open_.Pop()));
    if (state_ == SearchState::kRunning && !open_.Seek(is_closed)) state_ = SearchState::kNoPath;
  }
  Charge(query_->account, Operation::kJpsExpansion, expanded);
  return expanded;
}

// A bit for each direction in which a route may leave a node that it came to along `heading`.
unsigned WaysOn(Node node, int heading) {
  const auto ahead = std::rotr(node.moves, heading);
  if (heading % 2 == 1) return std::rotl<uint8_t>(ahead & 0b1000'0011, heading);
  const Node turned = {.moves = ahead};
  const int left = turned.OpensBeside(0, 1) ? 0b0000'0110 : 0;
  const int right = turned.OpensBeside(0, -1) ? 0b1100'0000 : 0;
  return std::rotl<uint8_t>(ahead & (1 | left | right), heading);
}

void Jps::Expand(uint32_t number) {
  points_[number].closed = true;
  expanding_ = number;
  const Cell here = points_[number].cell;
  const double cost = points_[number].cost;
  const size_t chunk = map_->ChunkIndex(here);
  const Node node = plane_.nodes(chunk)[NavMap::Slot(here)];
  if (!node.simple || !CostsOne(chunk, here)) {
    state_ = SearchState::kUnsuited;
    return;
  }
  if (Location{here, query_->start.layer} == query_->goal) {
    state_ = SearchState::kFound;
    return;
  }
  if (!node.even) {
    has_shifted_ = has_shifted_ || node.shifted;
    for (int direction = 0; direction < kDirections; ++direction) {
      if (node.CanMove(direction))
        Offer(here + kSteps[direction], kAnyHeading, cost + Span({}, kSteps[direction]));
    }
    return;
  }
  const int heading = points_[number].heading;
  const unsigned ways = heading == kAnyHeading ? node.moves : WaysOn(node, heading);
  if ((ways & 1 << 0) != 0) JumpStraight<0>(chunk, here, cost);
  if ((ways & 1 << 1) != 0) JumpDiagonally<1>(here, cost);
  if ((ways & 1 << 2) != 0) JumpStraight<2>(chunk, here, cost);
  if ((ways & 1 << 3) != 0) JumpDiagonally<3>(here, cost);
  if ((ways & 1 << 4) != 0) JumpStraight<4>(chunk, here, cost);
  if ((ways & 1 << 5) != 0) JumpDiagonally<5>(here, cost);
  if ((ways & 1 << 6) != 0) JumpStraight<6>(chunk, here, cost);
  if ((ways & 1 << 7) != 0) JumpDiagonally<7>(here, cost);
}

template <int kDirection, int kAlong>
void Jps::JumpStraight(size_t chunk, Cell from, double cost, int count) {
  constexpr Cell kStep = kSteps[kDirection];
  constexpr int kNextLine = kStep.x != 0 ? kSteps[kAlong].y : kSteps[kAlong].x;
  const Plane plane = plane_;
  const Runs& runs = plane.runs(chunk);
  const Cell to_goal = goal_ - from;
  const int level_with_goal = (kStep.x != 0 ? to_goal.y : to_goal.x) * kNextLine;
  const int position = Runs::Position(from, kDirection);
  int across = Runs::LineOf(from, kDirection);
  uint32_t ahead = ~uint32_t{1} << position;
  for (int i = 0; i < count; ++i, across += kNextLine, ahead <<= 1) {
    Runs::Line line = runs.straight[kDirection / 2][across];
    uint32_t stops = ~line.through & ahead;
    int passed = -position;
    // A run never leaves the grid or its layer: it goes only through nodes with a move onward.
    for (size_t beyond = chunk; stops == 0; passed += NavMap::kChunkSide) {
      beyond += plane.Stride(kStep);
      line = plane.runs(beyond).straight[kDirection / 2][across];
      stops = ~line.through;
    }
    const bool dead_end = (stops & -stops & line.dead_ends) != 0;
    if (dead_end && i != level_with_goal) continue;

    const int length = passed + std::countr_zero(stops) - i;
    const int goal_ahead = to_goal.x * kStep.x + to_goal.y * kStep.y - i;
    if (i == level_with_goal && goal_ahead > 0 && goal_ahead <= length) {
      Offer(goal_, kDirection, cost + i * kDiagonal + goal_ahead);
    } else if (!dead_end) {
      Offer(from + kSteps[kAlong] * i + kStep * length, kDirection, cost + i * kDiagonal + length);
    }
  }
}

template <int kDirection>
int Jps::DiagonalRun(size_t chunk, Cell from) const {
  constexpr Cell kStep = kSteps[kDirection];
  const int position = Runs::Position(from, kDirection - 1);
  const int room =
      NavMap::kChunkSide - std::max(position, Runs::Position(from, (kDirection + 1) % kDirections));
  const uint32_t line = plane_.runs(chunk).diagonal[kDirection / 2][Runs::LineOf(from, kDirection)];
  const int run = std::min(room, std::countr_one(line >> position));
  const int to_goal = (goal_.x - from.x) * kStep.x;
  const bool meets_goal = to_goal == (goal_.y - from.y) * kStep.y && to_goal >= 0;
  return meets_goal ? std::min(run, to_goal) : run;
}

template <int kDirection>
void Jps::JumpDiagonally(Cell from, double cost) {
  constexpr int kRight = kDirection - 1;
  constexpr int kLeft = (kDirection + 1) % kDirections;
  Cell here = from + kSteps[kDirection];
  cost += kDiagonal;
  size_t chunk = map_->ChunkIndex(here);
  int steps_left = kDiagonalStepsPerExpansion - 1;
  while (const int run = std::min(steps_left, DiagonalRun<kDirection>(chunk, here))) {
    // A node with a diagonal move has the straight ones beside it.
    JumpStraight<kRight, kDirection>(chunk, here, cost, run);
    JumpStraight<kLeft, kDirection>(chunk, here, cost, run);
    here = here + kSteps[kDirection] * run;
    cost += run * kDiagonal;
    chunk = map_->ChunkIndex(here);
    steps_left -= run;
  }
  const Node node = plane_.nodes(chunk)[NavMap::Slot(here)];
  if (steps_left == 0 || here == goal_ || !node.even || !CostsOne(chunk, here))
    return Offer(here, kDirection, cost);
  if (node.CanMove(kRight)) JumpStraight<kRight>(chunk, here, cost);
  if (node.CanMove(kLeft)) JumpStraight<kLeft>(chunk, here, cost);
}

void Jps::Offer(Cell cell, int heading, double cost) {
  const uint64_t index = map_->grid().Index(cell);
  const auto [number, is_new] = numbers_.Enter(index);
  if (is_new) {
    points_.emplace_back();
  } else if (points_[number].cost <= cost || points_[number].closed) {
    return;
  }
  points_[number] = {cell, cost, expanding_, static_cast<uint8_t>(heading), false};
  open_.Push(cost, Span(cell, goal_), index << 32 | number);
}

void Jps::AppendRoute(Route& route) {
  const auto first = static_cast<ptrdiff_t>(route.size());
  const double height = map_->Centre(query_->start).z;
  for (uint32_t number = expanding_; number != kStart; number = points_[number].parent) {
    const Cell parent = points_[points_[number].parent].cell;
    for (Cell here = points_[number].cell; here != parent;) {
      route.push_back({has_shifted_
                           ? map_->StandingPoint(query_->profile, {here, query_->start.layer})
                           : WithZ(map_->grid().Centre(here), height)});
      // Backward, the straight part comes first.
      const Cell gap = parent - here;
      const int excess = std::abs(gap.x) - std::abs(gap.y);
      here = here + Cell{excess >= 0 ? Sign(gap.x) : 0, excess <= 0 ? Sign(gap.y) : 0};
    }
  }
  route.push_back({map_->StandingPoint(query_->profile, query_->start)});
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
