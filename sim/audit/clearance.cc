#include "sim/audit/clearance.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <variant>

#include "foothold/core/math.h"
#include "sim/audit/plain_distance.h"

namespace foothold::sim {
namespace {

// All lengths are in metres.
constexpr double kRounding = 1e-6;
constexpr double kTileSide = 2;
// Two points of floor this near to each other may differ by at most a step.
constexpr double kStepSpan = 0.15;
// What is added to a body with no margin, so that an exact fit is left undecided.
constexpr double kLeastMargin = 0.01;
// The distance between the places at which a line is checked.
constexpr double kStride = 0.04;

nav::Cell TileAt(Vec2 place) {
  return {nav::Floor(place.x / kTileSide), nav::Floor(place.y / kTileSide)};
}

double DistanceTo(const Aabb& bounds, Vec2 place) {
  return Distance(place, nav::NearestIn({bounds.min.xy(), bounds.max.xy()}, place));
}

bool IsPrism(const PosedShape& shape) {
  return shape.pose.rotation.x == 0 && shape.pose.rotation.y == 0 &&
         (std::holds_alternative<BoxShape>(shape.shape) ||
          std::holds_alternative<CylinderShape>(shape.shape));
}

bool FillsWholeCells(const PosedShape& shape, const Aabb& bounds, const nav::Grid& grid) {
  const auto is_corner = [&](Vec2 point) {
    const Vec2 cells = grid.ToCells(point);
    return Distance(cells, {std::round(cells.x), std::round(cells.y)}) < kRounding;
  };
  return std::holds_alternative<BoxShape>(shape.shape) && shape.pose.rotation == Quat{} &&
         is_corner(bounds.min.xy()) && is_corner(bounds.max.xy());
}

// The signed horizontal distance from a prism's outline.
double ToOutline(const PosedShape& prism, Vec2 place) {
  const Vec3 local = WithZ(ToLocal(prism.pose, WithZ(place, 0)).xy(), 0);
  if (const auto* box = std::get_if<BoxShape>(&prism.shape))
    return reference::ToShape(local, BoxShape{WithZ(box->half_extents.xy(), 1e9)});
  return Length(local) - std::get<CylinderShape>(prism.shape).radius;
}

// The direction in which distance(place) grows.
template <typename Function>
Vec2 Gradient(Vec2 place, const Function& distance) {
  constexpr double kNudge = 1e-3;
  const double here = distance(place);
  return Normalized(
      Vec2{distance(place + Vec2{kNudge, 0}) - here, distance(place + Vec2{0, kNudge}) - here});
}

void Limit(double slack, Vec2 away, Room& room) {
  if (slack >= room.slack) return;
  room.slack = slack;
  room.away = away;
}

// The distance between samples of the floor under a footprint.
double PitchFor(double radius) { return std::max(0.05, radius / 10); }

// A flaw in the floor may reach nearer than the sample that shows it.
void LimitByFloor(Vec2 offset, Room& room) {
  const double unseen = PitchFor(room.radius) / std::numbers::sqrt2;
  Limit(Length(offset) - unseen - room.radius, -Normalized(offset), room);
}

// Whether test(point) holds all along the line, ends included.
template <typename Test>
bool AllAlong(const Vec3& from, const Vec3& to, double stride, Test test) {
  const int strides = nav::Floor(Distance(from, to) / stride) + 1;
  for (int i = 0; i <= strides; ++i) {
    if (!test(Lerp(from, to, 1.0 * i / strides))) return false;
  }
  return true;
}

}  // namespace

ClearanceGauge::ClearanceGauge(const ReferenceGeometry& geometry, const nav::Grid& grid,
                               const nav::Profile& profile, double spacing)
    : grid_(grid),
      body_(profile.body),
      spacing_(spacing),
      least_normal_z_(Cos(body_.max_slope_radians)),
      steepest_(Sin(body_.max_slope_radians) / least_normal_z_),
      wide_radius_(profile.footprint() +
                   (grid.cell_size > kLargestFineCell ? grid.cell_size : kWayMargin / 2)) {
  for (const ReferenceGeometry::Piece& piece : geometry.pieces()) {
    if (!body_.filter.Admits(piece.body, piece.handle, piece.traits)) continue;
    const Aabb bounds = piece.Bounds();
    const bool wall = FillsWholeCells(piece.shape, bounds, grid) && bounds.min.z < kRounding &&
                      bounds.max.z > body_.step_height;
    solids_.push_back({piece, bounds, IsPrism(piece.shape), wall || piece.reach == kInfinity});
  }
  const Rect area = grid.Area(grid.all());
  const double reach = wide_radius_ + SlackLimit(wide_radius_) + PitchFor(wide_radius_);
  const Vec2 corner = {reach, reach};
  for (const Solid& solid : solids_) {
    if (solid.piece.reach == kInfinity) grounds_.push_back(&solid);
  }
  for (const Solid& solid : solids_) {
    if (solid.piece.reach == kInfinity) continue;
    nav::CellRect{TileAt(nav::NearestIn(area, solid.bounds.min.xy() - corner)),
                  TileAt(nav::NearestIn(area, solid.bounds.max.xy() + corner))}
        .ForEach([&](nav::Cell tile) {
          tiles_.try_emplace(tile, grounds_).first->second.push_back(&solid);
        });
  }
}

const std::vector<const ClearanceGauge::Solid*>& ClearanceGauge::Near(Vec2 place) const {
  const auto found = tiles_.find(TileAt(place));
  return found != tiles_.end() ? found->second : grounds_;
}

std::optional<Top> ClearanceGauge::FloorAt(Vec2 place, double highest) const {
  const Solid* found = nullptr;
  return FloorAt(place, highest, Near(place), &found);
}

std::optional<Top> ClearanceGauge::FloorAt(Vec2 place, double highest,
                                           const std::vector<const Solid*>& solids,
                                           const Solid** found) const {
  std::optional<Top> floor;
  for (const Solid* solid : solids) {
    const auto& [low, high] = solid->bounds;
    if (low.z > highest || place.x < low.x - kRounding || place.x > high.x + kRounding ||
        place.y < low.y - kRounding || place.y > high.y + kRounding)
      continue;
    std::optional<Top> top;
    if (!solid->prism) {
      top = solid->piece.TopAt(place);
    } else if (ToOutline(solid->piece.shape, place) <= kRounding) {
      top = {high.z, 1};
    }
    if (!top || top->z > highest || (floor && top->z <= floor->z)) continue;
    floor = top;
    *found = solid;
  }
  return floor;
}

bool ClearanceGauge::NeedsWideMargin(const Vec3& feet) const {
  if (grid_.cell_size <= kLargestFineCell) return false;
  // Its round ends lie beyond the heights that matter.
  const double height = body_.height + body_.skin + 2 * grid_.cell_size;
  const Capsule column = {feet - Vec3{0, 0, wide_radius_}, wide_radius_, height + 2 * wide_radius_};
  const double limit = SlackLimit(wide_radius_);
  return std::ranges::any_of(Near(feet.xy()), [&](const Solid* solid) {
    return !solid->grid_wall && solid->bounds.max.z > feet.z - kRounding &&
           solid->bounds.min.z < feet.z + height &&
           DistanceTo(solid->bounds, feet.xy()) < wide_radius_ + limit &&
           solid->piece.GapTo(column, limit) < limit;
  });
}

double ClearanceGauge::SlackLimit(double radius) const {
  return std::max(Length(Vec2{radius, 0.6 * spacing_}) - radius, 0.02);
}

std::optional<Room> ClearanceGauge::Measure(Vec2 place, double highest, Margin margin) const {
  const Solid* support = nullptr;
  const std::optional<Top> floor = FloorAt(place, highest, Near(place), &support);
  if (!floor || floor->normal_z < least_normal_z_) return std::nullopt;
  Room room = {.feet = WithZ(place, floor->z)};
  double extra = margin == Margin::kNone ? kLeastMargin : kWayMargin;
  if (margin == Margin::kPromised && NeedsWideMargin(room.feet)) extra = 2 * grid_.cell_size;
  room.radius = body_.radius + body_.skin + extra / 2;
  room.slack = SlackLimit(room.radius);
  const double reach = room.radius + room.slack;
  MeasureBorder(room);

  // Most places lie on one level floor with only walls around, and need no samples.
  bool level = support->piece.reach == kInfinity ||
               (support->prism && ToOutline(support->piece.shape, place) <= -reach);
  const double waist = floor->z + body_.height / 2;
  std::vector<const Solid*> low_walls;
  for (const Solid* solid : Near(place)) {
    const auto& [low, high] = solid->bounds;
    if (high.z < floor->z + kRounding || low.z > waist ||
        DistanceTo(solid->bounds, place) > reach ||
        (solid->prism && ToOutline(solid->piece.shape, place) > reach))
      continue;
    if (!solid->prism || low.z > floor->z + kRounding || high.z <= floor->z + body_.step_height) {
      level = false;
    } else if (high.z > waist) {
      MeasureWall(*solid, room);
    } else {
      low_walls.push_back(solid);  // Unless a step leads up to it.
    }
  }
  if (level) {
    for (const Solid* wall : low_walls) MeasureWall(*wall, room);
  }
  room.gap = room.slack;
  if (margin == Margin::kPromised && room.slack < -kRounding) return room;
  MeasureBody(level ? std::vector<const Solid*>{} : MeasureFloor(room),
              body_.height + body_.skin + extra, room);
  return room;
}

void ClearanceGauge::MeasureBorder(Room& room) const {
  const Rect area = grid_.Area(grid_.all());
  Limit(room.feet.x - area.min.x - room.radius, {1, 0}, room);
  Limit(room.feet.y - area.min.y - room.radius, {0, 1}, room);
  Limit(area.max.x - room.feet.x - room.radius, {-1, 0}, room);
  Limit(area.max.y - room.feet.y - room.radius, {0, -1}, room);
}

void ClearanceGauge::MeasureWall(const Solid& wall, Room& room) const {
  const auto distance = [&](Vec2 place) { return ToOutline(wall.piece.shape, place); };
  const double slack = distance(room.feet.xy()) - room.radius;
  if (slack < room.slack) Limit(slack, Gradient(room.feet.xy(), distance), room);
}

std::vector<const ClearanceGauge::Solid*> ClearanceGauge::MeasureFloor(Room& room) const {
  const Vec2 centre = room.feet.xy();
  const double pitch = PitchFor(room.radius);
  const double reach = room.radius + SlackLimit(room.radius) + pitch / std::numbers::sqrt2;
  std::vector<const Solid*> solids = Near(centre);
  std::erase_if(solids, [&](const Solid* one) { return DistanceTo(one->bounds, centre) > reach; });

  // The samples are fixed in the world, so that the slack changes smoothly from place to place.
  const int half = nav::Floor(reach / pitch) + 1;
  const int side = 2 * half + 1;
  const Vec2 middle = Vec2{nav::Floor(centre.x / pitch) + 0.5, nav::Floor(centre.y / pitch) + 0.5};
  std::vector<Sample> samples;
  std::vector<const Solid*> floors;
  double lowest = room.feet.z;
  double highest = room.feet.z;
  nav::CellRect{{-half, -half}, {half, half}}.ForEach([&](nav::Cell at) {
    const Vec2 offset = (middle + Vec2{1.0 * at.x, 1.0 * at.y}) * pitch - centre;
    Sample& sample = samples.emplace_back();
    if (Length(offset) > reach) return;
    const Solid* solid = nullptr;
    const std::optional<Top> top =
        FloorAt(centre + offset, room.feet.z + body_.height / 2, solids, &solid);
    if (!top || top->normal_z < least_normal_z_) return LimitByFloor(offset, room);
    sample = {offset, Length(offset), top->z};
    lowest = std::min(lowest, top->z);
    highest = std::max(highest, top->z);
    if (std::ranges::find(floors, solid) == floors.end()) floors.push_back(solid);
  });
  if (highest - lowest > body_.step_height) MeasureSteps(samples, side, pitch, room);
  return floors;
}

void ClearanceGauge::MeasureSteps(const std::vector<Sample>& samples, int side, double pitch,
                                  Room& room) const {
  // Samples that straddle two points may be a pitch farther apart than the points.
  const int span = nav::Floor(kStepSpan / pitch + kRounding) + 1;
  const nav::Grid square = {side, side};
  const Sample* nearest = nullptr;
  square.all().ForEach([&](nav::Cell at) {
    const Sample& outer = samples[square.Index(at)];
    if (outer.distance >= (nearest != nullptr ? nearest->distance : kInfinity)) return;
    square.Clip(nav::CellRect{at, at}.Grown(span)).ForEach([&](nav::Cell other) {
      const Sample& inner = samples[square.Index(other)];
      const nav::Cell apart = other - at;
      if (std::abs(inner.z - outer.z) > body_.step_height && inner.distance <= outer.distance &&
          apart.x * apart.x + apart.y * apart.y <= span * span)
        nearest = &outer;
    });
  });
  if (nearest != nullptr) LimitByFloor(nearest->offset, room);
}

void ClearanceGauge::MeasureBody(const std::vector<const Solid*>& floors, double height,
                                 Room& room) const {
  Capsule capsule = {room.feet, room.radius, std::max(height, 2 * room.radius)};
  // Raises the round bottom until it rests on the floors.
  constexpr int kMostLifts = 12;
  for (int lift = 0; lift < kMostLifts; ++lift) {
    double depth = 0;
    for (const Solid* floor : floors) {
      const Vec3 centre = capsule.feet + Vec3{0, 0, room.radius};
      depth = std::max(depth, room.radius - reference::PointDistance(floor->piece.shape, centre));
    }
    if (depth < kRounding) break;
    capsule.feet.z += std::max(depth, kLeastMargin);
  }
  const double limit = SlackLimit(room.radius);
  for (const Solid* solid : Near(room.feet.xy())) {
    if (solid->bounds.max.z < room.feet.z + kRounding ||
        solid->bounds.min.z > capsule.feet.z + capsule.height ||
        DistanceTo(solid->bounds, room.feet.xy()) > room.radius + limit ||
        std::ranges::find(floors, solid) != floors.end())
      continue;
    const auto gap_at = [&](Vec2 place) {
      return solid->piece.GapTo({WithZ(place, capsule.feet.z), capsule.radius, capsule.height},
                                kInfinity);
    };
    const double gap = gap_at(room.feet.xy());
    room.gap = std::min(room.gap, gap);
    if (gap < room.slack - kRounding) Limit(gap, Gradient(room.feet.xy(), gap_at), room);
  }
}

bool ClearanceGauge::Joins(const Room& from, const Room& to) const {
  const double length = Distance(from.feet.xy(), to.feet.xy());
  if (std::abs(to.feet.z - from.feet.z) > MostRise(length)) return false;
  // The free disc around each end covers this much of the body's way.
  const auto covered = [](const Room& room) {
    return std::sqrt(std::max(0.0, room.slack * (2 * room.radius + room.slack)));
  };
  if (length <= std::max(covered(from) + covered(to), kStride)) return true;
  const std::optional<Room> middle = Measure(Lerp(from.feet, to.feet, 0.5).xy(),
                                             from.feet.z + MostRise(length / 2), Margin::kPromised);
  return middle && middle->slack >= -kRounding && Joins(from, *middle) && Joins(*middle, to);
}

bool ClearanceGauge::LeadsOut(const Vec3& from, const Vec3& to) const {
  double z = from.z;
  double least = -kInfinity;
  return AllAlong(from, to, kStride,
                  [&](const Vec3& point) {
                    const double rise = MostRise(kStride) + kLeastMargin;
                    const std::optional<Room> room = Measure(point.xy(), z + rise, Margin::kNone);
                    if (!room || room->feet.z < z - rise || room->gap < -kLeastMargin ||
                        room->slack < least - kRounding)
                      return false;
                    z = room->feet.z;
                    least = std::min(room->slack, 0.0);
                    return true;
                  }) &&
         std::abs(z - to.z) < body_.height / 4;
}

bool ClearanceGauge::IsClear(const Capsule& capsule) const {
  return std::ranges::all_of(Near(capsule.feet.xy()), [&](const Solid* solid) {
    return DistanceTo(solid->bounds, capsule.feet.xy()) > capsule.radius ||
           solid->piece.GapTo(capsule, 0) >= -kRounding;
  });
}

bool ClearanceGauge::Drops(const Room& from, const Room& to) const {
  const double radius = std::max(from.radius, to.radius);
  const Vec3 above = WithZ(to.feet.xy(), from.feet.z);
  const Vec3 ahead = Normalized(above - from.feet);
  // Across the body's width, the upper floor ends in one edge and the lower one begins.
  for (const double side : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
    const Vec3 shift = Vec3{-ahead.y, ahead.x, 0} * (side * radius);
    bool fallen = false;
    const auto is_either_floor = [&](const Vec3& point) {
      const std::optional<Top> floor = FloorAt(point.xy(), point.z + body_.height / 2);
      if (floor && !fallen && std::abs(floor->z - from.feet.z) < kLeastMargin) return true;
      fallen = true;
      return floor && std::abs(floor->z - to.feet.z) < kLeastMargin;
    };
    if (!AllAlong(from.feet + shift, above + shift, kStride, is_either_floor)) return false;
  }
  const double height = std::max(body_.height + body_.skin + kWayMargin, 2 * radius);
  return IsClear({to.feet, radius, height + from.feet.z - to.feet.z}) &&
         AllAlong(from.feet, above, kStride,
                  [&](const Vec3& feet) { return IsClear({feet, radius, height}); });
}

bool ClearanceGauge::IsOpen(const Vec3& from, const Vec3& to, double radius) const {
  return AllAlong(from, to, radius, [&](const Vec3& point) {
    return IsClear({point - Vec3{0, 0, radius}, radius, 2 * radius});
  });
}

}  // namespace foothold::sim
