// A world of boxes for climbing runtimes, which the script moves itself.
#include "foothold/core/math.h"
#include "sim/python/native/climbing.h"

namespace foothold::python {
namespace {

// Each its own, so that one refuses the handles of another. Guarded by the GIL.
uint32_t NextWorldId() {
  static uint32_t last = 0;
  return ++last;
}

BodyHandle AddTo(ClimbingWorld& world, const Shape& shape, const Pose& pose) {
  const BodyHandle body = world.shapes.AddBody(shape, pose);
  world.shapes.SetTraits(body, {.body_id = world.next_body_id++, .shape_id = 0});
  world.shapes.ClearChanges();
  return body;
}

Pose PoseOf(const Point& position, double yaw_degrees) {
  return {ToVec3(position, "position"), Quat::FromYaw(ToRadians(yaw_degrees, "yaw_degrees"))};
}

Body AddBox(const std::shared_ptr<ClimbingWorld>& world, const Point& size, const Point& position,
            double yaw_degrees) {
  const Vec3 half = ToVec3(size, "size") / 2;
  if (half.x <= 0 || half.y <= 0 || half.z <= 0) throw nb::value_error("size must be positive");
  return {world, AddTo(*world, BoxShape{half}, PoseOf(position, yaw_degrees))};
}

BodyState StateOf(const Body& body) {
  const std::optional<BodyState> state = body.world->shapes.StateOf(body.handle);
  if (!state) RaiseStale("the body was removed");
  return *state;
}

void MoveBody(const Body& body, const Point& position, double yaw_degrees, const Point& velocity) {
  StateOf(body);
  const Pose pose = PoseOf(position, yaw_degrees);
  body.world->shapes.SetVelocity(body.handle, ToVec3(velocity, "velocity"), {});
  body.world->shapes.SetPose(body.handle, pose);
  body.world->shapes.ClearChanges();
}

void RemoveBody(const Body& body) {
  body.world->shapes.RemoveBody(body.handle);
  body.world->shapes.ClearChanges();
}

}  // namespace

ClimbingWorld::ClimbingWorld() : shapes(NextWorldId()) { AddTo(*this, GroundShape{}, {}); }

void BindWorld(nb::module_& module) {
  nb::class_<Body>(module, "Body", "A box in a world. It stays there until it is removed.")
      .def_prop_ro("position",
                   [](const Body& self) { return ToPoint(StateOf(self).pose.position); })
      .def_prop_ro("stale",
                   [](const Body& self) { return !self.world->shapes.StateOf(self.handle); })
      .def("move", MoveBody, "position"_a, "yaw_degrees"_a = 0.0, "velocity"_a = Point(),
           "Teleports the body. A climber that lets go of it inherits `velocity`.")
      .def("remove", RemoveBody);
  nb::class_<ClimbingWorld>(module, "World",
                            "Level ground at z = 0, and boxes. In metres, with +Z up.")
      .def(nb::init<>())
      .def("add_box", AddBox, "size"_a, "position"_a, "yaw_degrees"_a = 0.0,
           "`size` is the box's full extent, and `position` is its centre.");
}

}  // namespace foothold::python
