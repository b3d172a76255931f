// Terrain, and the bodies that stand, move, fall and vanish on it.
#include <cmath>
#include <format>
#include <utility>

#include "runtime/core/math.h"
#include "sim/engine/translation.h"
#include "sim/soak/generator/draft.h"

namespace foothold::sim {
namespace {

// Returns the pose of the foot of its -X side.
Pose AddLanding(Draft& draft, const Vec3& place, double height, int yaw) {
  constexpr double kSide = 2.5;
  const Pose pose = {place, Quat::FromYaw(Radians(yaw))};
  draft.AddBox("landing", {kSide, kSide, height}, place + Vec3{0, 0, height / 2}, yaw);
  draft.Take(place, 0.71 * kSide);
  draft.tops.push_back(place + Vec3{0, 0, height});
  return {ToWorld(pose, {-kSide / 2, 0, 0}), pose.rotation};
}

void AddRamp(Draft& draft, const Vec3& place) {
  constexpr double kThickness = 0.2;
  const int yaw = draft.Yaw();
  const int degrees = draft.Between(12, 50);
  const double height = draft.Number(0.4, 1.2);
  const Pose edge = AddLanding(draft, place, height, yaw);
  const double length = height / Sin(Radians(degrees));
  const Vec3 down = {-Cos(Radians(degrees)), 0, -Sin(Radians(degrees))};
  const Vec3 inward = {-down.z, 0, down.x};
  const Vec3 centre =
      ToWorld(edge, Vec3{0, 0, height} + down * (length / 2) + inward * (kThickness / 2));
  draft.AddBox("ramp", {length, 2.5, kThickness}, centre, yaw).set_pitch_degrees(-degrees);
  draft.Take(centre, Length(Vec2{length, 2.5}) / 2);
}

void AddStairs(Draft& draft, const Vec3& place) {
  const int yaw = draft.Yaw();
  const int steps = draft.Between(2, 4);
  const double rise = draft.Number(0.1, 0.34);
  const double tread = draft.floor.cell_size * draft.Number(0.8, 1.5);
  const Pose edge = AddLanding(draft, place, rise * steps, yaw);
  for (int i = 1; i < steps; ++i) {
    const double height = rise * (steps - i);
    const Vec3 centre = ToWorld(edge, {tread * (0.5 - i), 0, height / 2});
    draft.AddBox("stair", {tread, 2.5, height}, centre, yaw);
    draft.Take(centre, Length(Vec2{tread, 2.5}) / 2);
  }
}

void AddBridge(Draft& draft, const Vec3& place) {
  const Vec3 size = {draft.Number(3, 6), draft.Number(2, 3), 0.2};
  const double underside = draft.Number(1.6, 2.3);
  draft.AddBox("bridge", size, place + Vec3{0, 0, underside + size.z / 2}, draft.Yaw());
  draft.tops.push_back(place + Vec3{0, 0, underside + size.z});
  if (underside < 2.1) draft.Take(place, Length(size) / 2);
}

// Of any shape, about `width` across, with its middle at half of `height`.
v1::Body& AddThing(Draft& draft, std::string_view kind, const Vec3& place, double width,
                   double height) {
  const int yaw = draft.Yaw();
  v1::Body& body = draft.AddBody(kind, place + Vec3{0, 0, height / 2}, yaw);
  const int shape = draft.Between(0, 5);
  if (shape == 0) {
    body.set_sphere_radius(height / 2);
  } else if (shape <= 2) {
    v1::Body::Round& round = shape == 1 ? *body.mutable_cylinder() : *body.mutable_capsule();
    round.set_radius(shape == 1 ? width / 2 : std::min(width, height) / 2);
    round.set_height(height);
  } else {
    Put({width, draft.Number(0.1, width), height}, body.mutable_box());
  }
  draft.Take(place, 0.71 * std::max(width, height));
  return body;
}

void Tilt(Draft& draft, v1::Body& body) {
  body.set_pitch_degrees(draft.Between(-60, 60));
  if (draft.Chance(0.5)) body.set_roll_degrees(draft.Between(-30, 30));
}

void AddClutter(Draft& draft, const Vec3& place) {
  const Vec2 size = {draft.Number(0.2, 1.2), draft.Number(0.05, 0.5)};
  v1::Body& body = AddThing(draft, "clutter", place, size.x, size.y);
  if (draft.Chance(0.4)) Tilt(draft, body);
}

void AddBlock(Draft& draft, const Vec3& place) {
  const Vec2 size = {draft.Number(0.3, 2), draft.Number(0.6, 2)};
  v1::Body& body = AddThing(draft, "block", place, size.x, size.y);
  if (draft.Chance(0.2)) Tilt(draft, body);
}

// It ends up either way.
void AddDoor(Draft& draft, const Vec3& place) {
  const Vec3 size = {draft.Number(0.1, 1), draft.Number(1, 7), 2.5};
  v1::Body& door = draft.AddBox("door", size, place + Vec3{0, 0, size.z / 2}, draft.Yaw());
  door.set_absent(true);
  int tick = draft.AnyTick() / 2;
  for (int i = 0, changes = draft.Between(1, 5); i < changes; ++i) {
    v1::Event& event = draft.EventAt(tick);
    i % 2 == 0 ? event.set_spawn(door.name()) : event.set_remove(door.name());
    tick += draft.Between(0, draft.calm_tick / 3);
  }
}

void OrderMove(Draft& draft, const v1::Body& body, const Vec3& to) {
  v1::Event::Move& move = *draft.EventAt(draft.AnyTick()).mutable_move();
  move.set_body(body.name());
  Put(to, move.mutable_to());
  if (draft.Chance(0.85)) move.set_duration_ticks(draft.Ticks(draft.Number(0.2, 2)));
}

void AddMover(Draft& draft, const Vec3& place) {
  const Vec2 size = {draft.Number(0.4, 1.6), draft.Number(0.5, 2)};
  v1::Body& body = AddThing(draft, "mover", place, size.x, size.y);
  body.set_motion(v1::Body::KINEMATIC);
  if (draft.Chance(0.5))
    return OrderMove(draft, body, draft.FreePlace(0).value_or(place) + Vec3{0, 0, size.y / 2});
  Put({draft.Number(-2, 2), draft.Number(-2, 2), 0}, body.mutable_velocity());
  if (draft.Chance(0.5)) body.set_yaw_degrees_per_second(draft.Between(-120, 120));
  draft.EventAt(draft.calm_tick).set_remove(body.name());
}

void AddLift(Draft& draft, const Vec3& place) {
  v1::Body& lift = draft.AddBox("lift", {2.5, 2.5, 0.2}, place + Vec3{0, 0, 0.1});
  lift.set_motion(v1::Body::KINEMATIC);
  draft.Take(place, 1.8);
  draft.tops.push_back(place + Vec3{0, 0, 0.2});
  OrderMove(draft, lift, place + Vec3{draft.Number(-1, 1), 0, draft.Number(0.3, 2.5)});
  if (draft.Chance(0.6)) OrderMove(draft, lift, ToVec3(lift.position()));
}

void AddCrate(Draft& draft, const Vec3& place) {
  const Vec2 size = {draft.Number(0.4, 1), draft.Number(0.3, 1)};
  v1::Body& crate =
      AddThing(draft, "crate", place + Vec3{0, 0, draft.Number(0.5, 3)}, size.x, size.y);
  crate.set_motion(v1::Body::DYNAMIC);
  crate.set_absent(true);
  Tilt(draft, crate);
  Put({draft.Number(-2, 2), draft.Number(-2, 2), 0}, crate.mutable_velocity());
  const int tick = draft.AnyTick();
  draft.EventAt(tick).set_spawn(crate.name());
  // A round one could roll for ever.
  if (!crate.has_box()) draft.EventAt(tick + draft.Ticks(2)).set_remove(crate.name());
}

// A wedge, which is a convex hull, and a box that tips over.
void AddModel(Draft& draft, const Vec3& place) {
  constexpr std::string_view kModel = R"(<mujoco>
  <asset><mesh name="wedge" vertex="-1 -1 0  1 -1 0  -1 1 0  1 1 0  1 -1 {2}  1 1 {2}"/></asset>
  <worldbody>
    <body name="wedge" pos="{0} {1} 0" euler="0 0 {3}"><geom type="mesh" mesh="wedge"/></body>
    <body name="post" pos="{0} {1} 2"><freejoint/><geom type="box" size="0.2 0.2 0.4"/></body>
  </worldbody>
</mujoco>
)";
  const double height = draft.Number(0.2, 1.2);
  draft.spec().mutable_world()->set_mjcf_file(
      draft.AddFile("model.xml", std::format(kModel, place.x, place.y, height, draft.Yaw())));
  draft.Take(place, 1.5);
  // On the wedge it may creep for ever.
  draft.EventAt(draft.Ticks(1.5)).set_remove("post");
}

// Whatever is there may go, with whoever stands or hangs on it, and may come back in its old slot.
void Destroy(Draft& draft) {
  const auto& bodies = draft.spec().world().bodies();
  for (int count = bodies.empty() ? 0 : draft.Between(1, 3); count > 0; --count) {
    const v1::Body& body = draft.AnyOf(bodies);
    const int tick = draft.AnyTick();
    draft.EventAt(tick).set_remove(body.name());
    const bool restless = body.has_velocity() || body.yaw_degrees_per_second() != 0;
    if (!restless && draft.Chance(0.6))
      draft.EventAt(tick + draft.OneOf({0, 1, draft.Ticks(1)})).set_spawn(body.name());
  }
}

}  // namespace

void DraftBodies(Draft& draft) {
  struct Kind {
    const char* feature;
    void (*add)(Draft&, const Vec3&);
    int most;
    double clearance = 0;
  };
  for (const auto& [feature, add, most, clearance] :
       {Kind{"ramps", AddRamp, 1, 1}, Kind{"stairs", AddStairs, 1, 1},
        Kind{"bridges", AddBridge, 1, 1}, Kind{"lifts", AddLift, 1, 1},
        Kind{"mjcf", AddModel, 1, 1}, Kind{"clutter", AddClutter, 6}, Kind{"blocks", AddBlock, 3},
        Kind{"movers", AddMover, 2}, Kind{"crates", AddCrate, 2}, Kind{"doors", AddDoor, 3}}) {
    for (int count = draft.Has(feature) ? draft.Between(1, most) : 0; count > 0; --count) {
      if (const std::optional<Vec3> place = draft.FreePlace(clearance)) add(draft, *place);
    }
  }
  if (draft.Has("destruction")) Destroy(draft);
}

}  // namespace foothold::sim
