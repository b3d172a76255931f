#include "foothold/nav/sweeper.h"

#include <algorithm>
#include <cstdlib>

namespace foothold::nav {
namespace {

// Whether a body that drops from `ledge_mm` to `landing_mm` passes over a patch. It may slide down
// a steep face, but must not come down on a floor between the two, or below both.
bool CanDropOver(const WalkLimits& limits, const PatchView& patch, int32_t ledge_mm,
                 int32_t landing_mm) {
  const Surface* floor = patch.Find([&](const Surface& surface) {
    return surface.floor_mm <= ledge_mm + limits.step_mm / 2 &&
           surface.ceiling_mm >= std::max(ledge_mm, surface.floor_mm) + limits.height_mm;
  });
  if (floor == nullptr) return false;
  if (!limits.CanStand(*floor)) return floor->floor_mm <= ledge_mm;
  return limits.IsOn(*floor, ledge_mm) || limits.IsOn(*floor, landing_mm);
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

Sweep Sweeper::Stand(const NavMap& map, ProfileId profile, const Vec3& point, double radius) {
  if (!map.grid().Contains(map.grid().CellAt(point.xy()))) return {.blocked_at = 0};
  Sweep sweep = Walk(map, profile, {point, point}, radius, Sheet::Stop::kAtAnyOverlap);
  if (sweep.starts_overlapping) sweep.blocked_at = 0;
  return sweep;
}

void Sweeper::ListObstacles(const NavMap& map, ProfileId profile, const Vec3& point, double radius,
                            std::vector<Rect>& obstacles) {
  Walk(map, profile, {point, point}, radius, Sheet::Stop::kNever);
  obstacles.clear();
  for (const Sheet::Piece& piece : sheet_.pieces()) {
    if (piece.obstacle) obstacles.push_back(piece.patch.area());
  }
}

Sweep Sweeper::Run(const NavMap& map, ProfileId profile, const Leg& leg, Sheet::Stop stop) {
  // Also keeps the working memory within the size of the map.
  if (!map.grid().Contains(map.grid().CellAt(leg.from.xy())) ||
      !map.grid().Contains(map.grid().CellAt(leg.to.xy()))) {
    return {.blocked_at = 0};
  }
  if (leg.travel == Travel::kWalk)
    return Walk(map, profile, leg, map.profile(profile).footprint(), stop);
  if (leg.travel == Travel::kApproach) return Walk(map, profile, leg, kApproachRadius, stop);
  if (leg.travel == Travel::kDrop) return Drop(map, profile, leg);
  Charge(AccountFor(map), Operation::kSweep);
  Charge(AccountFor(map), Operation::kSweptCell);
  return SweepOfLink(map, profile, leg);
}

bool Sweeper::Cover(const NavMap& map, const Leg& leg, double radius) {
  const bool plain = sheet_.Cover(map, Footprint(map.grid(), leg.from.xy(), leg.to.xy(), radius));
  if (OperationCounts* account = AccountFor(map)) {
    account->Add(Operation::kSweep);
    account->Add(Operation::kSweptRow, sheet_.rows());
    account->Add(Operation::kSweptCell, sheet_.cells());
  }
  return plain;
}

Sweep Sweeper::Walk(const NavMap& map, ProfileId profile, const Leg& leg, double radius,
                    Sheet::Stop stop) {
  const WalkLimits& limits = map.walk_limits(profile);
  const int32_t to_mm = Millimetres(leg.to.z);
  only_floor_mm_ = 0;
  if (Cover(map, leg, radius) && limits.Bears({}, Millimetres(leg.from.z)) &&
      limits.IsOn({}, to_mm))
    return {.cells = sheet_.cells()};
  if (stop != Sheet::Stop::kNever && sheet_.HasWallBesidePlain(profile, stop))
    return {.blocked_at = 0};

  Sweep sweep = sheet_.Spread(profile, leg.from, stop);
  Charge(AccountFor(map), Operation::kUnevenCell, sheet_.reached());
  only_floor_mm_.reset();
  if (!sweep.clear()) return sweep;
  const Sheet::Piece* end = sheet_.PieceAt(leg.to.xy());
  if (end == nullptr || !sheet_.HasFloor(*end) || !limits.IsOn(*end->floor, to_mm)) {
    sweep.blocked_at = leg.length();
  } else if (sweep.level && !sweep.starts_overlapping) {
    only_floor_mm_ = sweep.lowest_mm;
  }
  return sweep;
}

Sweep Sweeper::Drop(const NavMap& map, ProfileId profile, const Leg& leg) {
  const WalkLimits& limits = map.walk_limits(profile);
  const int32_t ledge_mm = Millimetres(leg.from.z);
  const int32_t landing_mm = Millimetres(leg.to.z);
  const Sweep landing = Stand(map, profile, leg.to);
  bool clear = landing.clear() && ledge_mm - landing_mm <= limits.drop_mm &&
               std::ranges::all_of(sheet_.pieces(), [&](const Sheet::Piece& piece) {
                 return piece.floor->ceiling_mm >= ledge_mm + limits.height_mm;
               });
  Cover(map, leg, map.profile(profile).footprint());
  if (clear) sheet_.ListPieces();
  clear = clear && std::ranges::all_of(sheet_.pieces(), [&](const Sheet::Piece& piece) {
            return CanDropOver(limits, piece.patch, ledge_mm, landing_mm);
          });
  only_floor_mm_ = ledge_mm;
  return {.blocked_at = clear ? std::nullopt : std::optional(0.0),
          .level = false,
          .lowest_mm = landing.lowest_mm,
          .highest_mm = ledge_mm,
          .cells = sheet_.cells()};
}

std::optional<int32_t> Sweeper::FloorMm(Vec2 point) const {
  if (only_floor_mm_) return only_floor_mm_;
  const Sheet::Piece* piece = sheet_.PieceAt(point);
  if (piece == nullptr || piece->floor == nullptr) return std::nullopt;
  return piece->floor->floor_mm;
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
    int32_t floor_mm = *FloorMm(leg.from.xy());
    const auto move_to = [&](int32_t next_mm) {
      climb_mm += std::abs(next_mm - floor_mm);
      floor_mm = next_mm;
    };
    ForEachFloor(map, leg, [&](Cell, double, int32_t next_mm) { move_to(next_mm); });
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
