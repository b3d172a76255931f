// The climbing runtimes: their events, their refusals and the slots that they hold.
#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "foothold/climbing/codec/state_documents.h"
#include "foothold/climbing/refusals.h"
#include "sim/audit/inspector.h"
#include "sim/engine/agents/climbers.h"

namespace foothold::sim {
namespace {

using climbing::EventKind;

// Tracks a runtime's state from its events alone.
struct EventChecker {
  enum class State : uint8_t { kUnknown, kIdle, kMoving, kHolding, kDropping };

  // False if the event cannot follow those before.
  bool Accept(const climbing::Event& event) {
    const bool begins = event.kind() == EventKind::kStarted && state == State::kIdle;
    const bool follows =
        state == State::kUnknown ||
        (event.tick() >= tick && Allows(event.kind()) &&
         (begins ? event.execution_id() > execution : event.execution_id() == execution));
    if (state != State::kUnknown) state = After(event.kind());
    tick = event.tick();
    execution = event.execution_id();
    return follows;
  }

  bool Allows(EventKind kind) const {
    switch (kind) {
      case EventKind::kStarted:
        return state == State::kIdle || state == State::kHolding;
      case EventKind::kDropped:
        return state == State::kHolding;
      case EventKind::kAnchorTransitionStarted:
        return state == State::kHolding || state == State::kMoving;
      case EventKind::kLanded:
      case EventKind::kCompleted:
        return state == State::kMoving || state == State::kDropping;
      case EventKind::kCancelled:
      case EventKind::kFailed:
        return state != State::kIdle;
      default:
        return state == State::kMoving;
    }
  }

  State After(EventKind kind) const {
    if (kind == EventKind::kStarted || kind == EventKind::kAnchorTransitionStarted)
      return State::kMoving;
    if (kind == EventKind::kHanging || kind == EventKind::kAnchorReached) return State::kHolding;
    if (kind == EventKind::kDropped) return State::kDropping;
    return kind >= EventKind::kCompleted ? State::kIdle : state;
  }

  static State StateOf(climbing::Phase phase) {
    if (!IsRunning(phase)) return State::kIdle;
    if (IsUnderWay(phase)) return State::kMoving;
    return IsHolding(phase) ? State::kHolding : State::kDropping;
  }

  State state = State::kIdle;  // Unknown after a restore, until the restored events are taken.
  Tick tick = 0;
  uint64_t execution = 0;
};

class ClimbingInspector final : public Inspector {
 public:
  explicit ClimbingInspector(AuditedRun& run) : Inspector(run), checkers_(roster().size()) {}

  void BeforeTick() override {
    graphs_before_.clear();
    for (const auto& graph : graphs())
      graphs_before_.emplace_back(graph, graph ? graph->generation() : 0);
  }

  void OnRuntimeReplaced(nav::AgentId id) override { checkers_[id] = {}; }

  void OnEvent(nav::AgentId id, const climbing::Event& event) override {
    if (!checkers_[id].Accept(event) || event.tick() > now()) {
      Fail(Invariant::kEventsInOrder, id,
           std::format("raised '{}' for execution {} and tick {} out of turn", NameOf(event.kind()),
                       event.execution_id(), event.tick()));
    }
  }

  void OnCall(nav::AgentId id, const v1::Script::Step* step) override {
    fingerprint_before_ = Fingerprint(id, /*whole=*/step != nullptr);
    const climbing::Runtime* runtime = RuntimeOf(id);
    execution_before_ =
        runtime != nullptr && runtime->execution() != nullptr ? runtime->execution()->id : 0;
    reservations_before_ = Reservations();
  }

  void OnAnswer(nav::AgentId id, const v1::Script::Step* step, std::string_view refusal) override {
    const v1::Script::Step& asked = step != nullptr ? *step : v1::Script::Step::default_instance();
    // The engine offers the clips again after a reload, and that is a call of its own.
    const bool clip_refused = (asked.has_reload() || asked.has_set_profile()) &&
                              refusal.starts_with("climbing.animation.");
    if (refusal.empty() || clip_refused) return OnAccepted(id, asked);
    if (Fingerprint(id, /*whole=*/step != nullptr) != fingerprint_before_) {
      Fail(Invariant::kRefusalChangesNothing, id,
           std::format("was changed by a call that was refused as {}", refusal));
    }
    if (const std::string name = std::format("refused.{}", refusal); IsInCatalogue(name))
      Note(name);
    NoteIf(refusal == "climbing.anchor.occupied", "climb.node_full");
    NoteIf(asked.damage() != 0,
           asked.has_reload() ? "climb.reload_refused" : "climb.damage_refused");
  }

  void AfterTick() override {
    Claims claims;
    for (nav::AgentId id = 0; id < roster().size(); ++id) {
      if (RuntimeOf(id) != nullptr) Inspect(id, *RuntimeOf(id), claims);
    }
    CheckSlots(claims);
    CheckFailedReloads();
  }

 private:
  // A graph, a node's index and a slot.
  using Slot = std::tuple<size_t, size_t, int32_t>;
  using Claims = std::map<Slot, std::vector<std::pair<nav::AgentId, climbing::Occupant>>>;

  std::span<const std::shared_ptr<climbing::AnchorGraph>> graphs() const {
    return simulation().graph_set().graphs();
  }
  climbing::Snapshot Save(const climbing::Runtime& runtime) const {
    return runtime.Save(simulation().world().collision());
  }

