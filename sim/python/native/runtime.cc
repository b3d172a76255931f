#include "foothold/climbing/runtime.h"

#include "foothold/climbing/built_in.h"
#include "foothold/climbing/codec/documents.h"
#include "foothold/climbing/codec/state_documents.h"
#include "foothold/core/math.h"
#include "runtime/core/spelling.h"
#include "sim/python/native/climbing.h"

namespace foothold::python {
namespace {

using climbing::Runtime;

climbing::SharedProfile ProfileOf(std::optional<std::string_view> json) {
  return Require(climbing::SharedProfile::Make(json ? Require(climbing::DecodeProfile(*json))
                                                    : climbing::BuiltInProfile()));
}

// A runtime with its world, its clock and the way that it wants to go.
struct Climber {
  Climber(std::shared_ptr<ClimbingWorld> its_world, const Point& feet, double heading_degrees,
          std::optional<std::string_view> profile)
      : world(std::move(its_world)), runtime(ProfileOf(profile)) {
    Require(runtime.Place(world->shapes, ToVec3(feet, "feet"),
                          ToRadians(heading_degrees, "heading_degrees")));
  }

  Runtime& live() {
    if (runtime.stale()) RaiseStale("the runtime was released");
    return runtime;
  }
  climbing::Context context() const { return {world->shapes, tick, wanted_velocity}; }

