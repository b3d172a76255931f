// One character that walks, jumps and climbs. This is what a game embeds.
//
// On each tick, once the world has moved:
//
//   if (button_down) runtime.Press(Command::kClimb, tick);
//   runtime.BeginFromInput(context);
//   runtime.Step(context, seconds, {}, frame);
//   for (const Event& event : runtime.DrainEvents()) ...
//
// A call that is refused changes nothing but the counters and the capture. With capture off, only
// definitions, clips and snapshots allocate.
#ifndef FOOTHOLD_CLIMBING_RUNTIME_H_
#define FOOTHOLD_CLIMBING_RUNTIME_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "foothold/climbing/anchor_graph.h"
#include "foothold/climbing/answer.h"
#include "foothold/climbing/character.h"
#include "foothold/climbing/clip.h"
#include "foothold/climbing/context.h"
#include "foothold/climbing/event.h"
#include "foothold/climbing/frame.h"
#include "foothold/climbing/inspection.h"
#include "foothold/climbing/names.h"
#include "foothold/climbing/shared_profile.h"
#include "foothold/climbing/snapshot.h"
#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/core/result.h"

namespace foothold::climbing {

class ActionStepper;
struct Approach;

struct Inspection {
  Phase phase = Phase::kIdle;
  TerminalCode terminal_code = TerminalCode::kNone;
  uint64_t generation = 0;
  uint64_t execution_id = 0;
  std::string action_id;
  double normalized_time = 0;
  WarpUse warp_used;
  MoverState body;
  bool compact = false;
  Hang hang = Hang::kNone;
  std::string anchor_node_id;
  int query_budget = 0;
  Counters counters;
  std::optional<Capture> capture;
};

// Where a snapshot's links are to be found.
struct RestoreTarget {
  const CollisionWorld& world;
  std::span<const std::shared_ptr<AnchorGraph>> graphs;
  Relink relink = Relink::kSameWorld;
  // For a game whose clock is not set back: the next tick to be stepped. Saved ticks are shifted.
  std::optional<Tick> resume_at;
};

class Runtime {
 public:
  explicit Runtime(SharedProfile profile, const Character& character = {});

  // Definitions. Each change raises the generation, and a running action keeps what it pinned.

  // The first installation, and so a conflict during an action.
  Answer SetProfile(SharedProfile profile);
  Answer Reload(SharedProfile profile);
  Status Upsert(Action action);
  // Remembers the clip for the action that it names, if it has what that requires.
  Answer ValidateClip(Clip clip);

  // Input.

  // At rest, and on the ground if there is any within a step.
  Answer Place(const CollisionWorld& world, const Vec3& feet, double heading_radians = 0);
  // For a game that moves the character itself between actions.
  Answer SetBody(const MoverState& body);
  // Makes the capsule compact until a step finds room to stand, as for a character that is put into
  // a low place.
  void Crouch() { own_.compact = true; }
  Answer SetMode(Mode mode);
  // The press can be used through `inputBufferTicks` later ticks.
  Answer Press(Command command, Tick tick);

  // Beginning. An empty `action_id` leaves the choice to the runtime. The calls of one tick come
  // before its Step().

  // Whether the clips and the providers would let it begin the action, wherever it stood.
  Answer Permits(const Context& context, const Action& action) const;
  // What Begin() would do. `move.action` is good until the profile changes.
  Answer Probe(const Context& context, Move& move, std::string_view action_id = {});
  // During an action it needs an open branch window, and an action with that window's combo tag.
  Answer Begin(const Context& context, std::string_view action_id = {});
  // Begin(), among the actions whose command is buffered, and that press is used up. In a hold, a
  // buffered kDrop lets go.
  Answer BeginFromInput(const Context& context);
  // From a hang: the first climb-up or mantle, by id, that passes its checks.
  Answer ClimbUp(const Context& context);
  // Lets go of any hold. The action completes when the character lands.
  Answer Drop(const Context& context);
  // Only within the action's window, unless the character holds on or is dropping.
  Answer Cancel(const Context& context, CancelReason reason);
  // The same at any time, for when the game itself takes the character away.
  Answer Interrupt(const Context& context, CancelReason reason);

  // Anchor graphs. The character holds one slot: that of the node it is at, or on its way to.

  // `agent_id` is not zero.
  Answer BeginAtAnchor(const Context& context, const NodeRef& node, uint64_t agent_id,
                       std::string_view action_id = {});
  // From a hold on a graph, over an edge that the action suits.
  Answer Transition(const Context& context, const NodeRef& node, std::string_view action_id = {});
  // After its graph was reloaded, and before the next Step(): goes on to a node of the new one.
  Answer Migrate(const Context& context, const NodeRef& node);
  // Null unless it has a claim.
  const NodeRef& anchor() const { return claim_.node(); }

