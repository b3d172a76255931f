#include "sim/oracle/hazard_finder.h"

#include <algorithm>

namespace foothold::sim {
namespace {

using nav::Cell;

// The definitions' two tolerances: of touching, in metres, and of crossing, in cells.
constexpr double kTouchTolerance = 1e-6;
constexpr double kCrossingTolerance = 1e-9;

// Of a leg, to find where it first touches a cell.
constexpr int kHalvings = 40;

Rect Square(Cell cell) { return {{cell.x * 1.0, cell.y * 1.0}, {cell.x + 1.0, cell.y + 1.0}}; }

double PointGap(Vec2 point, const Rect& rect) {
  return Length(Vec2{std::max({rect.min.x - point.x, 0.0, point.x - rect.max.x}),
                     std::max({rect.min.y - point.y, 0.0, point.y - rect.max.y})});
}

// The shares of a segment between which a coordinate lies in [low, high).
struct Interval {
  double begin = 0;
  double end = 1;

  Interval Within(double from, double to, double low, double high) const {
    if (from == to) return from >= low && from < high ? *this : Interval{1, 0};
    const double at_low = (low - from) / (to - from);
    const double at_high = (high - from) / (to - from);
    return {std::max(begin, std::min(at_low, at_high)), std::min(end, std::max(at_low, at_high))};
  }
};

Interval Inside(Vec2 a, Vec2 b, const Rect& rect) {
  return Interval()
      .Within(a.x, b.x, rect.min.x, rect.max.x)
      .Within(a.y, b.y, rect.min.y, rect.max.y);
}

// Calls visit(y, first x, last x) with bounds on the cells within `radius` of a segment.
template <typename Visit>
void ForEachRowNear(Vec2 a, Vec2 b, double radius, Visit visit) {
  for (int y = nav::Floor(std::min(a.y, b.y) - radius);
       y <= nav::Floor(std::max(a.y, b.y) + radius); ++y) {
    const Interval near = Interval().Within(a.y, b.y, y - radius, y + 1 + radius);
    const double one = Lerp(a, b, std::clamp(near.begin, 0.0, 1.0)).x;
    const double other = Lerp(a, b, std::clamp(near.end, 0.0, 1.0)).x;
    visit(y, nav::Floor(std::min(one, other) - radius - kCrossingTolerance),
          nav::Floor(std::max(one, other) + radius + kCrossingTolerance));
  }
}

}  // namespace

double GapBetween(Vec2 a, Vec2 b, const Rect& rect) {
  if (const Interval inside = Inside(a, b, rect); inside.begin <= inside.end) return 0;
  double gap = std::min(PointGap(a, rect), PointGap(b, rect));
  if (a == b) return gap;
  for (const double x : {rect.min.x, rect.max.x}) {
    for (const double y : {rect.min.y, rect.max.y}) {
      const double share = std::clamp(Dot(Vec2{x, y} - a, b - a) / LengthSquared(b - a), 0.0, 1.0);
      gap = std::min(gap, Distance(Vec2{x, y}, Lerp(a, b, share)));
    }
  }
  return gap;
}

void ListCrossings(const nav::Grid& grid, const nav::Leg& leg, std::vector<Crossing>& crossings) {
  const Vec2 a = grid.ToCells(leg.from.xy());
  const Vec2 b = grid.ToCells(leg.to.xy());
  crossings.clear();
  ForEachRowNear(a, b, 0, [&](int y, int first_x, int last_x) {
    for (int x = first_x; x <= last_x; ++x) {
      const Interval inside = Inside(a, b, Square({x, y}));
      if ((inside.end - inside.begin) * Distance(a, b) > kCrossingTolerance &&
          grid.Contains({x, y})) {
        crossings.push_back({{x, y}, inside.begin * leg.length()});
      }
    }
  });
}

std::optional<double> HazardFinder::FirstBlocked(nav::ProfileId profile, const nav::Leg& leg) {
  if (leg.travel == nav::Travel::kWalk) return FirstBlockedOnFoot(profile, leg);
  const bool holds =
      leg.travel == nav::Travel::kDrop ? CanDrop(profile, leg) : HasLink(profile, leg);
  return holds ? std::nullopt : std::optional(0.0);
}

void HazardFinder::Cover(nav::ProfileId profile, const nav::Leg& leg) {
  a_ = map_.grid().ToCells(leg.from.xy());
  b_ = map_.grid().ToCells(leg.to.xy());
  radius_ = std::max(map_.profile(profile).footprint() - kTouchTolerance, kTouchTolerance) /
            map_.grid().cell_size;
  rows_.clear();
  spots_.clear();
  ForEachRowNear(a_, b_, radius_, [&](int y, int first_x, int last_x) {
    // The footprint is convex, so what it touches in a row has no gaps.
    while (first_x <= last_x && GapBetween(a_, b_, Square({first_x, y})) >= radius_) ++first_x;
    while (first_x < last_x && GapBetween(a_, b_, Square({last_x, y})) >= radius_) --last_x;
    if (rows_.empty()) first_y_ = y;
    const size_t begin = spots_.size();
    for (int x = first_x; x <= last_x; ++x) spots_.push_back({{x, y}});
    rows_.push_back({first_x, begin, spots_.size()});
  });
}

HazardFinder::Spot* HazardFinder::Find(Cell cell) {
  if (cell.y < first_y_ || cell.y - first_y_ >= std::ssize(rows_)) return nullptr;
  const Row& row = rows_[cell.y - first_y_];
  const size_t index = row.begin + (cell.x - row.first_x);
  return cell.x >= row.first_x && index < row.end ? &spots_[index] : nullptr;
}

void HazardFinder::Spread(nav::ProfileId profile, const Vec3& start) {
  const nav::WalkLimits& limits = map_.walk_limits(profile);
  const auto floor_where = [&](Cell cell, auto fits) -> const nav::Surface* {
    for (int layer = 0; const nav::Surface* floor = map_.surface({cell, layer}); ++layer) {
      if (fits(*floor)) return floor;
    }
    return nullptr;
  };
  Spot* first = Find(map_.grid().CellAt(start.xy()));
  assumed_floor_.floor_mm = nav::Millimetres(start.z);
  first->floor = floor_where(first->cell, [&](const nav::Surface& floor) {
    return limits.IsOn(floor, assumed_floor_.floor_mm);
  });
  if (first->floor == nullptr) *first = {first->cell, &assumed_floor_, true};

  pending_.assign(1, first);
  for (size_t next = 0; next < pending_.size(); ++next) {
    const Spot& here = *pending_[next];
    for (const Cell step : {Cell{1, 0}, Cell{0, 1}, Cell{-1, 0}, Cell{0, -1}}) {
      Spot* there = Find(here.cell + step);
      if (there == nullptr) continue;
      const auto reachable = [&](const nav::Surface& floor) {
        return limits.CanStep(*here.floor, step, floor);
      };
      if (there->floor == nullptr) {
        there->floor = floor_where(there->cell, reachable);
        if (there->floor != nullptr) pending_.push_back(there);
      }
      if (there->floor == nullptr || !reachable(*there->floor)) there->blocked = true;
    }
  }
  for (Spot& spot : spots_) spot.blocked = spot.blocked || spot.floor == nullptr;
}

std::optional<double> HazardFinder::FirstBlockedOnFoot(nav::ProfileId profile,
                                                       const nav::Leg& leg) {
  Cover(profile, leg);
  Spread(profile, leg.from);
  std::optional<double> first_share;
  for (const Spot& spot : spots_) {
    if (!spot.blocked) continue;
    // A cell that the leg begins on counts only if the leg comes nearer to it.
    const double tolerated =
        std::min(radius_, PointGap(a_, Square(spot.cell)) - kCrossingTolerance);
    double touching = first_share.value_or(1);
    if (GapBetween(a_, Lerp(a_, b_, touching), Square(spot.cell)) >= tolerated) continue;
    double clear = 0;
    for (int halving = 0; halving < kHalvings; ++halving) {
      const double middle = (clear + touching) / 2;
      (GapBetween(a_, Lerp(a_, b_, middle), Square(spot.cell)) < radius_ ? touching : clear) =
          middle;
    }
    first_share = clear;
  }
  if (first_share) return *first_share * leg.length();

  const nav::Surface* end = Find(map_.grid().CellAt(leg.to.xy()))->floor;
  const bool lands = end != nullptr && end != &assumed_floor_ &&
                     map_.walk_limits(profile).IsOn(*end, nav::Millimetres(leg.to.z));
  return lands ? std::nullopt : std::optional(leg.length());
}

bool HazardFinder::CanStandAt(nav::ProfileId profile, const Vec3& feet) {
  Cover(profile, {feet, feet});
  Spread(profile, feet);
  return std::ranges::none_of(spots_, &Spot::blocked);
}

// Looks from the link's end, where the runtime looks from its start.
bool HazardFinder::HasLink(nav::ProfileId profile, const nav::Leg& leg) {
  const auto is_it = [&](const nav::SharedLink& link) {
    return link->ref.id == leg.link.id && link->ref.generation == leg.link.generation &&
           link->profile == profile && link->from.cell == map_.grid().CellAt(leg.from.xy());
  };
  return std::ranges::any_of(map_.LinksInto(map_.grid().CellAt(leg.to.xy())), is_it) &&
         CanStandAt(profile, leg.from) && CanStandAt(profile, leg.to);
}

bool HazardFinder::CanDrop(nav::ProfileId profile, const nav::Leg& leg) {
  const nav::WalkLimits& limits = map_.walk_limits(profile);
  const int32_t ledge_mm = nav::Millimetres(leg.from.z);
  if (!CanStandAt(profile, leg.to) || ledge_mm - nav::Millimetres(leg.to.z) > limits.drop_mm)
    return false;
  // It cannot fall through a roof.
  for (const Spot& spot : spots_) {
    if (spot.floor->ceiling_mm < ledge_mm + limits.height_mm) return false;
  }

  Cover(profile, leg);
  return std::ranges::all_of(spots_, [&](const Spot& spot) {
    const nav::Column column = map_.column(spot.cell);
    return std::ranges::any_of(column.surfaces(), [&](const nav::Surface& floor) {
      return floor.floor_mm <= ledge_mm && ledge_mm + limits.height_mm <= floor.ceiling_mm;
    });
  });
}

}  // namespace foothold::sim
