#include "sim/oracle/hazard_finder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace foothold::sim {
namespace {

using nav::Cell;

// The definitions' two tolerances: of touching, in metres, and of crossing, in cells.
constexpr double kTouchTolerance = 1e-6;
constexpr double kCrossingTolerance = 1e-9;

// Of a leg, to find where it first touches a patch.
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

std::array<Vec2, 4> CornersOf(const Rect& rect) {
  return {{rect.min, {rect.max.x, rect.min.y}, rect.max, {rect.min.x, rect.max.y}}};
}

// How far two rectangles overlap along each axis. Negative where they are apart.
Vec2 Overlap(const Rect& a, const Rect& b) {
  return {std::min(a.max.x, b.max.x) - std::max(a.min.x, b.min.x),
          std::min(a.max.y, b.max.y) - std::max(a.min.y, b.min.y)};
}

double RectGap(const Rect& a, const Rect& b) {
  const Vec2 overlap = Overlap(a, b);
  return Length(Vec2{std::min(overlap.x, 0.0), std::min(overlap.y, 0.0)});
}

// The part of `area` that is within `reach` of `other` along each axis.
Rect PartNear(const Rect& area, const Rect& other, double reach) {
  return {nav::NearestIn(area, other.min - Vec2{reach, reach}),
          nav::NearestIn(area, other.max + Vec2{reach, reach})};
}

// Whether two floors differ too much in height, at any of the points where they are nearest.
bool IsTooHighAStep(const nav::WalkLimits& limits, double gap, const Rect& a,
                    const nav::Surface& on_a, const Rect& b, const nav::Surface& on_b) {
  return std::ranges::any_of(CornersOf(a), [&](Vec2 corner) {
    const Vec2 place = nav::NearestIn(b, corner);
    return std::abs(on_a.HeightMm(a, place) - on_b.HeightMm(b, place)) >
           limits.MostRiseMm(on_a, on_b, gap);
  });
}

// A slope is tried at 5 x 5 points.
bool IsTooLowARoof(const nav::WalkLimits& limits, double cell_size, const Rect& low,
                   const nav::Surface& floor, const Rect& roof, const nav::Surface& under) {
  const int32_t top_mm = floor.floor_mm + floor.tilt_mm();
  const auto hits = [&](double gap, double floor_mm) {
    return gap * cell_size < 2 * limits.radius &&
           under.ceiling_mm - floor_mm < limits.HeadroomMm(gap * cell_size);
  };
  if (top_mm <= under.floor_mm + under.tilt_mm() || !hits(RectGap(low, roof), top_mm)) return false;
  for (int i = 0; i < 25 && !floor.level(); ++i) {
    const auto [row, column] = std::div(i, 5);
    const Vec2 size = low.max - low.min;
    const Vec2 place = low.min + Vec2{size.x * column, size.y * row} / 4;
    if (hits(PointGap(place, roof), floor.HeightMm(low, place))) return true;
  }
  return floor.level();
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
  if (nav::IsOnFoot(leg.travel)) return FirstBlockedOnFoot(profile, leg);
  const bool holds =
      leg.travel == nav::Travel::kDrop ? CanDrop(profile, leg) : HasLink(profile, leg);
  return holds ? std::nullopt : std::optional(0.0);
}

void HazardFinder::Cover(nav::ProfileId profile, const nav::Leg& leg) {
  a_ = map_.grid().ToCells(leg.from.xy());
  b_ = map_.grid().ToCells(leg.to.xy());
  const double footprint = leg.travel == nav::Travel::kApproach ? nav::kApproachRadius
                                                                : map_.profile(profile).footprint();
  radius_ = std::max(footprint - kTouchTolerance, kTouchTolerance) / map_.grid().cell_size;
  rows_.clear();
  cell_begins_.clear();
  spots_.clear();
  ForEachRowNear(a_, b_, radius_, [&](int y, int first_x, int last_x) {
    // The footprint is convex, so what it touches in a row has no gaps.
    while (first_x <= last_x && GapBetween(a_, b_, Square({first_x, y})) >= radius_) ++first_x;
    while (first_x < last_x && GapBetween(a_, b_, Square({last_x, y})) >= radius_) --last_x;
    if (rows_.empty()) first_y_ = y;
    const size_t begin = cell_begins_.size();
    for (int x = first_x; x <= last_x; ++x) {
      cell_begins_.push_back(spots_.size());
      map_.ForEachPatch({x, y}, [&](const nav::PatchView& patch) {
        const Rect& area = patch.area();
        if (area.max - area.min == Vec2{1, 1} || GapBetween(a_, b_, area) < radius_)
          spots_.push_back({patch});
      });
    }
    rows_.push_back({first_x, begin, cell_begins_.size()});
  });
  cell_begins_.push_back(spots_.size());
}

std::span<HazardFinder::Spot> HazardFinder::SpotsIn(Cell cell) {
  if (cell.y < first_y_ || cell.y - first_y_ >= std::ssize(rows_)) return {};
  const Row& row = rows_[cell.y - first_y_];
  const size_t index = row.begin + (cell.x - row.first_x);
  if (cell.x < row.first_x || index >= row.end) return {};
  return std::span(spots_).first(cell_begins_[index + 1]).subspan(cell_begins_[index]);
}

HazardFinder::Spot* HazardFinder::SpotAt(Vec2 place) {
  for (Spot& spot : SpotsIn({nav::Floor(place.x), nav::Floor(place.y)})) {
    if (nav::Holds(spot.patch.area(), place)) return &spot;
  }
  return nullptr;
}

template <typename Visit>
void HazardFinder::ForEachAround(const Spot& spot, double reach, Visit visit) {
  const Cell own = {nav::Floor(spot.patch.area().min.x), nav::Floor(spot.patch.area().min.y)};
  nav::CellRect{own, own}.Grown(nav::Floor(reach) + 1).ForEach([&](Cell cell) {
    if (RectGap(spot.patch.area(), Square(cell)) > reach) return;
    for (Spot& other : SpotsIn(cell)) visit(other);
  });
}

void HazardFinder::Spread(nav::ProfileId profile, const Vec3& start) {
  const nav::WalkLimits& limits = map_.walk_limits(profile);
  conflicts_.clear();
  // Most legs lie on bare ground, and a flood would only confirm that.
  const auto is_bare = [](const Spot& spot) {
    return spot.patch.size() == 1 && spot.patch[0] == nav::Surface{};
  };
  assumed_floor_.floor_mm = nav::Millimetres(start.z);
  if (limits.Bears({}, assumed_floor_.floor_mm) && std::ranges::all_of(spots_, is_bare)) {
    for (Spot& spot : spots_) spot.floor = &spot.patch[0];
    return;
  }

  Spot* first = SpotAt(a_);
  first->floor = first->patch.Find(
      [&](const nav::Surface& floor) { return limits.Bears(floor, assumed_floor_.floor_mm); });
  if (first->floor == nullptr) {
    first->floor = &assumed_floor_;
    conflicts_.push_back({first->patch.area(), first->patch.area()});
  }
  pending_.assign(1, first);
  for (size_t next = 0; next < pending_.size(); ++next) {
    const Spot& here = *pending_[next];
    ForEachAround(here, 0, [&](Spot& there) {
      const Vec2 overlap = Overlap(here.patch.area(), there.patch.area());
      if (there.floor != nullptr || std::min(overlap.x, overlap.y) != 0 || overlap == Vec2{})
        return;
      there.floor = there.patch.Find([&](const nav::Surface& floor) {
        return limits.CanStand(floor) && !IsTooHighAStep(limits, 0, here.patch.area(), *here.floor,
                                                         there.patch.area(), floor);
      });
      if (there.floor != nullptr) pending_.push_back(&there);
    });
  }
  for (const Spot& spot : spots_) {
    if (spot.floor == nullptr) conflicts_.push_back({spot.patch.area(), spot.patch.area()});
  }
  FindConflicts(limits, *first);
}

void HazardFinder::FindConflicts(const nav::WalkLimits& limits, const Spot& start) {
  const auto is_flat = [&](const Spot* spot) {
    return spot->floor->level() && spot->floor->floor_mm == start.floor->floor_mm;
  };
  if (std::ranges::all_of(pending_, is_flat)) return;
  const double cell_size = map_.grid().cell_size;
  const auto remoteness = [&](const Spot& spot) {
    return std::abs(spot.floor->floor_mm - start.floor->floor_mm);
  };
  for (const Spot* spot : pending_) {
    const Rect& area = spot->patch.area();
    const bool roofed = spot->floor->ceiling_mm != nav::Surface::kSky;
    const double reach = std::max(limits.tread, roofed ? 2 * limits.radius : 0);
    ForEachAround(*spot, reach / cell_size, [&](const Spot& other) {
      if (other.floor == nullptr || &other == spot) return;
      const Rect& beside = other.patch.area();
      const double gap = RectGap(area, beside) * cell_size;
      if (roofed && IsTooLowARoof(limits, cell_size, beside, *other.floor, area, *spot->floor))
        conflicts_.push_back({area, beside});
      if (gap >= limits.tread || remoteness(*spot) < remoteness(other) ||
          !IsTooHighAStep(limits, gap, area, *spot->floor, beside, *other.floor))
        return;
      const Conflict step = {PartNear(area, beside, limits.tread / cell_size),
                             PartNear(beside, area, limits.tread / cell_size)};
      if (GapBetween(a_, b_, step.blamed) < radius_ && GapBetween(a_, b_, step.other) < radius_)
        conflicts_.push_back(step);
    });
  }
}

double HazardFinder::ShareBefore(const Rect& area) const {
  double clear = 0;
  double touching = 1;
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double middle = (clear + touching) / 2;
    (GapBetween(a_, Lerp(a_, b_, middle), area) < radius_ ? touching : clear) = middle;
  }
  return clear;
}

