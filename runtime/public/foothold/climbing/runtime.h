// One character that walks, jumps and climbs. This is what a game embeds.
//
// On each tick, once the world has moved:
//
//   if (button_down) runtime.Press(Command::kClimb, tick);
//   runtime.BeginFromInput(context);
//   runtime.Step(context, seconds, {}, frame);
//   for (const Event& event : runtime.DrainEvents()) ...
//
// A refused call changes nothing except the counters and the debug capture. With capture off, only
// calls that take definitions, clips or saved state allocate. Use a runtime from one thread at a
// time.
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
  FootSupport foot_support;
  std::string anchor_node_id;
  int query_budget = 0;
  Counters counters;
  std::optional<Capture> capture;
};

// The world and the graphs in which a restore looks up a snapshot's handles and claim.
struct RestoreTarget {
  const CollisionWorld& world;
  std::span<const std::shared_ptr<AnchorGraph>> graphs;
  Relink relink = Relink::kSameWorld;
  // If the game does not rewind its clock: its next tick. The saved ticks are shifted to match.
  std::optional<Tick> resume_at;
};

class Runtime {
 public:
  explicit Runtime(SharedProfile profile, const Character& character = {});

  // Definitions. Each change increments generation(). A running action keeps its old definition.

  // The same as Reload(), but refused while an action runs.
  Answer SetProfile(SharedProfile profile);
  Answer Reload(SharedProfile profile);
  // Adds the action to the profile, in place of any action that has the same id.
  Status Upsert(Action action);
  // Stores the clip for the action that it names. Refused if CheckClip() fails.
  Answer ValidateClip(Clip clip);

  // Input.

  // Puts the character at rest, on the ground if that is within the step height of `feet`.
  Answer Place(const CollisionWorld& world, const Vec3& feet, double heading_radians = 0);
  // For a game that moves the character itself between actions.
  Answer SetBody(const MoverState& body);
  // Uses the compact capsule until a step finds room to stand. For spawning under a low ceiling.
  void Crouch() { own_.compact = true; }
  Answer SetMode(Mode mode);
  // Buffers a press, which stays usable for `inputBufferTicks` more ticks.
  Answer Press(Command command, Tick tick);

  // Beginning an action. With an empty `action_id`, the runtime chooses. Make a tick's calls before
  // that tick's Step().

  // Checks the action's clip, conditions and stamina, but not the geometry.
  Answer Permits(const Context& context, const Action& action) const;
  // Finds the move that Begin() would start. `move.action` is valid until the profile changes.
  Answer Probe(const Context& context, Move& move, std::string_view action_id = {});
  // Probes, and starts the best move. During an action, a branch window must be open, and the new
  // action must have that window's combo tag.
  Answer Begin(const Context& context, std::string_view action_id = {});
  // Begin(), limited to actions whose command is buffered. Consumes that press. In a hold, a
  // buffered kDrop calls Drop().
  Answer BeginFromInput(const Context& context);
  // From a hang, starts the first climb-up or mantle, in order of id, that passes its checks.
  Answer ClimbUp(const Context& context);
  // Lets go of any hold. The action completes when the character lands.
  Answer Drop(const Context& context);
  // Refused outside the action's cancel window. A hold or a drop can always be cancelled.
  Answer Cancel(const Context& context, CancelReason reason);
  // Cancels regardless of the window, for example when the game teleports the character.
  Answer Interrupt(const Context& context, CancelReason reason);

  // Anchor graphs. The character holds one slot, at the node that it is at or is moving to.

  // Claims a slot of `node`, and moves there. `agent_id` identifies the holder, and must not be 0.
  Answer BeginAtAnchor(const Context& context, const NodeRef& node, uint64_t agent_id,
                       std::string_view action_id = {});
  // From a hold on a graph, crosses an edge to `node` with an action that suits the edge.
  Answer Transition(const Context& context, const NodeRef& node, std::string_view action_id = {});
  // Moves the claim to a node of a reloaded graph. Call it before the next Step().
  Answer Migrate(const Context& context, const NodeRef& node);
  // The claimed node. Null if the character is not on a graph.
  const NodeRef& anchor() const { return claim_.node(); }

  // Advances the running action by one tick, or else walks, jumps and falls. Each call needs a
  // later tick than the last, and `seconds` must be from 1e-6 to 1.
  Answer Step(const Context& context, double seconds, const AnimationInput& animation,
              Frame& frame);
  // Returns and clears the queued events. Events raised afterwards go into the next batch.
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
  // With the capsule's current height.
  MoverSettings mover_settings() const {
    return MoverSettingsOf(*profile_, character_, own_.compact);
  }
  // Whether a press is buffered that can be used on `tick`.
  bool HasPress(Tick tick) const { return FindPress(Command::kAny, tick).has_value(); }
  // Adds all the state that Persist() saves, except the counters and the capture. The profile is
  // hashed by its generation, and actions and clips by their ids. Allocates nothing.
  void Hash(Hasher& hasher) const;

  // Capture records probes and motion for Inspect(). Switching it off frees the records.
  void SetCapture(bool enabled);
  bool capturing() const { return capture_ != nullptr; }
  Inspection Inspect() const;
  const Counters& counters() const { return counters_; }
  // Saves or restores only the counters and the capture, which a Snapshot does not hold.
  void PersistEvidence(Archive& archive);

  Snapshot Save(const CollisionWorld& world) const;
  // Restores everything or nothing. If another runtime still holds the saved claim, it loses it.
  Status Restore(Snapshot snapshot, const RestoreTarget& target);
  // Saves, restores or hashes the whole runtime, with its profile, counters and capture. Restore
  // the world and the graphs first, and use Relink::kCheckpoint to resume exactly. Damaged bytes,
  // and any state that Restore() would refuse, fail the archive. Only restoring needs the graphs.
  void Persist(Archive& archive, const RestoreTarget& target);

  // Frees the character's slot. Every later call is refused as stale.
  void Release();
  bool stale() const { return released_; }

 private:
  class StartGate;

  void HashInto(Archive& archive);
  Answer CheckCall(const Context& context, size_t events_needed) const;
  Answer CheckStep(const Context& context, double seconds, const AnimationInput& animation) const;
  std::optional<size_t> FindPress(Command command, Tick tick) const;
  bool InCoyoteTime(Tick tick) const;

  // The body, moved with its support, which may have moved since the last step.
  MoverState PresentBody(const CollisionWorld& world) const;
  Approach ApproachOf(const Context& context, const MoverState& body, const StartGate& gate) const;
  Answer RunProbe(const Context& context, const Approach& approach, Move& move);
  Answer Prepare(const Context& context, std::string_view action_id, bool from_input,
                 MoverState& body, Move& move);
  Answer ProbeAndStart(const Context& context, std::string_view action_id, bool from_input);
  Answer PrepareAnchorMove(const Context& context, const Action& action, const NodeRef& node,
                           const MoverState& body, Move& move);
  // Tries the named action, or else each action that `suits`, until a move passes its checks.
  template <typename Suits>
  Answer ChooseAnchorMove(const Context& context, std::string_view action_id, const NodeRef& node,
                          const MoverState& body, const Suits& suits, Move& move);
  void RecordProbe(const ProbeWork& work, const Answer& answer, const Move& move);

  // These commit a prepared change, and cannot fail.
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
