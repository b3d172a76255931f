// Terrain, and the bodies that stand, move, fall and vanish on it.
#include <cmath>
#include <format>
#include <utility>

#include "foothold/core/math.h"
#include "sim/engine/translation.h"
#include "sim/soak/generator/scenario_builder.h"

namespace foothold::sim {
namespace {

// Returns the pose of the foot of its -X side.
Pose AddLanding(ScenarioBuilder& builder, const Vec3& place, double height, int yaw) {
  constexpr double kSide = 2.5;
  const Pose pose = {place, Quat::FromYaw(Radians(yaw))};
  builder.AddBox("landing", {kSide, kSide, height}, place + Vec3{0, 0, height / 2}, yaw);
  builder.Take(place, 0.71 * kSide);
  builder.tops.push_back(place + Vec3{0, 0, height});
  return {ToWorld(pose, {-kSide / 2, 0, 0}), pose.rotation};
}

void AddRamp(ScenarioBuilder& builder, const Vec3& place) {
  constexpr double kThickness = 0.2;
  const int yaw = builder.Yaw();
  const int degrees = builder.Between(12, 50);
  const double height = builder.Number(0.4, 1.2);
  const Pose edge = AddLanding(builder, place, height, yaw);
  const double length = height / Sin(Radians(degrees));
  const Vec3 down = {-Cos(Radians(degrees)), 0, -Sin(Radians(degrees))};
  const Vec3 inward = {-down.z, 0, down.x};
  const Vec3 centre =
      ToWorld(edge, Vec3{0, 0, height} + down * (length / 2) + inward * (kThickness / 2));
  builder.AddBox("ramp", {length, 2.5, kThickness}, centre, yaw).set_pitch_degrees(-degrees);
  builder.Take(centre, Length(Vec2{length, 2.5}) / 2);
}

void AddStairs(ScenarioBuilder& builder, const Vec3& place) {
  const int yaw = builder.Yaw();
  const int steps = builder.Between(2, 4);
  const double rise = builder.Number(0.1, 0.34);
  const double tread = builder.floor.cell_size * builder.Number(0.8, 1.5);
  const Pose edge = AddLanding(builder, place, rise * steps, yaw);
  for (int i = 1; i < steps; ++i) {
    const double height = rise * (steps - i);
    const Vec3 centre = ToWorld(edge, {tread * (0.5 - i), 0, height / 2});
    builder.AddBox("stair", {tread, 2.5, height}, centre, yaw);
    builder.Take(centre, Length(Vec2{tread, 2.5}) / 2);
  }
}

void AddBridge(ScenarioBuilder& builder, const Vec3& place) {
  const Vec3 size = {builder.Number(3, 6), builder.Number(2, 3), 0.2};
  const double underside = builder.Number(1.6, 2.3);
  builder.AddBox("bridge", size, place + Vec3{0, 0, underside + size.z / 2}, builder.Yaw());
  builder.tops.push_back(place + Vec3{0, 0, underside + size.z});
  if (underside < 2.1) builder.Take(place, Length(size) / 2);
}

// Of any shape, about `width` across, with its middle at half of `height`.
v1::Body& AddThing(ScenarioBuilder& builder, std::string_view kind, const Vec3& place, double width,
                   double height) {
  const int yaw = builder.Yaw();
  v1::Body& body = builder.AddBody(kind, place + Vec3{0, 0, height / 2}, yaw);
  const int shape = builder.Between(0, 5);
  if (shape == 0) {
    body.set_sphere_radius(height / 2);
  } else if (shape <= 2) {
    v1::Body::Round& round = shape == 1 ? *body.mutable_cylinder() : *body.mutable_capsule();
    round.set_radius(shape == 1 ? width / 2 : std::min(width, height) / 2);
    round.set_height(height);
  } else {
    Put({width, builder.Number(0.1, width), height}, body.mutable_box());
  }
  builder.Take(place, 0.71 * std::max(width, height));
  return body;
}

void Tilt(ScenarioBuilder& builder, v1::Body& body) {
  body.set_pitch_degrees(builder.Between(-60, 60));
  if (builder.Chance(0.5)) body.set_roll_degrees(builder.Between(-30, 30));
}

void AddClutter(ScenarioBuilder& builder, const Vec3& place) {
  const Vec2 size = {builder.Number(0.2, 1.2), builder.Number(0.05, 0.5)};
  v1::Body& body = AddThing(builder, "clutter", place, size.x, size.y);
  if (builder.Chance(0.4)) Tilt(builder, body);
}

void AddBlock(ScenarioBuilder& builder, const Vec3& place) {
  const Vec2 size = {builder.Number(0.3, 2), builder.Number(0.6, 2)};
  v1::Body& body = AddThing(builder, "block", place, size.x, size.y);
  if (builder.Chance(0.2)) Tilt(builder, body);
}

// It ends up either way.
void AddDoor(ScenarioBuilder& builder, const Vec3& place) {
  const Vec3 size = {builder.Number(0.1, 1), builder.Number(1, 7), 2.5};
  v1::Body& door = builder.AddBox("door", size, place + Vec3{0, 0, size.z / 2}, builder.Yaw());
  door.set_absent(true);
  int tick = builder.AnyTick() / 2;
  for (int i = 0, changes = builder.Between(1, 5); i < changes; ++i) {
    v1::Event& event = builder.EventAt(tick);
    i % 2 == 0 ? event.set_spawn(door.name()) : event.set_remove(door.name());
    tick += builder.Between(0, builder.calm_tick / 3);
  }
}

void OrderMove(ScenarioBuilder& builder, const v1::Body& body, const Vec3& to) {
  v1::Event::Move& move = *builder.EventAt(builder.AnyTick()).mutable_move();
  move.set_body(body.name());
  Put(to, move.mutable_to());
  if (builder.Chance(0.85)) move.set_duration_ticks(builder.Ticks(builder.Number(0.2, 2)));
}

void AddMover(ScenarioBuilder& builder, const Vec3& place) {
  const Vec2 size = {builder.Number(0.4, 1.6), builder.Number(0.5, 2)};
  v1::Body& body = AddThing(builder, "mover", place, size.x, size.y);
  body.set_motion(v1::Body::KINEMATIC);
  if (builder.Chance(0.5))
    return OrderMove(builder, body, builder.FreePlace(0).value_or(place) + Vec3{0, 0, size.y / 2});
  Put({builder.Number(-2, 2), builder.Number(-2, 2), 0}, body.mutable_velocity());
  if (builder.Chance(0.5)) body.set_yaw_degrees_per_second(builder.Between(-120, 120));
  builder.EventAt(builder.calm_tick).set_remove(body.name());
}

void AddLift(ScenarioBuilder& builder, const Vec3& place) {
  v1::Body& lift = builder.AddBox("lift", {2.5, 2.5, 0.2}, place + Vec3{0, 0, 0.1});
  lift.set_motion(v1::Body::KINEMATIC);
  builder.Take(place, 1.8);
  builder.tops.push_back(place + Vec3{0, 0, 0.2});
  OrderMove(builder, lift, place + Vec3{builder.Number(-1, 1), 0, builder.Number(0.3, 2.5)});
  if (builder.Chance(0.6)) OrderMove(builder, lift, ToVec3(lift.position()));
}

// A lift beside a landing, which goes up and down until the calm.
void AddShuttle(ScenarioBuilder& builder, const Vec3& place) {
  constexpr Vec3 kDeck = {1.6, 1.6, 0.1};
  const int yaw = builder.Yaw();
  const double height = builder.Number(0.8, 3);
  const Pose side = AddLanding(builder, place, height, yaw);
  const Vec3 bottom = ToWorld(side, {-kDeck.x / 2 - builder.Number(0, 0.05), 0, kDeck.z / 2});
  v1::Body& lift = builder.AddBox("shuttle", kDeck, bottom, yaw);
  lift.set_motion(v1::Body::KINEMATIC);
  builder.Take(bottom, Length(kDeck) / 2);
  const int moving = builder.Ticks(builder.Number(0.2, 1));
  const int resting = builder.Ticks(builder.Number(0.3, 1.5));
  for (int trip = 0; resting + trip * (moving + resting) < builder.calm_tick; ++trip) {
    v1::Event::Move& move = *builder.EventAt(resting + trip * (moving + resting)).mutable_move();
    move.set_body(lift.name());
    Put(bottom + Vec3{0, 0, trip % 2 == 0 ? height - kDeck.z : 0}, move.mutable_to());
    move.set_duration_ticks(moving);
  }
}

// It is thinner than its way in one tick.
void AddBlade(ScenarioBuilder& builder, const Vec3& place) {
  const Vec3 size = {builder.Number(0.02, 0.2), builder.Number(1, 6), 2};
  const int yaw = builder.Yaw();
  v1::Body& blade = builder.AddBox("blade", size, place + Vec3{0, 0, size.z / 2}, yaw);
  blade.set_motion(v1::Body::KINEMATIC);
  blade.set_absent(true);
  Put(Rotate(Quat::FromYaw(Radians(yaw)), {builder.Number(15, 50), 0, 0}),
      blade.mutable_velocity());
  const int tick = builder.AnyTick();
  builder.EventAt(tick).set_spawn(blade.name());
  builder.EventAt(tick + builder.Ticks(0.5)).set_remove(blade.name());
}

void AddCrate(ScenarioBuilder& builder, const Vec3& place) {
  const Vec2 size = {builder.Number(0.4, 1), builder.Number(0.3, 1)};
  v1::Body& crate =
      AddThing(builder, "crate", place + Vec3{0, 0, builder.Number(0.5, 3)}, size.x, size.y);
  crate.set_motion(v1::Body::DYNAMIC);
  crate.set_absent(true);
  Tilt(builder, crate);
  Put({builder.Number(-2, 2), builder.Number(-2, 2), 0}, crate.mutable_velocity());
  const int tick = builder.AnyTick();
  builder.EventAt(tick).set_spawn(crate.name());
  // A round one could roll for ever.
  if (!crate.has_box()) builder.EventAt(tick + builder.Ticks(2)).set_remove(crate.name());
}

// A wedge, which is a convex hull, and a box that tips over.
void AddModel(ScenarioBuilder& builder, const Vec3& place) {
  constexpr std::string_view kModel = R"(<mujoco>
  <asset><mesh name="wedge" vertex="-1 -1 0  1 -1 0  -1 1 0  1 1 0  1 -1 {2}  1 1 {2}"/></asset>
  <worldbody>
    <body name="wedge" pos="{0} {1} 0" euler="0 0 {3}"><geom type="mesh" mesh="wedge"/></body>
    <body name="post" pos="{0} {1} 2"><freejoint/><geom type="box" size="0.2 0.2 0.4"/></body>
  </worldbody>
</mujoco>
)";
  const double height = builder.Number(0.2, 1.2);
  builder.spec().mutable_world()->set_mjcf_file(
      builder.AddFile("model.xml", std::format(kModel, place.x, place.y, height, builder.Yaw())));
  builder.Take(place, 1.5);
  // On the wedge it may creep for ever.
  builder.EventAt(builder.Ticks(1.5)).set_remove("post");
}

// Whatever is there may go, with whoever stands or hangs on it, and may come back in its old slot.
void Destroy(ScenarioBuilder& builder) {
  const auto& bodies = builder.spec().world().bodies();
  for (int count = bodies.empty() ? 0 : builder.Between(1, 3); count > 0; --count) {
    const v1::Body& body = builder.AnyOf(bodies);
    const int tick = builder.AnyTick();
    builder.EventAt(tick).set_remove(body.name());
    const bool restless = body.has_velocity() || body.yaw_degrees_per_second() != 0;
    if (!restless && builder.Chance(0.6))
      builder.EventAt(tick + builder.OneOf({0, 1, builder.Ticks(1)})).set_spawn(body.name());
  }
}

}  // namespace

void GenerateBodies(ScenarioBuilder& builder) {
  struct Kind {
    const char* feature;
    void (*add)(ScenarioBuilder&, const Vec3&);
    int most;
    double clearance = 0;
  };
  for (const auto& [feature, add, most, clearance] :
       {Kind{"ramps", AddRamp, 1, 1}, Kind{"stairs", AddStairs, 1, 1},
        Kind{"bridges", AddBridge, 1, 1}, Kind{"lifts", AddLift, 1, 1},
        Kind{"mjcf", AddModel, 1, 1}, Kind{"clutter", AddClutter, 6}, Kind{"blocks", AddBlock, 3},
        Kind{"movers", AddMover, 2}, Kind{"crates", AddCrate, 2}, Kind{"doors", AddDoor, 3},
        Kind{"shuttles", AddShuttle, 1, 1}, Kind{"fast_bodies", AddBlade, 2}}) {
    for (int count = builder.Has(feature) ? builder.Between(1, most) : 0; count > 0; --count) {
      if (const std::optional<Vec3> place = builder.FreePlace(clearance)) add(builder, *place);
    }
  }
  if (builder.Has("destruction")) Destroy(builder);
}

}  // namespace foothold::sim
