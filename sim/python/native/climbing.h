#ifndef FOOTHOLD_SIM_PYTHON_NATIVE_CLIMBING_H_
#define FOOTHOLD_SIM_PYTHON_NATIVE_CLIMBING_H_

#include <memory>

#include "foothold/climbing/anchor_graph.h"
#include "foothold/climbing/answer.h"
#include "foothold/geometry/shape_world.h"
#include "sim/python/native/binding.h"

namespace foothold::python {

// Every object in a world shares ownership of the world, so they can be destroyed in any order.
struct ClimbingWorld {
  ClimbingWorld();

  ShapeWorld shapes;
  int32_t next_body_id = 0;
};

struct Body {
  std::shared_ptr<ClimbingWorld> world;
  BodyHandle handle;
};

struct Graph {
  std::shared_ptr<ClimbingWorld> world;
  std::shared_ptr<climbing::AnchorGraph> graph;
};

struct Node {
  std::shared_ptr<ClimbingWorld> world;
  climbing::NodeRef ref;  // Never null.
};

inline void Require(const climbing::Answer& answer) {
  if (!answer.ok()) RaiseRefusal(NameOf(answer.category), answer.code, answer.reason);
}

// Gives a class `release()`, `stale` and `with` support. `owned(self)` returns what to release.
template <typename T, typename Owned>
void MakeReleasable(nb::class_<T>& type, Owned owned) {
  type.def(
          "release", [owned](T& self) { owned(self).Release(); },
          "Frees what this object holds. Using it afterwards raises StaleError.")
      .def_prop_ro("stale", [owned](T& self) { return owned(self).stale(); })
      .def(
          "__enter__", [](T& self) -> T& { return self; }, nb::rv_policy::none)
      .def(
          "__exit__", [owned](T& self, const nb::args&) { owned(self).Release(); },
          nb::sig("def __exit__(self, *exception: object) -> None"));
}

}  // namespace foothold::python

#endif  // FOOTHOLD_SIM_PYTHON_NATIVE_CLIMBING_H_
