#include "runtime/nav/search/astar.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "foothold/core/check.h"
#include "foothold/core/math.h"
#include "runtime/nav/map/search_tables.h"

namespace foothold::nav {
namespace {

constexpr double kClosed = -1;

// An entry of the open list has the state's place in its low bits. Above them are its location and
// heading, which break ties.
constexpr int kPlaceBits = 29;
uint32_t PlaceIn(uint64_t entry) { return entry & ((uint32_t{1} << kPlaceBits) - 1); }

// In the cheapest cells. On even ground a move raises the estimated total by less than 3.
constexpr double kAStarReach = 8;

constexpr int SlotOffset(int direction) {
  return kSteps[direction].y * NavMap::kChunkSide + kSteps[direction].x;
}

bool IsOnChunkBorder(Cell cell) {
  constexpr int kLast = NavMap::kChunkSide - 1;
  return ((cell.x + 1) & kLast) < 2 || ((cell.y + 1) & kLast) < 2;
}

}  // namespace

void AStar::Begin(const Query& query) {
  const NavMap& map = *query.map;
  query_ = &query;
  sweeper_.set_account(query.account);
  lattice_.emplace(map, query.profile, sweeper_, query.avoided_links);
  eighth_turn_cost_ = map.profile(query.profile).turn_cost * (kPi / 4) / map.grid().cell_size;
  turning_ = eighth_turn_cost_ > 0;
  page_numbers_.Clear();
  open_.Reset(kAStarReach * map.least_cost());

  start_ = PlaceOf(query.start, 0);
  CostAt(start_) = 0;
  open_.Push(0, 0, start_);
  state_ = SearchState::kRunning;
}

int64_t AStar::Advance(int64_t budget) {
  const auto is_closed = [this](uint64_t entry) { return CostAt(PlaceIn(entry)) < 0; };
  int64_t expanded = 0;
  for (; expanded < budget && state_ == SearchState::kRunning; ++expanded) {
    Expand(PlaceIn(open_.Pop()));
    if (state_ == SearchState::kRunning && !open_.Seek(is_closed)) state_ = SearchState::kNoPath;
  }
  Charge(query_->account, Operation::kAStarExpansion, expanded);
  return expanded;
}

Location AStar::LocationOf(Place place) const {
  const Location corner = PageOf(place).corner;
  const Cell inside = {static_cast<int>(place % NavMap::kChunkSide),
                       static_cast<int>(place % NavMap::kChunkCells / NavMap::kChunkSide)};
  return {corner.cell + inside, corner.layer};
}

inline AStar::Place AStar::PlaceOf(Location at, int heading) {
  const uint64_t floor = query_->map->ChunkIndex(at.cell) * Column::kMaxLayers + at.layer;
  const auto [number, is_new] = page_numbers_.Enter(floor * kDirections + heading);
  if (is_new) AssignPage(number, at, heading);
  return number * NavMap::kChunkCells + NavMap::Slot(at.cell);
}

void AStar::AssignPage(uint32_t number, Location at, int heading) {
  FOOTHOLD_CHECK(number < (1 << kPlaceBits) / NavMap::kChunkCells, "a search takes under 6 GB");
  if (number == pages_.size()) pages_.push_back(std::make_unique<Page>());
  const Plane plane(*query_->map, query_->profile, at.layer);
  const size_t chunk = query_->map->ChunkIndex(at.cell);
  Page& page = *pages_[number];
  page.corner = {{at.cell.x & -NavMap::kChunkSide, at.cell.y & -NavMap::kChunkSide}, at.layer};
  page.heading = heading;
  page.nodes = plane.nodes(chunk);
  page.ground_costs = plane.costs(chunk);
  page.costs.fill(kInfinity);
}

inline void AStar::Queue(Place place, Location at, int heading, double cost) {
  const uint64_t rank = uint64_t{lattice_->Id(at)} * kDirections + heading;
  open_.Push(cost, lattice_->Estimate(at.cell, query_->goal.cell), rank << kPlaceBits | place);
}

template <bool kUniformCost>
void AStar::WalkWithinPage(Place from, Location here, double cost) {
  Page& page = PageOf(from);
  const int slot = static_cast<int>(from % NavMap::kChunkCells);
  const auto cost_by = [&](int direction) {
    static constexpr std::array kLengths = {1.0, kDiagonal};
    if (kUniformCost) return cost + kLengths[direction & 1];
    const double* ground = page.ground_costs + slot;
    return cost + kLengths[direction & 1] * ((ground[0] + ground[SlotOffset(direction)]) / 2);
  };
  // Which neighbours gain is hard to predict, so all are compared without a branch.
  unsigned gains = 0;
#pragma GCC unroll 8
  for (int direction = 0; direction < kDirections; ++direction) {
    const bool cheaper = cost_by(direction) < page.costs[slot + SlotOffset(direction)];
    gains |= static_cast<unsigned>(cheaper) << direction;
  }
  for (gains &= page.nodes[slot].moves; gains != 0; gains &= gains - 1) {
    const int direction = std::countr_zero(gains);
    const int next = slot + SlotOffset(direction);
    page.costs[next] = cost_by(direction);
    page.parents[next] = from;
    Queue(from - slot + next, {here.cell + kSteps[direction], here.layer}, 0, page.costs[next]);
  }
}

void AStar::Expand(Place place) {
  const Page& page = PageOf(place);
  const double so_far = std::exchange(CostAt(place), kClosed);
  const Location here = LocationOf(place);
  if (here == query_->goal) {
    reached_ = place;
    state_ = SearchState::kFound;
    return;
  }
  const auto offer = [&](Location to, int direction, double step) {
    double cost = so_far + step;
    if (turning_ && place != start_) {  // The first move is free.
      const int eighths = std::abs(direction - page.heading);
      cost += eighth_turn_cost_ * std::min(eighths, kDirections - eighths);
    }
    const int heading = turning_ ? direction : 0;
    const Place next = PlaceOf(to, heading);
    if (cost >= CostAt(next)) return;
    CostAt(next) = cost;
    PageOf(next).parents[next % NavMap::kChunkCells] = place;
    Queue(next, to, heading, cost);
  };
  if (turning_ || !page.nodes[place % NavMap::kChunkCells].simple || IsOnChunkBorder(here.cell)) {
    lattice_->ForEachWalk(here, offer);
  } else if (query_->map->uniform_cost()) {
    WalkWithinPage<true>(place, here, so_far);
  } else {
    WalkWithinPage<false>(place, here, so_far);
  }
  lattice_->ForEachDropAndLink(here, offer);
}

void AStar::AppendRoute(Route& route) {
  const auto first = static_cast<ptrdiff_t>(route.size());
  for (Place place = reached_; place != start_;) {
    const Place parent = PageOf(place).parents[place % NavMap::kChunkCells];
    route.push_back(lattice_->Arrival(LocationOf(parent), LocationOf(place)));
    place = parent;
  }
  route.push_back({query_->map->StandingPoint(query_->profile, query_->start)});
  std::reverse(route.begin() + first, route.end());
}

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
