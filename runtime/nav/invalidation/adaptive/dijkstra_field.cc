#include "runtime/nav/invalidation/adaptive/dijkstra_field.h"

namespace foothold::nav {

void DijkstraField::Begin(const NavMap& map, ProfileId profile, const Opening& opening) {
  lattice_.emplace(map, profile, sweeper_);
  cell_size_ = map.grid().cell_size;
  numbers_.Clear();
  records_.clear();
  open_.Clear();
  const int32_t step_mm = map.walk_limits(profile).step_mm;
  Surroundings(map, profile, opening).ForEach([&](Cell cell) {
    for (int layer = 0; const Surface* floor = map.surface({cell, layer}); ++layer) {
      const int32_t slack_mm = step_mm + floor->tilt_mm();
      if (map.node(profile, {cell, layer}).standable &&
          floor->floor_mm >= opening.lowest_mm - slack_mm &&
          floor->floor_mm <= opening.highest_mm + slack_mm)
        Offer({cell, layer}, 0);
    }
  });
}

int64_t DijkstraField::Spread(int64_t count) {
  int64_t settled = 0;
  while (settled < count && !open_.empty()) {
    const Location at = lattice_->At(open_.top().state);
    open_.Pop();
    Record& record = RecordOf(at);
    if (record.settled) continue;
    record.settled = true;
    ++settled;
    const double so_far = record.cost;
    lattice_->ForEachWalk(at, [&](Location to, int, double cost) { Offer(to, so_far + cost); });
  }
  return settled;
}

double DijkstraField::LeastCost(Location at) {
  if (HasSettled(at)) return RecordOf(at).cost * cell_size_;
  return open_.empty() ? kInfinity : open_.top().total * cell_size_;
}

DijkstraField::Record& DijkstraField::RecordOf(Location at) {
  const auto [number, is_new] = numbers_.Enter(lattice_->Id(at));
  return is_new ? records_.emplace_back() : records_[number];
}

void DijkstraField::Offer(Location at, double cost) {
  Record& record = RecordOf(at);
  if (cost >= record.cost) return;
  record.cost = cost;
  open_.Push(cost, 0, lattice_->Id(at));
}

}  // namespace foothold::nav
