// A runtime's saved state, as plain data. codec/state_documents.h converts it to and from JSON.
#ifndef FOOTHOLD_CLIMBING_SNAPSHOT_H_
#define FOOTHOLD_CLIMBING_SNAPSHOT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "foothold/climbing/anchor_graph.h"
#include "foothold/climbing/clip.h"
#include "foothold/climbing/event.h"
#include "foothold/climbing/execution.h"
#include "foothold/climbing/names.h"
#include "foothold/climbing/shared_profile.h"
#include "foothold/core/bounded_vector.h"
#include "foothold/core/result.h"
#include "foothold/core/tick.h"
#include "foothold/motion/mover.h"

namespace foothold::climbing {

// The latest tick that is accepted. Adding a window's length to it cannot overflow.
inline constexpr Tick kLastTick = Tick{1} << 61;

struct BufferedPress {
  Command command = Command::kClimb;
  Tick tick = 0;
};

// What a runtime is doing.
struct Activity {
  Phase phase = Phase::kIdle;
  TerminalCode terminal_code = TerminalCode::kNone;
  std::shared_ptr<const Action> previous_action;  // The last one begun. Only its id is used.
  std::optional<Execution> execution;             // Exactly while IsRunning(phase).
  Events events;
};

// The character's state that outlasts an action.
struct Locomotion {
  MoverState body;
  bool compact = false;
  Mode mode = Mode::kFlow;
  BoundedVector<BufferedPress, 16> presses;        // Oldest first.
  std::vector<std::shared_ptr<const Clip>> clips;  // At most one for each action id.

  Tick next_step = 0;               // The earliest tick that Step() accepts.
  Tick latest = 0;                  // The latest tick that any accepted call has had.
  std::optional<Tick> grounded_at;  // Unset by a jump or an action, which end coyote time.
  std::optional<Tick> completed_at;
};

// The optional members may be missing from an older snapshot. A restore then keeps the runtime's
// own.
struct Snapshot {
  std::optional<SharedProfile> profile;
  std::optional<uint64_t> generation;
  std::optional<uint64_t> next_execution_id;
  Activity activity;
  std::optional<ClaimRecord> anchor;
  MoverState stepper;  // The body during an execution, for a snapshot without `locomotion`.
  std::optional<Locomotion> locomotion;
  int32_t floor_id = kNoId;  // The persistent id of the body that the character stands on.
};

// Whether the body's position and speed are within the range that can be simulated.
bool IsSound(const MoverState& body);

// Checks that the snapshot is consistent, and that its numbers can be simulated. Error::where is a
// path in the document.
Status Validate(const Snapshot& snapshot);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_SNAPSHOT_H_