std::optional<double> HazardFinder::FirstBlockedOnFoot(nav::ProfileId profile,
                                                       const nav::Leg& leg) {
  Cover(profile, leg);
  Spread(profile, leg.from);
  std::optional<double> first_share;
  for (const auto& [area, other] : conflicts_) {
    // A conflict that the leg begins in counts only if the leg comes nearer to the blamed area.
    const double gap = PointGap(a_, area);
    if (gap < radius_ && PointGap(a_, other) < radius_ &&
        GapBetween(a_, b_, area) >= gap - kCrossingTolerance)
      continue;
    if (first_share && GapBetween(a_, Lerp(a_, b_, *first_share), area) >= radius_) continue;
    const bool same = area.min == other.min && area.max == other.max;
    const double share = std::max(ShareBefore(area), same ? 0 : ShareBefore(other));
    first_share = std::min(first_share.value_or(share), share);
  }
  if (first_share) return *first_share * leg.length();

  const nav::Surface* end = SpotAt(b_)->floor;
  const bool lands = end != nullptr && end != &assumed_floor_ &&
                     map_.walk_limits(profile).IsOn(*end, nav::Millimetres(leg.to.z));
  return lands ? std::nullopt : std::optional(leg.length());
}

bool HazardFinder::CanStandAt(nav::ProfileId profile, const Vec3& feet) {
  Cover(profile, {feet, feet});
  Spread(profile, feet);
  return conflicts_.empty() &&
         map_.walk_limits(profile).IsOn(*SpotAt(a_)->floor, nav::Millimetres(feet.z));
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
    const nav::Surface* below = spot.patch.Find([&](const nav::Surface& floor) {
      return floor.floor_mm - ledge_mm <= limits.step_mm / 2 &&
             floor.ceiling_mm - limits.height_mm >= std::max(ledge_mm, floor.floor_mm);
    });
    // It slides down what is steep, but would come to rest on a floor part of the way down.
    return below != nullptr &&
           (limits.IsOn(*below, ledge_mm) || limits.IsOn(*below, nav::Millimetres(leg.to.z)) ||
            (!limits.CanStand(*below) && below->floor_mm <= ledge_mm));
  });
}

}  // namespace foothold::sim
