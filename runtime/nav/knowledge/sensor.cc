#include "runtime/nav/knowledge/sensor.h"

#include <algorithm>
#include <array>

#include "foothold/core/math.h"

namespace foothold::nav {
namespace {

// In metres.
constexpr double kOverStep = 0.005;
constexpr double kShortOfTarget = 0.001;  // What begins at the target does not hide it.

double EyeHeight(const Sensor::Eye& eye) { return eye.body->step_height + kOverStep; }

// The height at which an eye looks at a box: as at the floor that the box stands on, but no higher
// than the box.
double HeightToLookAt(const Sensor::Eye& eye, const Aabb& box) {
  return std::min(std::max(box.min.z, box.max.z - kOverStep),
                  std::max(eye.feet.z, box.min.z) + EyeHeight(eye));
}

}  // namespace

Sensor::Sensor(const CollisionWorld& world, const Sensing& sensing)
    : world_(world), sensing_(sensing), least_cosine_(Cos(sensing.field_of_view_radians / 2)) {}

void Sensor::Place(const Roster& roster) {
  eyes_.clear();
  for (const AgentId id : roster.ids()) {
    const double radians = roster[id].body.heading_radians;
    const Vec2 heading = least_cosine_ > -1 ? Vec2{Cos(radians), Sin(radians)} : Vec2{};
    eyes_.push_back({roster[id].feet(), heading, &roster.profile(id).body});
  }
}

Rect Sensor::Reach(const Eye& eye) const {
  const Vec2 corner = {sensing_.range, sensing_.range};
  return {eye.feet.xy() - corner, eye.feet.xy() + corner};
}

bool Sensor::SeesFloor(const Eye& eye, const Rect& area, double floor) const {
  return Sees(eye, area, floor + EyeHeight(eye));
}

bool Sensor::Sees(const Eye& eye, const Rect& area, double height) const {
  const Vec3 origin = eye.feet + Vec3{0, 0, EyeHeight(eye)};
  Vec2 way = NearestIn(area, origin.xy()) - origin.xy();
  if (LengthSquared(way) > sensing_.range * sensing_.range) return false;
  if (!IsInView(eye, way)) {
    // A narrow view may fall on the middle of the area, and miss its nearest corner.
    way = NearestIn(area, origin.xy() + eye.heading * Length(way)) - origin.xy();
    if (!IsInView(eye, way)) return false;
  }
  const Vec3 line = WithZ(way, height - origin.z);
  const double length = Length(line);
  if (length >= sensing_.range) return false;
  if (sensing_.sees_through_walls || length <= kShortOfTarget) return true;
  return !world_.Raycast(origin, line * (1 - kShortOfTarget / length), eye.body->filter);
}

bool Sensor::SeesPlace(const Aabb& box) const {
  return std::ranges::any_of(
      eyes_, [&](const Eye& eye) { return Sees(eye, box.xy(), HeightToLookAt(eye, box)); });
}

// A round or turned body does not fill its extent, so a line of sight must hit the body itself.
bool Sensor::SeesBody(const Eye& eye, BodyHandle body, const Aabb& extent) const {
  const Vec3 origin = eye.feet + Vec3{0, 0, EyeHeight(eye)};
  const Vec2 nearest = NearestIn(extent.xy(), origin.xy());
  if (LengthSquared(nearest - origin.xy()) >= sensing_.range * sensing_.range) return false;
  const Rect reach = Reach(eye);
  const Vec2 middle = (NearestIn(reach, extent.min.xy()) + NearestIn(reach, extent.max.xy())) / 2;
  const Vec2 ahead =
      NearestIn(extent.xy(), origin.xy() + eye.heading * Distance(origin.xy(), middle));
  QueryFilter filter = eye.body->filter;
  if (sensing_.sees_through_walls) filter.only_body = body;
  return std::ranges::any_of(
      std::array{Lerp(nearest, middle, 0.02), Lerp(nearest, middle, 0.5), middle, ahead},
      [&](Vec2 target) {
        const Vec3 line = WithZ(target, HeightToLookAt(eye, extent)) - origin;
        if (!IsInView(eye, line.xy())) return false;
        const std::optional<Hit> hit =
            world_.Raycast(origin, Normalized(line) * sensing_.range, filter);
        return hit && hit->body == body;
      });
}

std::optional<Aabb> Sensor::SeenPart(BodyHandle body, const Aabb& extent) const {
  std::optional<Aabb> seen;
  for (const Eye& eye : eyes_) {
    if (!SeesBody(eye, body, extent)) continue;
    const Rect reach = Reach(eye);
    const Aabb part = {Max(extent.min, WithZ(reach.min, -kInfinity)),
                       Min(extent.max, WithZ(reach.max, kInfinity))};
    seen = Union(seen.value_or(part), part);
    if (seen == extent) break;
  }
  return seen;
}

}  // namespace foothold::nav
