// Several runtimes on one graph, against a model of who holds what.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <rapidcheck/state.h>

#include <algorithm>
#include <array>
#include <optional>

#include "tests/runtime/climbing/anchors/test_graphs.h"
#include "tests/runtime/climbing/stage.h"

namespace foothold::climbing {
namespace {

constexpr int kRuntimes = 3;
constexpr std::array kSlots = {1, 2};  // Of the nodes of TwoLedges().

struct Hold {
  int node = 0;
  int slot = 0;
  int generation = 0;
  int ticket = 0;
};

struct Model {
  bool IsGood(const std::optional<Hold>& hold) const {
    return hold && hold->generation == generation &&
           std::ranges::count(redeemed, hold->ticket) == 0;
  }
  std::optional<int> Holder(int node, int slot) const {
    for (int i = 0; i < kRuntimes; ++i) {
      if (IsGood(holds[i]) && holds[i]->node == node && holds[i]->slot == slot) return i;
    }
    return std::nullopt;
  }
  std::optional<int> FreeSlot(int node) const {
    for (int slot = 0; slot < kSlots[node]; ++slot) {
      if (!Holder(node, slot)) return slot;
    }
    return std::nullopt;
  }

  std::array<std::optional<Hold>, kRuntimes> holds;  // As each runtime believes.
  std::vector<Hold> snapshots;
  std::vector<int> redeemed;
  int generation = 0;
  int tickets = 0;
};

struct Wall {
  Wall() {
    world.AddBody(GroundShape{});
    Raise();
    for (std::optional<Runtime>& runtime : runtimes) runtime.emplace(profile);
  }
  void Raise() {
    const PosedShape box = BoxFilling({{-2, 0, 0}, {3, 1, 2}});
    graphs = {*AnchorGraph::Bind(TwoLedges(), world, world.AddBody({&box, 1}))};
  }
  void Step(Runtime& runtime) {
    Frame frame;
    RC_ASSERT(runtime.Step({world, tick++}, 1, {}, frame).ok());
    runtime.DrainEvents();
  }

  SharedProfile profile = Shared(BuiltInProfile());
  ShapeWorld world;
  std::vector<std::shared_ptr<AnchorGraph>> graphs;
  std::array<std::optional<Runtime>, kRuntimes> runtimes;
  std::vector<Snapshot> snapshots;
  std::vector<NodeRef> old_references;
  Tick tick = 0;
};

// Each command says what the model becomes, and whether the call must succeed.
struct Order : rc::state::Command<Model, Wall> {
  virtual bool Predict(Model& model) const = 0;
  virtual bool Call(Wall& wall) const = 0;

  void apply(Model& model) const override { Predict(model); }
  void run(const Model& before, Wall& wall) const override {
    Model model = before;
    const bool expected = Predict(model);
    RC_ASSERT(Call(wall) == expected);
    AnchorGraph& graph = *wall.graphs[0];
    size_t held = 0;
    for (int i = 0; i < kRuntimes; ++i) {
      const std::optional<ClaimRecord> record = wall.runtimes[i]->Save(wall.world).anchor;
      RC_ASSERT(record.has_value() == model.holds[i].has_value());
      if (!model.IsGood(model.holds[i])) continue;
      ++held;
      RC_ASSERT(record->node_id == graph.NodeAt(model.holds[i]->node).node().id &&
                record->slot == model.holds[i]->slot);
    }
    RC_ASSERT(graph.reservation_count() == held);
    Runtime newcomer(wall.profile);
    for (const NodeRef& old : wall.old_references)
      RC_ASSERT(newcomer.BeginAtAnchor({wall.world}, old, 9).category == Category::kStaleHandle);
  }

