// What a strategy may decide, and the obstacles that it decides about.
#include "sim/python/native/decisions.h"

#include "foothold/nav/strategy.h"

namespace foothold::python {
namespace {

using ObstacleFields = std::tuple<uint64_t, std::string, double, std::pair<Point, Point>, Point>;

ObstacleFields FieldsOf(const ObstacleCopy& self) {
  return {self.id, self.kind, self.age_seconds, self.extent, self.velocity};
}

void BindObstacle(nb::module_& module) {
  using Self = ObstacleCopy;
  nb::class_<Self>(
      module, "Obstacle",
      "A body that has appeared or moved, as the agents believed it to be on one tick.")
      .def_ro("id", &Self::id, "From 1, in the order in which obstacles became known.")
      .def_ro("kind", &Self::kind, "Empty if it has none.")
      .def_ro("age_seconds", &Self::age_seconds, "The time since it was first noticed.")
      .def_ro("extent", &Self::extent, "The lowest and the highest corner of its bounding box.")
      .def_ro("velocity", &Self::velocity, "In metres a second.")
      .def(
          "__eq__", [](const Self& self, const Self& other) { return self == other; },
          nb::is_operator(), nb::sig("def __eq__(self, other: object, /) -> bool"))
      .def("__hash__", [](const Self& self) { return self.id; })
      .def("__getstate__", FieldsOf)
      .def("__setstate__",
           [](Self& self, const ObstacleFields& fields) {
             new (&self) Self(std::make_from_tuple<Self>(fields));
           })
      .def("__repr__", [](const Self& self) {
        return nb::str("Obstacle(id={}, kind={!r}, age_seconds={}, extent={}, velocity={})")
            .format(self.id, self.kind, self.age_seconds, self.extent, self.velocity);
      });
}

}  // namespace

ObstacleCopy ObstacleCopy::Of(const nav::Obstacle& obstacle, Tick now, double tick_seconds) {
  return {.id = obstacle.id,
          .kind = obstacle.kind,
          .age_seconds = static_cast<double>(obstacle.age(now)) * tick_seconds,
          .extent = {ToPoint(obstacle.extent.min), ToPoint(obstacle.extent.max)},
          .velocity = ToPoint(obstacle.velocity)};
}

void BindDecisions(nb::module_& module) {
  using enum nav::Decision;
  nb::enum_<nav::Decision>(module, "Decision", nb::is_arithmetic(),
                           "What a strategy wants done about one agent's path.")
      .value("FLAG", kFlag, "Give the scenario's response.")
      .value("RECHECK", kRecheck, "Sweep the path, and search only if it is invalid.")
      .value("REPAIR", kRepair, "The same, but search only for a way round the hazard.")
      .value("REPLAN", kReplan, "Search for a new path.")
      .value("WAIT", kWait, "Keep the path, go up to the hazard, and wait for it to go.")
      .value("DEFER", kDefer, "Go on, even from a wait. This is no flag.");
  BindObstacle(module);
}

}  // namespace foothold::python
