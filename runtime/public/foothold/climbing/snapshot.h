// All that a runtime needs to go on, as plain data. codec/state_documents.h has it as JSON.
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

// Far enough from the limits of a Tick that no window overflows them.
inline constexpr Tick kLastTick = Tick{1} << 61;

struct BufferedPress {
  Command command = Command::kClimb;
  Tick tick = 0;
};

// What a runtime is doing.
struct Activity {
  Phase phase = Phase::kIdle;
  TerminalCode terminal_code = TerminalCode::kNone;
  std::shared_ptr<const Action> previous_action;  // The last that was begun. Only its id counts.
  std::optional<Execution> execution;             // Exactly while IsRunning(phase).
  Events events;
};

// The character apart from its actions.
struct Locomotion {
  MoverState body;
  bool compact = false;
  Mode mode = Mode::kFlow;
  BoundedVector<BufferedPress, 16> presses;        // Oldest first.
  std::vector<std::shared_ptr<const Clip>> clips;  // At most one for each action id.

  Tick next_step = 0;               // The earliest that may be stepped...
  Tick latest = 0;                  // ...and the latest that any call has named.
  std::optional<Tick> grounded_at;  // Unset by a jump or an action, which end coyote time.
  std::optional<Tick> completed_at;
};

// What an older snapshot may lack is optional here, and a runtime then keeps what it has.
struct Snapshot {
  std::optional<SharedProfile> profile;
  std::optional<uint64_t> generation;
  std::optional<uint64_t> next_execution_id;
  Activity activity;
  std::optional<ClaimRecord> anchor;
  MoverState stepper;  // The body during an execution, for a snapshot without `locomotion`.
  std::optional<Locomotion> locomotion;
  int32_t floor_id = kNoId;  // The lasting id of what `locomotion` stands on.
};

// Whether its numbers are within what can be simulated.
bool IsSound(const MoverState& body);

// Whether its parts agree, and its numbers are within what can be simulated. The error's place is a
// path in the document.
Status Validate(const Snapshot& snapshot);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_SNAPSHOT_H_
