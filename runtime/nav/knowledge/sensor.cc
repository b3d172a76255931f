#include "runtime/nav/knowledge/sensor.h"

#include <algorithm>

#include "foothold/core/math.h"

namespace foothold::nav {
namespace {

// In metres.
constexpr double kOverStep = 0.005;
constexpr double kShortOfTarget = 0.001;  // What begins at the target does not hide it.

double EyeHeight(const Sensor::Eye& eye) { return eye.body->step_height + kOverStep; }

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
  return Sees(eye, area, floor + EyeHeight(eye), {});
}

bool Sensor::Sees(const Eye& eye, const Rect& area, double height, BodyHandle body) const {
  const Vec3 origin = eye.feet + Vec3{0, 0, EyeHeight(eye)};
  Vec2 way = NearestIn(area, origin.xy()) - origin.xy();
  if (LengthSquared(way) > sensing_.range * sensing_.range) return false;
  const auto is_in_view = [&] { return Dot(way, eye.heading) >= least_cosine_ * Length(way); };
  if (!is_in_view()) {
    // A narrow view may fall on the middle of the area, and miss its nearest corner.
    way = NearestIn(area, origin.xy() + eye.heading * Length(way)) - origin.xy();
    if (!is_in_view()) return false;
  }
  const Vec3 line = WithZ(way, height - origin.z);
  const double length = Length(line);
  if (length >= sensing_.range) return false;
  if (sensing_.sees_through_walls || length <= kShortOfTarget) return true;
  const std::optional<Hit> hit =
      world_.Raycast(origin, line * (1 - kShortOfTarget / length), eye.body->filter);
  return !hit || hit->body == body;
}

std::optional<Aabb> Sensor::SeenPart(const Aabb& box, BodyHandle body) const {
  std::optional<Aabb> seen;
  for (const Eye& eye : eyes_) {
    const Rect reach = Reach(eye);
    if (reach.max.x < box.min.x || box.max.x < reach.min.x || reach.max.y < box.min.y ||
        box.max.y < reach.min.y)
      continue;
    const double height = std::min(box.max.z, std::max(eye.feet.z, box.min.z) + EyeHeight(eye));
    if (!Sees(eye, box.xy(), height, body)) continue;
    const Aabb part = {Max(box.min, WithZ(reach.min, -kInfinity)),
                       Min(box.max, WithZ(reach.max, kInfinity))};
    seen = Union(seen.value_or(part), part);
    if (seen == box) break;
  }
  return seen;
}

}  // namespace foothold::nav