  // One tick of an action, or else of walking, jumping and falling. Ticks must rise, and a step
  // lasts from a microsecond to a second.
  Answer Step(const Context& context, double seconds, const AnimationInput& animation,
              Frame& frame);
  // What is raised while the batch is being handled waits for the next.
  Events DrainEvents();

  const SharedProfile& profile() const { return profile_; }
  const Character& character() const { return character_; }
  uint64_t generation() const { return generation_; }
  Phase phase() const { return activity_.phase; }
  TerminalCode terminal_code() const { return activity_.terminal_code; }
  // Null unless IsRunning(phase()).
  const Execution* execution() const {
    return activity_.execution ? &*activity_.execution : nullptr;
  }
  const MoverState& body() const { return own_.body; }
  bool compact() const { return own_.compact; }
  // As the capsule now is.
  MoverSettings mover_settings() const {
    return MoverSettingsOf(*profile_, character_, own_.compact);
  }
  // Whether a press is buffered that can be used on `tick`.
  bool HasPress(Tick tick) const { return FindPress(Command::kAny, tick).has_value(); }
  // Adds all the state that Persist() saves, except the counters and the capture. The profile is
  // hashed by its generation, and actions and clips by their ids. Allocates nothing.
  void Hash(Hasher& hasher) const;

  // Switching it off frees what was captured.
  void SetCapture(bool enabled);
  bool capturing() const { return capture_ != nullptr; }
  Inspection Inspect() const;
  const Counters& counters() const { return counters_; }
  // The counters and the capture, which no snapshot holds.
  void PersistEvidence(Archive& archive);

  Snapshot Save(const CollisionWorld& world) const;
  // Whole or not at all. A claim that is still held by another runtime moves to this one.
  Status Restore(Snapshot snapshot, const RestoreTarget& target);
  // Saves, restores or hashes the whole runtime, with its profile, counters and capture. Restore
  // the world and the graphs first, and use Relink::kCheckpoint to resume exactly. Damaged bytes,
  // and any state that Restore() would refuse, fail the archive. Only restoring needs the graphs.
  void Persist(Archive& archive, const RestoreTarget& target);

  // Lets go of its slot. Every later call is refused as stale.
  void Release();
  bool stale() const { return released_; }

 private:
  class StartGate;

  void HashInto(Archive& archive);
  Answer CheckCall(const Context& context, size_t events_needed) const;
  Answer CheckStep(const Context& context, double seconds, const AnimationInput& animation) const;
  std::optional<size_t> FindPress(Command command, Tick tick) const;
  bool InCoyoteTime(Tick tick) const;

  // The body, taken along with what it stands on or holds, which has moved since the last step.
  MoverState PresentBody(const CollisionWorld& world) const;
  Approach ApproachOf(const Context& context, const MoverState& body, const StartGate& gate) const;
  Answer RunProbe(const Context& context, const Approach& approach, Move& move);
  Answer Prepare(const Context& context, std::string_view action_id, bool from_input,
                 MoverState& body, Move& move);
  Answer ProbeAndStart(const Context& context, std::string_view action_id, bool from_input);
  Answer PrepareAnchorMove(const Context& context, const Action& action, const NodeRef& node,
                           const MoverState& body, Move& move);
  // Tries the named action, or else each one that `suits`, until one's move is prepared.
  template <typename Suits>
  Answer ChooseAnchorMove(const Context& context, std::string_view action_id, const NodeRef& node,
                          const MoverState& body, const Suits& suits, Move& move);
  void RecordProbe(const ProbeWork& work, const Answer& answer, const Move& move);

  // Nothing can be refused from here on.
  void StartExecution(const Context& context, const MoverState& body, const Move& move);
  void StartMove(const Context& context, const MoverState& body, const Move& move, EventKind event);
  // The only way that a phase changes, except for a restore or a release.
  void SetPhase(Phase next);
  void CheckInvariants() const;
  void Emit(EventKind kind, Tick tick);
  void LetGo(const CollisionWorld& world);
  void End(Phase phase, TerminalCode code, Tick tick);

  void StepOnFoot(const Context& context, double seconds, Frame& frame);
  void StepDrop(const Context& context, double seconds, Frame& frame);
  void StepAction(const Context& context, double seconds, const AnimationInput& animation,
                  Frame& frame);
  TerminalCode StepMove(const Context& context, double seconds, const AnimationInput& animation,
                        ActionStepper& stepper, Frame& frame);
  void FireNotifies(double after, Tick tick);
  void EmitContact(Limb hand, Tick tick);
  void Complete(const Context& context, Frame& frame);
  void StandIfThereIsRoom(const CollisionWorld& world);

  SharedProfile profile_;
  Character character_;
  uint64_t generation_ = 1;
  uint64_t next_execution_id_ = 1;
  Activity activity_;
  Locomotion own_;
  Claim claim_;
  bool released_ = false;

  Counters counters_;
  std::unique_ptr<Capture> capture_;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_RUNTIME_H_
