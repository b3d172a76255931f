#include "runtime/nav/search/lattice.h"

#include <array>

namespace foothold::nav {
namespace {

// Whether a body that has left the floors above `height_mm` moves away from them, by at least
// `least_rate` for each metre of the drop.
bool LeavesBehind(const NavMap& map, ProfileId profile, const Leg& drop, int32_t height_mm,
                  double least_rate) {
  constexpr int kPlaces = 16;
  const Grid& grid = map.grid();
  const WalkLimits& limits = map.walk_limits(profile);
  const auto could_catch = [&](const Surface& floor) {
    return floor.floor_mm > height_mm &&
           floor.floor_mm <= Millimetres(drop.from.z) + limits.step_mm / 2;
  };
  // Lengths are in cells.
  const Vec2 from = grid.ToCells(drop.from.xy());
  const Vec2 step = (grid.ToCells(drop.to.xy()) - from) / kPlaces;
  const double radius = map.FootprintInCells(profile);
  std::array<double, kPlaces> gaps;
  gaps.fill(radius);
  const auto measure = [&](const PatchView& patch) {
    if (patch.Find(could_catch) == nullptr) return;
    for (int i = 0; i < kPlaces; ++i) {
      const Vec2 place = from + step * i;
      gaps[i] = std::min(gaps[i], Distance(place, NearestIn(patch.area(), place)));
    }
  };
  Footprint(grid, drop.from.xy(), drop.to.xy(), limits.radius)
      .ForEachRow(grid, [&](int row, RowSpan span) {
        for (int x = span.first; x <= span.last; ++x) map.ForEachPatch({x, row}, measure);
      });
  // The edge of a ledge is as ragged as its patches.
  const double ragged = 1.5 * limits.least_patch / grid.cell_size;
  double due = 0;
  for (const double gap : gaps) {
    if (gap < due - ragged) return false;
    if (gap > 0 || due > 0) due = std::min(radius, std::max(due, gap) + least_rate * Length(step));
  }
  return true;
}

// False over a gap, along the side of a deck, past the corner of another ledge, or through a dip
// that the body could not step out of.
bool FallsFreely(const NavMap& map, ProfileId profile, const Leg& drop) {
  constexpr double kLeastRate = 0.5;  // As at 60 degrees to the way straight out.
  const int32_t half_step_mm = map.walk_limits(profile).step_mm / 2;
  return LeavesBehind(map, profile, drop, Millimetres(drop.to.z) + half_step_mm, kLeastRate) &&
         LeavesBehind(map, profile, drop, Millimetres(drop.from.z) - half_step_mm, 0);
}

}  // namespace

int Lattice::longest_move() const {
  if (!drops_ || (map_.CellsTouched(profile_) == 0 && !map_.has_patches())) return 1;
  // The footprint is clear of the edge at both ends. That takes most room at 45 degrees.
  return 2 * (Floor(kDiagonal * map_.FootprintInCells(profile_)) + 1) + 1;
}

int Lattice::influence() const { return map_.NodeReach(profile_) - 1 + longest_move(); }

Waypoint Lattice::Arrival(Location from, Location to) const {
  Waypoint arrival = {map_.StandingPoint(profile_, to)};
  double least = kInfinity;
  const auto consider = [&](Location end, double cost, Travel travel, LinkRef link = {}) {
    if (end != to || cost >= least) return;
    least = cost;
    arrival.travel = travel;
    arrival.link = link;
  };
  ForEachWalk(from, [&](Location end, int, double cost) { consider(end, cost, Travel::kWalk); });
  if (least == kInfinity)
    ForEachDrop(from, [&](Location end, int, double cost) { consider(end, cost, Travel::kDrop); });
  ForEachLink(from,
              [&](const Link& link) { consider(link.to, CostOf(link), Travel::kLink, link.ref); });
  return arrival;
}

int Lattice::DirectionOf(Cell offset) {
  const auto alignment = [offset](Cell step) {
    return (offset.x * step.x + offset.y * step.y) / Span({}, step);
  };
  return static_cast<int>(std::ranges::max_element(kSteps, {}, alignment) - kSteps.begin());
}

std::optional<Lattice::Drop> Lattice::DropFrom(Location from, int direction) const {
  const Node node = map_.node(profile_, from);
  if (!node.standable || node.CanMove(direction)) return std::nullopt;
  const int32_t below_mm = map_.surface(from)->floor_mm - map_.walk_limits(profile_).step_mm;
  Cell cell = from.cell;
  for (int steps = 1, longest = longest_move(); steps <= longest; ++steps) {
    cell = cell + kSteps[direction];
    for (int layer = 0; const Surface* floor = map_.surface({cell, layer}); ++layer) {
      const Location to = {cell, layer};
      if (floor->floor_mm >= below_mm || !map_.node(profile_, to).standable) continue;
      if (const std::optional<Drop> drop = TryDrop(from, to)) return drop;
    }
  }
  return std::nullopt;
}

std::optional<Lattice::Drop> Lattice::SlantedDropFrom(Location from) const {
  const Node node = map_.node(profile_, from);
  if (!node.standable || node.open() || !MayDropFrom(map_.surface(from)->floor_mm))
    return std::nullopt;
  const int32_t below_mm = map_.surface(from)->floor_mm - map_.walk_limits(profile_).step_mm;
  std::optional<Drop> shortest;
  double least = longest_move() + 1;
  CellRect{from.cell, from.cell}.Grown(longest_move()).ForEach([&](Cell cell) {
    const double span = Length(Vec2{cell.x - from.cell.x + 0.0, cell.y - from.cell.y + 0.0});
    if (cell.x == from.cell.x || cell.y == from.cell.y || span >= least) return;
    for (Location to = {cell}; const Surface* floor = map_.surface(to); ++to.layer) {
      const Node landing = map_.node(profile_, to);
      if (floor->floor_mm >= below_mm || !landing.standable || landing.open() ||
          !IsOverOpenAir(from, to))
        continue;
      if (const std::optional<Drop> drop = TryDrop(from, to)) {
        shortest = drop;
        least = span;
      }
    }
  });
  return shortest;
}

bool Lattice::IsOverOpenAir(Location from, Location to) const {
  if (!map_.node(profile_, from).standable) return false;
  const WalkLimits& limits = map_.walk_limits(profile_);
  const Vec3 ledge = map_.StandingPoint(profile_, from);
  const Vec3 landing = map_.StandingPoint(profile_, to);
  const int32_t ledge_mm = Millimetres(ledge.z);
  const auto is_open = [&](const Surface& floor) {
    return floor.floor_mm <= ledge_mm + limits.step_mm && floor.ceiling_mm > ledge_mm;
  };
  return ledge_mm - Millimetres(landing.z) <= limits.drop_mm &&
         map_.PatchAt((ledge.xy() + landing.xy()) / 2).Find(is_open) != nullptr;
}

std::optional<Lattice::Drop> Lattice::TryDrop(Location from, Location to) const {
  const Leg leg = {map_.StandingPoint(profile_, from), map_.StandingPoint(profile_, to),
                   Travel::kDrop};
  const std::optional<double> cost = sweeper_.Price(map_, profile_, leg);
  if (!cost || !FallsFreely(map_, profile_, leg)) return std::nullopt;
  // The cost must not be less than the estimate, which goes by centres and by eight directions.
  return Drop{
      to, std::max(*cost / map_.grid().cell_size, map_.least_cost() * Span(from.cell, to.cell))};
}

}  // namespace foothold::nav
