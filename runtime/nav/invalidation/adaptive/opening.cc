#include "runtime/nav/invalidation/adaptive/opening.h"

#include <algorithm>
#include <cstdlib>

namespace foothold::nav {
namespace {

bool HasNewLink(const NavMap& map, ProfileId profile, const CellChange& change) {
  return std::ranges::any_of(map.LinksFrom(change.cell), [&](const SharedLink& link) {
    const auto is_it = [&](const SharedLink& old) { return old->ref == link->ref; };
    return link->profile == profile && std::ranges::none_of(change.links_before, is_it);
  });
}

// The share of a cell in which the body can stand on about that floor, with as much headroom.
double ShareWithFloor(const WalkLimits& limits, const Column& column, const Surface& floor) {
  const auto is_it = [&](const Surface& other) {
    return limits.CanStand(other) && std::abs(other.floor_mm - floor.floor_mm) <= other.tilt_mm() &&
           other.slope_permille == floor.slope_permille && other.ceiling_mm >= floor.ceiling_mm;
  };
  double share = 0;
  column.ForEachPatch({}, [&](const PatchView& patch) {
    const Vec2 size = patch.area().max - patch.area().min;
    if (patch.Find(is_it) != nullptr) share += size.x * size.y;
  });
  return share;
}

bool IsNewFloor(const NavMap& map, ProfileId profile, const CellChange& change,
                const Surface& floor) {
  const WalkLimits& limits = map.walk_limits(profile);
  return ShareWithFloor(limits, change.before, floor) <
         ShareWithFloor(limits, map.column(change.cell), floor);
}

// Floors that only lead to one another, as on top of a new box, lead nowhere.
bool JoinsOldFloor(const NavMap& map, ProfileId profile, std::span<const CellChange> changes,
                   Cell cell, const Surface& floor) {
  const WalkLimits& limits = map.walk_limits(profile);
  for (int direction = 0; direction < kDirections; direction += 2) {
    const Cell next = cell + kSteps[direction];
    const auto change = std::ranges::lower_bound(changes, next, {}, &CellChange::cell);
    for (int layer = 0; const Surface* beside = map.surface({next, layer}); ++layer) {
      const int32_t nearest_mm = std::clamp(beside->floor_mm, floor.floor_mm - floor.tilt_mm(),
                                            floor.floor_mm + floor.tilt_mm());
      if (limits.IsOn(*beside, nearest_mm) && (change == changes.end() || change->cell != next ||
                                               !IsNewFloor(map, profile, *change, *beside)))
        return true;
    }
  }
  return false;
}

Opening& OpeningAt(Cell cell, std::vector<Opening>& openings) {
  auto near = std::ranges::find_if(
      openings, [&](const Opening& other) { return other.cells.Grown(1).Contains(cell); });
  Opening& opening = near != openings.end() ? *near : openings.emplace_back();
  opening.cells = opening.cells.With(cell);
  return opening;
}

}  // namespace

void FindOpenings(const NavMap& map, ProfileId profile, std::span<const CellChange> changes,
                  std::vector<Opening>& openings) {
  const WalkLimits& limits = map.walk_limits(profile);
  openings.clear();
  for (const CellChange& change : changes) {
    const bool cheaper = map.cost(change.cell) < change.cost_before;
    const bool linked = HasNewLink(map, profile, change);
    for (int layer = 0; const Surface* floor = map.surface({change.cell, layer}); ++layer) {
      if (!limits.CanStand(*floor)) continue;
      const bool uncovered = IsNewFloor(map, profile, change, *floor) &&
                             JoinsOldFloor(map, profile, changes, change.cell, *floor);
      if (!cheaper && !linked && !uncovered) continue;
      const bool is_top = std::ranges::all_of(change.before.surfaces(), [&](const Surface& old) {
        return old.floor_mm + limits.step_mm < floor->floor_mm;
      });
      Opening& opening = OpeningAt(change.cell, openings);
      opening.lowest_mm = std::min(opening.lowest_mm, floor->floor_mm);
      opening.highest_mm = std::max(opening.highest_mm, floor->floor_mm);
      opening.only_tops = opening.only_tops && is_top && !linked;
      opening.has_link = opening.has_link || linked;
    }
  }
}

CellRect Surroundings(const NavMap& map, ProfileId profile, const Opening& opening) {
  return opening.cells.Grown(map.CellsTouched(profile) + 1);
}

bool IsEasilyPassed(const NavMap& map, ProfileId profile, const Opening& opening) {
  if (opening.has_link || opening.lowest_mm != opening.highest_mm) return false;
  const auto node_at = [&](Cell cell) {
    const std::optional<Location> at =
        map.Locate(profile, WithZ(map.grid().Centre(cell), Metres(opening.lowest_mm)));
    return at ? map.node(profile, *at) : Node{};
  };
  const CellRect around = Surroundings(map, profile, opening);
  bool level = true;
  around.Grown(-1).ForEach([&](Cell cell) {
    const Node node = node_at(cell);
    level = level && (!node.standable || node.simple);
  });

  // Between dearer ground, it may be a ford or a causeway.
  bool one_cost = true;
  map.grid().Clip(around).ForEach(
      [&](Cell cell) { one_cost = one_cost && map.cost(cell) == map.cost(opening.cells.min); });
  // Each piece of the rim has one end, unless it goes all the way round.
  int ends = 0;
  Cell cell = around.min;
  for (int direction = 0; direction < kDirections; direction += 2) {
    for (; around.Contains(cell + kSteps[direction]); cell = cell + kSteps[direction]) {
      const Node node = node_at(cell);
      ends += node.standable && !node.CanMove(direction) ? 1 : 0;
    }
  }
  return level && one_cost && ends <= 1;
}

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