  size_t Reservations() const {
    size_t count = 0;
    for (const auto& graph : graphs()) count += graph ? graph->reservation_count() : 0;
    return count;
  }

  // A buffered press is tried on every tick, and the whole state takes too long for that.
  uint64_t Fingerprint(nav::AgentId id, bool whole) const {
    const Climber& climber = *simulation().climbers().Find(id);
    Hasher hasher;
    climber.Hash(hasher);
    HashState(hasher, simulation().graph_set());
    hasher.Add(Reservations());
    if (!whole) return hasher.value();
    climbing::Snapshot snapshot = Save(climber.runtime());
    snapshot.profile.reset();  // Its generation stands for it.
    return hasher.Add(std::string_view(Encode(snapshot))).value();
  }

  void OnAccepted(nav::AgentId id, const v1::Script::Step& step) {
    const climbing::Runtime* runtime = RuntimeOf(id);
    const climbing::Execution* running = runtime != nullptr ? runtime->execution() : nullptr;
    NoteIf(step.has_migrate(), "climb.migrated");
    NoteIf(step.has_reload() && running != nullptr, "climb.reloaded_mid_action");
    if (!step.has_restore() && !step.has_restore_file()) {
      NoteIf(running != nullptr && execution_before_ != 0 && running->id != execution_before_,
             "climb.branched");
      return;
    }
    checkers_[id].state = EventChecker::State::kUnknown;
    restored_at_ = now();
    NoteIf(step.damage() != 0, "climb.damage_accepted");
    NoteIf(running != nullptr, "climb.restored_mid_action");
    NoteIf(execution_before_ == 0 && runtime->anchor() && Reservations() == reservations_before_,
           "climb.claim_moved");
  }

  void Inspect(nav::AgentId id, const climbing::Runtime& runtime, Claims& claims) {
    const climbing::Snapshot snapshot = Save(runtime);
    const climbing::Execution* running = runtime.execution();
    if (running != nullptr) Note(std::format("action.{}", NameOf(running->action->kind)));
    if (runtime.terminal_code() != climbing::TerminalCode::kNone)
      Note(std::format("ended.{}", NameOf(runtime.terminal_code())));
    NoteIf(snapshot.locomotion->compact, "climb.compact");

    EventChecker& checker = checkers_[id];
    if (snapshot.activity.events.empty()) {
      const EventChecker::State state = EventChecker::StateOf(runtime.phase());
      if (checker.state == EventChecker::State::kUnknown)
        checker = {state, 0, running != nullptr ? running->id : 0};
      if (checker.state != state) {
        Fail(Invariant::kEventsInOrder, id,
             std::format("is {}, and no event has said so", NameOf(runtime.phase())));
      }
    }
    if (!snapshot.anchor) return;
    const auto graph = std::ranges::find(graphs(), runtime.anchor().graph());
    if (graph == graphs().end() || !*graph)
      return Fail(Invariant::kSlotsBalance, id, "holds on to a graph that is gone or reloaded");
    claims[{graph - graphs().begin(), runtime.anchor().index(), snapshot.anchor->slot}]
        .emplace_back(id, snapshot.anchor->occupant);
  }

  void CheckSlots(const Claims& claims) {
    size_t honoured = 0;
    for (const auto& [slot, claimants] : claims) {
      const auto& [graph, node, number] = slot;
      const climbing::Occupant holder =
          graphs()[graph]->HolderOf(graphs()[graph]->NodeAt(node), number);
      const bool held = std::ranges::any_of(
          claimants, [&](const auto& claimant) { return claimant.second == holder; });
      honoured += held ? 1 : 0;
      // A runtime whose claim a restore has moved finds that out on its next step.
      if ((held && claimants.size() == 1) || restored_at_ == now()) continue;
      Fail(Invariant::kSlotsBalance, claimants.back().first,
           held ? "shares its slot with another" : "has a slot that its graph does not give it");
    }
    if (honoured != Reservations()) {
      Fail(Invariant::kSlotsBalance,
           std::format("{} slots are taken, and {} have a holder", Reservations(), honoured));
    }
  }

  void CheckFailedReloads() {
    for (size_t i = 0; i < graphs_before_.size(); ++i) {
      const auto& [graph, generation] = graphs_before_[i];
      if (!graph || graph != graphs()[i]) continue;
      uint64_t expected = generation;
      for (const v1::Event& event : spec().events()) {
        if (event.tick() != now() || event.reload_graph().graph() != graph->name()) continue;
        const bool broken = event.reload_graph().damage() != 0;
        expected += broken ? 0 : 1;
        NoteIf(broken && graph->reservation_count() > 0, "climb.graph_reload_refused");
      }
      if (graph->generation() != expected) {
        Fail(Invariant::kRefusalChangesNothing,
             std::format("graph '{}' has a new generation without a valid reload", graph->name()));
      }
    }
  }

  std::vector<EventChecker> checkers_;  // By agent.
  std::vector<std::pair<std::shared_ptr<const climbing::AnchorGraph>, uint64_t>> graphs_before_;
  std::optional<Tick> restored_at_;

  // Before the call that is being made.
  uint64_t fingerprint_before_ = 0;
  uint64_t execution_before_ = 0;
  size_t reservations_before_ = 0;
};

}  // namespace

std::unique_ptr<Inspector> InspectClimbing(AuditedRun& run) {
  return std::make_unique<ClimbingInspector>(run);
}

}  // namespace foothold::sim