  int who = *rc::gen::resize(100, rc::gen::inRange(0, kRuntimes));
  int which = *rc::gen::resize(100, rc::gen::inRange(0, 60));
};

struct TakeHold : Order {
  bool Predict(Model& model) const override {
    std::optional<Hold>& hold = model.holds[who];
    const int node = which % 2;
    if (!model.FreeSlot(node) || (hold && (!model.IsGood(hold) || hold->node == node)))
      return false;
    hold = Hold{node, *model.FreeSlot(node), model.generation, ++model.tickets};
    return true;
  }
  bool Call(Wall& wall) const override {
    Runtime& runtime = *wall.runtimes[who];
    const NodeRef node = wall.graphs[0]->NodeAt(which % 2);
    if (!runtime.anchor()) RC_ASSERT(runtime.Place(wall.world, {0.5, -1, 0}).ok());
    const Context context = {wall.world, wall.tick};
    if (!(runtime.anchor() ? runtime.Transition(context, node)
                           : runtime.BeginAtAnchor(context, node, who + 1, "node_grab"))
             .ok())
      return false;
    wall.Step(runtime);
    return runtime.phase() == Phase::kHanging;
  }
};

// By a cancel, or by the end of the runtime. A stale credential must free nothing.
struct LetGo : Order {
  bool Predict(Model& model) const override {
    return std::exchange(model.holds[who], std::nullopt).has_value() || which % 2 == 0;
  }
  bool Call(Wall& wall) const override {
    if (which % 2 == 1)
      return wall.runtimes[who]->Cancel({wall.world, wall.tick}, CancelReason::kPlayerRequest).ok();
    wall.runtimes[who].emplace(wall.profile);
    return true;
  }
};

struct HangOn : Order {
  bool Predict(Model& model) const override {
    if (!model.IsGood(model.holds[who])) model.holds[who].reset();
    return model.holds[who].has_value();
  }
  bool Call(Wall& wall) const override {
    wall.Step(*wall.runtimes[who]);
    return wall.runtimes[who]->phase() == Phase::kHanging;
  }
};

// By a reload, or by destroying the body and building it again in the same slot.
struct Renew : Order {
  bool Predict(Model& model) const override { return ++model.generation > 0; }
  bool Call(Wall& wall) const override {
    wall.old_references.push_back(wall.graphs[0]->NodeAt(0));
    if (which % 2 == 0) return wall.graphs[0]->Reload(TwoLedges()).ok();
    wall.world.RemoveBody(wall.graphs[0]->body());
    wall.Raise();
    return true;
  }
};

struct SaveHold : Order {
  bool Predict(Model& model) const override {
    if (model.holds[who]) model.snapshots.push_back(*model.holds[who]);
    return model.holds[who].has_value();
  }
  bool Call(Wall& wall) const override {
    if (wall.runtimes[who]->anchor())
      wall.snapshots.push_back(wall.runtimes[who]->Save(wall.world));
    return static_cast<bool>(wall.runtimes[who]->anchor());
  }
};

struct RestoreHold : Order {
  size_t Pick(size_t count) const { return count - 1 - (which % 3 == 0 ? which % count : 0); }
  bool Predict(Model& model) const override {
    if (model.snapshots.empty()) return false;
    Hold saved = model.snapshots[Pick(model.snapshots.size())];
    const std::optional<int> holder = model.Holder(saved.node, saved.slot);
    if (!model.IsGood(saved) ||
        (holder && *holder != who && model.holds[*holder]->ticket != saved.ticket))
      return false;
    model.redeemed.push_back(std::exchange(saved.ticket, ++model.tickets));
    model.holds[who] = saved;
    return true;
  }
  bool Call(Wall& wall) const override {
    return !wall.snapshots.empty() &&
           wall.runtimes[who]
               ->Restore(wall.snapshots[Pick(wall.snapshots.size())], {wall.world, wall.graphs})
               .ok();
  }
};

RC_GTEST_PROP(SharedGraph, RuntimesFollowTheModelOfItsSlots, ()) {
  Wall wall;
  rc::state::check(
      Model{}, wall,
      rc::state::gen::execOneOfWithArgs<TakeHold, TakeHold, TakeHold, LetGo, HangOn, Renew,
                                        SaveHold, SaveHold, RestoreHold, RestoreHold>());
}

}  // namespace
}  // namespace foothold::climbing
