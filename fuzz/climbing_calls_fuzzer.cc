// Any sequence of calls on two runtimes that share a graph. A refused call changes nothing, no slot
// leaks, a state that was reached can be saved and read, and no step ends inside a body.
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "fuzz/choices.h"
#include "fuzz/playground.h"

namespace foothold::climbing {
namespace {

class CallSequence : Choices {
 public:
  using Choices::Choices;

  void Run() {
    constexpr int kMostCalls = 48;
    for (int call = 0; call < kMostCalls && !empty(); ++call) {
      const int choice = Take(32);
      Runtime& runtime = runtimes_[choice % 2];
      const uint64_t before = DigestOf(runtime);
      FOOTHOLD_CHECK(Call(runtime, choice / 2) || DigestOf(runtime) == before,
                     "a refused call changes nothing");
      const size_t anchored = (runtimes_[0].anchor() ? 1 : 0) + (runtimes_[1].anchor() ? 1 : 0);
      FOOTHOLD_CHECK(ground_.graphs[0]->reservation_count() <= anchored, "no slot leaks");
    }
    FOOTHOLD_CHECK(DecodeSnapshot(ground_.StateOf(runtimes_[0])).ok(),
                   "every state can be saved and read");
  }

 private:
  // JSON on every call would leave time for few inputs.
  uint64_t DigestOf(const Runtime& runtime) const {
    const Snapshot snapshot = runtime.Save(ground_.world);
    FOOTHOLD_CHECK(Validate(snapshot).ok(), "every state is a valid snapshot");
    Hasher hasher;
    runtime.Hash(hasher);
    return hasher
        .Add(snapshot.locomotion->latest, snapshot.locomotion->next_step,
             snapshot.anchor ? snapshot.anchor->ticket : 0)
        .value();
  }

  bool Step(Runtime& runtime, const AnimationInput& animation) {
    Frame frame;
    if (!runtime.Step({ground_.world, tick_, wanted_}, 0.05, animation, frame).ok()) return false;
    ++tick_;
    const MoverSettings body = runtime.mover_settings();
    const std::optional<Contact> contact =
        ground_.world.DeepestOverlap({frame.feet, body.radius, body.height}, {});
    FOOTHOLD_CHECK(!contact || contact->depth <= 1e-3 || frame.motion.crushed,
                   "no step ends inside a body");
    return true;
  }

  void ChangeWorld() {
    const int change = Take(Playground::kBoxes.size() + 1);
    if (change == Playground::kBoxes.size()) {
      FOOTHOLD_CHECK(ground_.graphs[0]->Reload(Playground::Graph()).ok(), "a valid graph reloads");
      return;
    }
    ground_.world.RemoveBody(ground_.bodies[change]);
    ground_.Build(change);
  }

  // False if it was refused.
  bool Call(Runtime& runtime, int choice) {
    const Context context = {ground_.world, tick_, wanted_};
    const auto node = [&] { return ground_.graphs[0]->NodeAt(Take(4)); };
    switch (choice) {
      case 0:
        return runtime.Press(static_cast<Command>(Take(7)), tick_).ok();
      case 1:
        return runtime.BeginFromInput(context).ok();
      case 2:
        return runtime.Begin(context).ok();
      case 3:
        return runtime.ClimbUp(context).ok();
      case 4:
        return runtime.Drop(context).ok();
      case 5:
        return runtime.Cancel(context, static_cast<CancelReason>(Take(8))).ok();
      case 6:
        return runtime.BeginAtAnchor(context, node(), &runtime - runtimes_.data() + 1).ok();
      case 7:
        return runtime.Transition(context, node()).ok();
      case 8:
        return runtime.Migrate(context, node()).ok();
      case 9:
        return (saved_ = runtime.Save(ground_.world)).has_value();
      case 10:
        return saved_ && runtime
                             .Restore(*saved_, {ground_.world, ground_.graphs,
                                                static_cast<Relink>(Take(3)), tick_})
                             .ok();
      case 11:
        return Step(runtime, {RootMotion{{TakeSigned(0.3), TakeSigned(0.3), TakeSigned(0.3)}},
                              {},
                              static_cast<RootMotionPolicy>(Take(3))});
      case 12:
        wanted_ = {TakeSigned(6), TakeSigned(6)};
        return true;
      case 13:
        ChangeWorld();
        return true;
      case 14:
        runtime.DrainEvents();
        return true;
      default:
        for (int steps = Take(24); steps > 0 && Step(runtime, {});) --steps;
        return true;
    }
  }

  Playground ground_;
  std::array<Runtime, 2> runtimes_ = {Runtime(Playground::Actions()),
                                      Runtime(Playground::Actions())};
  std::optional<Snapshot> saved_;
  Tick tick_ = 0;
  Vec2 wanted_;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  CallSequence({data, size}).Run();
  return 0;
}

}  // namespace foothold::climbing
