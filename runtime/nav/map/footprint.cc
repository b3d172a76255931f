#include "foothold/nav/footprint.h"

#include <array>

#include "foothold/nav/column.h"

namespace foothold::nav {
namespace {

std::array<Vec2, 4> Corners(const Rect& rect) {
  return {{rect.min, {rect.max.x, rect.min.y}, rect.max, {rect.min.x, rect.max.y}}};
}

double DistanceToRect(Vec2 point, const Rect& rect) {
  return Distance(point, NearestIn(rect, point));
}

// How far a ray goes before it is inside; infinity if it never is.
double RayIntoRect(Vec2 origin, Vec2 heading, const Rect& rect) {
  double enter = 0;
  double leave = kInfinity;
  for (const auto axis : {&Vec2::x, &Vec2::y}) {
    const double low = rect.min.*axis - origin.*axis;
    const double high = rect.max.*axis - origin.*axis;
    if (heading.*axis != 0) {
      enter = std::max(enter, std::min(low / heading.*axis, high / heading.*axis));
      leave = std::min(leave, std::max(low / heading.*axis, high / heading.*axis));
    } else if (low > 0 || high < 0) {
      return kInfinity;
    }
  }
  return enter <= leave ? enter : kInfinity;
}

double RayIntoDisc(Vec2 origin, Vec2 heading, Vec2 centre, double radius) {
  const double along = Dot(centre - origin, heading);
  const double aside = Cross(centre - origin, heading);
  if (along < 0 || std::abs(aside) > radius) return kInfinity;
  return std::max(0.0, along - std::sqrt(radius * radius - aside * aside));
}

}  // namespace

Footprint::Footprint(const Grid& grid, Vec2 from, Vec2 to, double radius)
    : from_(grid.ToCells(from)),
      to_(grid.ToCells(to)),
      heading_(Normalized(to_ - from_)),
      length_(Distance(from_, to_)),
      reach_(std::max(radius - kTouchMargin, kTouchMargin) / grid.cell_size),
      cell_size_(grid.cell_size) {}

double Footprint::Extent(int row, double side) const {
  // The outline is convex, so within the row it reaches farthest at the height nearest its tip.
  const Vec2 tip = heading_.x * side > 0 ? to_ : from_;
  const double y = std::clamp(tip.y, row + 0.0, row + 1.0);
  Vec2 centre = tip;
  if (y != tip.y && heading_.y != 0) {
    // The straight flank on this side, unless the height lies beyond it, on one of the caps.
    const Vec2 normal = Vec2{heading_.y, -heading_.x} * (heading_.y > 0 ? side : -side);
    const double along = (y - reach_ * normal.y - from_.y) / heading_.y;
    if (along > 0 && along < length_)
      return side * (from_.x + heading_.x * along + reach_ * normal.x);
    centre = along <= 0 ? from_ : to_;
  }
  return side * centre.x +
         std::sqrt(std::max(0.0, reach_ * reach_ - (y - centre.y) * (y - centre.y)));
}

double Footprint::DistanceTo(const Rect& area) const {
  if (!moves()) return DistanceToRect(from_, area);
  if (RayIntoRect(from_, heading_, area) <= length_) return 0;
  double nearest = std::min(DistanceToRect(from_, area), DistanceToRect(to_, area));
  for (const Vec2 corner : Corners(area)) {
    const double along = Dot(corner - from_, heading_);
    if (along > 0 && along < length_)
      nearest = std::min(nearest, std::abs(Cross(corner - from_, heading_)));
  }
  return nearest;
}

bool Footprint::Touches(Cell cell) const { return Touches(AreaOf(cell)); }

bool Footprint::Touches(const Rect& area) const {
  if (!moves()) return StartsOn(area);
  // Most patches are far inside the footprint or far outside it, and their middles decide.
  const Vec2 middle = (area.min + area.max) / 2;
  const Vec2 nearest = from_ + heading_ * std::clamp(Dot(middle - from_, heading_), 0.0, length_);
  const double gap_squared = LengthSquared(middle - nearest);
  if (gap_squared < reach_ * reach_) return true;
  const double farthest = reach_ + (area.max.x - middle.x) + (area.max.y - middle.y);
  return gap_squared < farthest * farthest && DistanceTo(area) < reach_;
}

bool Footprint::StartsOn(const Rect& area) const {
  // This runs for every patch, and std::clamp() would branch.
  const double x = std::max(std::max(area.min.x - from_.x, from_.x - area.max.x), 0.0);
  const double y = std::max(std::max(area.min.y - from_.y, from_.y - area.max.y), 0.0);
  return x * x + y * y < reach_ * reach_;
}

bool Footprint::RunsInto(const Rect& area) const {
  return DistanceTo(area) < std::min(reach_, DistanceToRect(from_, area) - kCrossingMargin);
}

double Footprint::DistanceToContact(const Rect& area) const {
  if (StartsOn(area)) return 0;
  // The centre enters the area grown by the radius: two rectangles and four discs.
  double first = length_;
  for (const Vec2 growth : {Vec2{reach_, 0}, Vec2{0, reach_}}) {
    first = std::min(first, RayIntoRect(from_, heading_, {area.min - growth, area.max + growth}));
  }
  for (const Vec2 corner : Corners(area))
    first = std::min(first, RayIntoDisc(from_, heading_, corner, reach_));
  return first * cell_size_;
}

}  // namespace foothold::nav
