#include "foothold/nav/sweeper.h"

#include <algorithm>
#include <cstdlib>

namespace foothold::nav {
namespace {

bool HasOpenAir(const NavMap& map, Cell cell, int32_t feet_mm, int32_t height_mm) {
  for (int layer = 0; const Surface* surface = map.surface({cell, layer}); ++layer) {
    if (surface->floor_mm <= feet_mm && surface->ceiling_mm >= feet_mm + height_mm) return true;
  }
  return false;
}

Sweep SweepOfLink(const NavMap& map, ProfileId profile, const Leg& leg) {
  constexpr double kSamePlace = 0.001;
  const Link* link = map.FindLink(leg.from, leg.link);
  const bool clear = link != nullptr && link->profile == profile &&
                     Distance(link->course.front(), leg.from) < kSamePlace &&
                     Distance(link->course.back(), leg.to) < kSamePlace;
  return {.blocked_at = clear ? std::nullopt : std::optional(0.0),
          .level = false,
          .lowest_mm = Millimetres(std::min(leg.from.z, leg.to.z)),
          .highest_mm = Millimetres(std::max(leg.from.z, leg.to.z)),
          .cells = 1};
}

}  // namespace

template <typename Counts>
bool Sweeper::HasWallBesidePlain(const NavMap& map, ProfileId profile, Counts count) const {
  const auto is_plain = [&](Cell cell) { return map.IsPlain(cell.y, cell.x, cell.x); };
  // Only one row is tried, so that little is lost where there is no plain ground.
  for (int y = first_row_; const Row& row : rows_) {
    if (map.IsPlain(y++, row.span.first, row.span.last)) continue;
    for (Cell cell = {row.span.first, y - 1}; cell.x <= row.span.last; ++cell.x) {
      for (int direction = 0; direction < kDirections && !is_plain(cell); direction += 2) {
        const Cell beside = cell - kSteps[direction];
        if (MarkIndex(beside) >= 0 && is_plain(beside) &&
            !map.StepFrom(profile, {}, beside, kSteps[direction])) {
          return count(cell) && count(beside);
        }
      }
    }
    return false;
  }
  return false;
}

Sweep Sweeper::Stand(const NavMap& map, ProfileId profile, const Vec3& point) {
  Sweep sweep;
  if (map.grid().Contains(map.grid().CellAt(point.xy())) &&
      !ListRows(map,
                Footprint(map.grid(), point.xy(), point.xy(), map.profile(profile).footprint()),
                sweep) &&
      HasWallBesidePlain(map, profile, [](Cell) { return true; })) {
    return {.blocked_at = 0};
  }
  sweep = Probe(map, profile, {point, point});
  if (sweep.starts_overlapping) sweep.blocked_at = 0;
  return sweep;
}

Sweep Sweeper::Run(const NavMap& map, ProfileId profile, const Leg& leg, bool give_up) {
  // Also keeps the working memory within the size of the map.
  if (!map.grid().Contains(map.grid().CellAt(leg.from.xy())) ||
      !map.grid().Contains(map.grid().CellAt(leg.to.xy()))) {
    return {.blocked_at = 0};
  }
  if (leg.travel == Travel::kWalk) return Walk(map, profile, leg, give_up);
  if (leg.travel == Travel::kDrop) return Drop(map, profile, leg);
  Charge(AccountFor(map), Operation::kSweep);
  Charge(AccountFor(map), Operation::kSweptCell);
  return SweepOfLink(map, profile, leg);
}

Sweep Sweeper::Walk(const NavMap& map, ProfileId profile, const Leg& leg, bool give_up) {
  const WalkLimits& limits = map.walk_limits(profile);
  const Footprint footprint(map.grid(), leg.from.xy(), leg.to.xy(),
                            map.profile(profile).footprint());
  const int32_t from_mm = Millimetres(leg.from.z);
  const int32_t to_mm = Millimetres(leg.to.z);
  Sweep sweep;
  marks_.clear();
  stand_in_ = {};
  if (ListRows(map, footprint, sweep) && limits.IsOn({}, from_mm) && limits.IsOn({}, to_mm))
    return sweep;

  if (give_up &&
      HasWallBesidePlain(map, profile, [&](Cell cell) { return footprint.RunsInto(cell); }))
    return {.blocked_at = 0};

  const Cell start = map.grid().CellAt(leg.from.xy());
  const std::optional<Location> footing = map.Locate(profile, leg.from);
  stand_in_.floor_mm = from_mm;
  marks_.resize(sweep.cells);
  sheet_.assign(1, start);
  marks_[MarkIndex(start)].surface = footing ? map.surface(*footing) : &stand_in_;
  if (!footing) Block(footprint, start, sweep);
  SpreadSheet(map, profile, footprint, give_up, sweep);
  Charge(AccountFor(map), Operation::kUnevenCell, std::ssize(sheet_));
  if (give_up && !sweep.clear()) return sweep;

  for (int row = first_row_; const Row& listed : rows_) {
    for (int x = listed.span.first; x <= listed.span.last; ++x) {
      if (marks_[MarkIndex({x, row})].surface == nullptr) Block(footprint, {x, row}, sweep);
    }
    ++row;
  }
  const Surface* end = marks_[MarkIndex(map.grid().CellAt(leg.to.xy()))].surface;
  if (sweep.clear() && (end == nullptr || end == &stand_in_ || !limits.IsOn(*end, to_mm))) {
    sweep.blocked_at = leg.length();
  }
  return sweep;
}

Sweep Sweeper::Drop(const NavMap& map, ProfileId profile, const Leg& leg) {
  const WalkLimits& limits = map.walk_limits(profile);
  const int32_t ledge_mm = Millimetres(leg.from.z);
  Sweep sweep = Stand(map, profile, leg.to);
  const auto is_open_above = [&](const Mark& mark) {
    return mark.surface->ceiling_mm >= ledge_mm + limits.height_mm;
  };
  bool clear = sweep.clear() && ledge_mm - Millimetres(leg.to.z) <= limits.drop_mm &&
               std::ranges::all_of(marks_, is_open_above);

  marks_.clear();
  stand_in_.floor_mm = ledge_mm;
  ListRows(map, Footprint(map.grid(), leg.from.xy(), leg.to.xy(), map.profile(profile).footprint()),
           sweep);
  for (int row = first_row_; const Row& listed : rows_) {
    for (int x = listed.span.first; clear && x <= listed.span.last; ++x) {
      clear = HasOpenAir(map, {x, row}, ledge_mm, limits.height_mm);
    }
    ++row;
  }
  return {.blocked_at = clear ? std::nullopt : std::optional(0.0),
          .level = false,
          .lowest_mm = sweep.lowest_mm,
          .highest_mm = ledge_mm,
          .cells = sweep.cells};
}

bool Sweeper::ListRows(const NavMap& map, const Footprint& footprint, Sweep& sweep) {
  bool plain = true;
  int cells = 0;
  first_row_ = footprint.first_row();
  rows_.clear();
  for (int row = first_row_, last = footprint.last_row(); row <= last; ++row) {
    const RowSpan span = footprint.Row(row);
    rows_.push_back({span, cells});
    cells += span.last - span.first + 1;
    plain = plain && map.IsPlain(row, span.first, span.last);
  }
  sweep.cells = cells;
  if (OperationCounts* account = AccountFor(map)) {
    account->Add(Operation::kSweep);
    account->Add(Operation::kSweptRow, std::ssize(rows_));
    account->Add(Operation::kSweptCell, cells);
  }
  return plain;
}

void Sweeper::SpreadSheet(const NavMap& map, ProfileId profile, const Footprint& footprint,
                          bool give_up, Sweep& sweep) {
  sweep.lowest_mm = sweep.highest_mm = marks_[MarkIndex(sheet_.front())].surface->floor_mm;
  for (size_t next = 0; next < sheet_.size() && (!give_up || sweep.clear()); ++next) {
    const Cell cell = sheet_[next];
    const Surface& here = *marks_[MarkIndex(cell)].surface;
    sweep.lowest_mm = std::min(sweep.lowest_mm, here.floor_mm);
    sweep.highest_mm = std::max(sweep.highest_mm, here.floor_mm);
    sweep.level = sweep.level && here.level() && sweep.lowest_mm == sweep.highest_mm;
    for (int direction = 0; direction < kDirections; direction += 2) {
      const Cell step = kSteps[direction];
      const int index = MarkIndex(cell + step);
      if (index < 0) continue;
      const Surface*& there = marks_[index].surface;
      if (there != nullptr) {
        if (!map.walk_limits(profile).CanStep(here, step, *there))
          Block(footprint, cell + step, sweep);
      } else if (const std::optional<Location> found = map.StepFrom(profile, here, cell, step)) {
        there = map.surface(*found);
        sheet_.push_back(cell + step);
      } else {
        Block(footprint, cell + step, sweep);
      }
    }
  }
}

void Sweeper::Block(const Footprint& footprint, Cell cell, Sweep& sweep) {
  Mark& mark = marks_[MarkIndex(cell)];
  if (mark.blocked) return;
  mark.blocked = true;
  sweep.starts_overlapping = sweep.starts_overlapping || footprint.StartsOn(cell);
  if (footprint.RunsInto(cell)) {
    sweep.blocked_at =
        std::min(sweep.blocked_at.value_or(kInfinity), footprint.DistanceToContact(cell));
  }
}

int Sweeper::MarkIndex(Cell cell) const {
  const auto row = static_cast<size_t>(cell.y - first_row_);
  if (row >= rows_.size()) return -1;
  const auto [span, first_mark] = rows_[row];
  return cell.x >= span.first && cell.x <= span.last ? first_mark + cell.x - span.first : -1;
}

int32_t Sweeper::FloorMm(Cell cell) const {
  const int index = marks_.empty() ? -1 : MarkIndex(cell);
  const Surface* surface = index >= 0 ? marks_[index].surface : nullptr;
  return (surface != nullptr ? *surface : stand_in_).floor_mm;
}

void Sweeper::ChargeLookups(const NavMap& map, const Leg& leg) const {
  OperationCounts* account = AccountFor(map);
  if (account == nullptr) return;
  const Cell span = map.grid().CellAt(leg.to.xy()) - map.grid().CellAt(leg.from.xy());
  account->Add(Operation::kCostLookup, 1 + std::abs(span.x) + std::abs(span.y));
}

std::optional<double> Sweeper::Price(const NavMap& map, ProfileId profile, const Leg& leg) {
  const Sweep sweep = Probe(map, profile, leg);
  if (!sweep.clear()) return std::nullopt;
  if (leg.travel == Travel::kLink) return map.FindLink(leg.from, leg.link)->cost;
  if (!map.uniform_cost()) ChargeLookups(map, leg);
  const double slope_cost = map.profile(profile).slope_cost;
  int32_t climb_mm = 0;
  if (!sweep.level && slope_cost > 0) {
    int32_t floor_mm = FloorMm(map.grid().CellAt(leg.from.xy()));
    const auto move_to = [&](int32_t next_mm) {
      climb_mm += std::abs(next_mm - floor_mm);
      floor_mm = next_mm;
    };
    ForEachCrossing(map.grid(), leg.from.xy(), leg.to.xy(),
                    [&](Cell cell, double, double) { move_to(FloorMm(cell)); });
    if (leg.travel == Travel::kDrop) move_to(Millimetres(leg.to.z));
  }
  return TerrainCost(map, leg.from.xy(), leg.to.xy()) + slope_cost * Metres(climb_mm);
}

double TerrainCost(const NavMap& map, Vec2 from, Vec2 to) {
  double cost = Distance(from, to);
  // Ground beyond the grid costs 1.
  const Grid& grid = map.grid();
  if (map.uniform_cost() ||
      !CellRect().With(grid.CellAt(from)).With(grid.CellAt(to)).Meets(grid.all()))
    return cost;
  ForEachCrossing(grid, from, to, [&](Cell cell, double begin, double end) {
    cost += (map.cost(cell) - 1) * (end - begin);
  });
  return cost;
}

}  // namespace foothold::nav