  std::shared_ptr<ClimbingWorld> world;
  Runtime runtime;
  Tick tick = 0;  // The next to be stepped.
  Vec2 wanted_velocity;
};

void Press(Climber& self, const std::string& button) {
  static const std::vector<std::string> kButtons = {"jump", "climb", "drop", "sprint", "crouch"};
  const auto found = std::ranges::find(kButtons, button);
  if (found == kButtons.end())
    throw nb::value_error(
        ("unknown button '" + button + "' " + Alternatives(button, kButtons)).c_str());
  static_assert(climbing::Command{1} == climbing::Command::kJump &&
                climbing::Command{5} == climbing::Command::kCrouch);
  Require(
      self.live().Press(static_cast<climbing::Command>(1 + found - kButtons.begin()), self.tick));
}

std::vector<std::string_view> StepClimber(Climber& self, int64_t ticks, double seconds) {
  Runtime& runtime = self.live();
  std::vector<std::string_view> events;
  climbing::Frame frame;
  for (; ticks > 0; --ticks, ++self.tick) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    // A press that nothing answers stays in its buffer.
    static_cast<void>(runtime.BeginFromInput(self.context()));
    Require(runtime.Step(self.context(), seconds, {}, frame));
    for (const climbing::Event& event : runtime.DrainEvents())
      events.push_back(NameOf(event.kind()));
  }
  return events;
}

std::optional<std::string> ProbeAction(Climber& self, std::string_view action) {
  climbing::Move move;
  const climbing::Answer answer = self.live().Probe(self.context(), move, action);
  if (answer.category == climbing::Category::kNotFound && action.empty()) return std::nullopt;
  Require(answer);
  return move.action->id;
}

void RestoreClimber(Climber& self, std::string_view json, const std::vector<Graph>& graphs,
                    bool rebuilt_world) {
  std::vector<std::shared_ptr<climbing::AnchorGraph>> bound;
  bound.reserve(graphs.size());
  for (const Graph& graph : graphs) bound.push_back(graph.graph);
  const auto relink =
      rebuilt_world ? climbing::Relink::kRebuiltWorld : climbing::Relink::kSameWorld;
  Require(self.live().Restore(Require(climbing::DecodeSnapshot(json)),
                              {self.world->shapes, bound, relink, self.tick}));
}

void BindState(nb::class_<Climber>& type) {
  type.def_prop_ro("tick", [](const Climber& self) { return self.tick; })
      .def_prop_ro("feet", [](Climber& self) { return ToPoint(self.live().body().feet); })
      .def_prop_ro("grounded", [](Climber& self) { return self.live().body().grounded; })
      .def_prop_ro("phase", [](Climber& self) { return NameOf(self.live().phase()); })
      .def_prop_ro("terminal_code",
                   [](Climber& self) { return NameOf(self.live().terminal_code()); })
      .def_prop_ro("generation", [](Climber& self) { return self.live().generation(); })
      .def_prop_ro(
          "anchor",
          [](Climber& self) {
            const climbing::NodeRef& node = self.live().anchor();
            return node ? std::optional(Node{self.world, node}) : std::nullopt;
          },
          "The node that the character holds, or is moving to.")
      .def(
          "inspect", [](Climber& self) { return Encode(self.live().Inspect()); },
          "Returns the runtime's state as JSON.")
      .def(
          "capture", [](Climber& self, bool on) { self.live().SetCapture(on); }, "on"_a = true,
          "Sets whether inspect() shows the last probe's queries and candidates.")
      .def(
          "save", [](Climber& self) { return Encode(self.live().Save(self.world->shapes)); },
          "Returns a snapshot as JSON.")
      .def("restore", RestoreClimber, "json"_a, "graphs"_a.sig("()") = std::vector<Graph>(),
           "rebuilt_world"_a = false,
           "Restores a snapshot, or changes nothing. In a rebuilt world, bodies are matched by the "
           "order in which they were added.")
      .def(
          "reload",
          [](Climber& self, std::string_view json) {
            Require(self.live().Reload(ProfileOf(json)));
          },
          "json"_a, "Replaces the profile. A running action keeps its old definition.")
      .def(
          "upsert",
          [](Climber& self, std::string_view json) {
            Require(self.live().Upsert(Require(climbing::DecodeAction(json))));
          },
          "json"_a, "Adds an action, or replaces the one with its id.");
}

void BindOrders(nb::class_<Climber>& type) {
  using Action = std::string_view;
  type.def(
          "walk",
          [](Climber& self, double x, double y) {
            self.live();
            self.wanted_velocity = ToVec3({x, y, 0}, "the velocity").xy();
          },
          "x"_a, "y"_a, "Sets the character's desired velocity from now on.")
      .def("press", Press, "button"_a, "Presses jump, climb, drop, sprint or crouch.")
      .def("step", StepClimber, "ticks"_a = 1, "seconds"_a = 1.0 / 60,
           "Returns the kinds of the events, in order.")
      .def("probe", ProbeAction, "action"_a = "", "The action that begin() would choose, or None.")
      .def(
          "begin",
          [](Climber& self, Action action) { Require(self.live().Begin(self.context(), action)); },
          "action"_a = "")
      .def(
          "begin_at",
          [](Climber& self, const Node& node, uint64_t agent, Action action) {
            Require(self.live().BeginAtAnchor(self.context(), node.ref, agent, action));
          },
          "node"_a, "agent"_a = 1, "action"_a = "")
      .def(
          "transition",
          [](Climber& self, const Node& node, Action action) {
            Require(self.live().Transition(self.context(), node.ref, action));
          },
          "node"_a, "action"_a = "")
      .def(
          "migrate",
          [](Climber& self, const Node& node) {
            Require(self.live().Migrate(self.context(), node.ref));
          },
          "node"_a, "Moves to a node of the reloaded graph. Call it before the next step.")
      .def("climb_up", [](Climber& self) { Require(self.live().ClimbUp(self.context())); })
      .def("drop", [](Climber& self) { Require(self.live().Drop(self.context())); })
      .def("cancel", [](Climber& self) {
        Require(self.live().Cancel(self.context(), climbing::CancelReason::kPlayerRequest));
      });
}

}  // namespace

void BindRuntime(nb::module_& module) {
  nb::class_<Climber> type(module, "Runtime",
                           "One character that walks and climbs. Deleting it releases it.");
  type.def(nb::init<std::shared_ptr<ClimbingWorld>, const Point&, double,
                    std::optional<std::string_view>>(),
           "world"_a, "feet"_a = Point(), "heading_degrees"_a = 0.0, "profile"_a = nb::none());
  BindState(type);
  BindOrders(type);
  MakeReleasable(type, [](Climber& self) -> Runtime& { return self.runtime; });
}

}  // namespace foothold::python
