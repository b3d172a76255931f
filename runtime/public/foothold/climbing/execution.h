// One run of an action, with the holds and moves that follow from it.
#ifndef FOOTHOLD_CLIMBING_EXECUTION_H_
#define FOOTHOLD_CLIMBING_EXECUTION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "foothold/climbing/action.h"
#include "foothold/climbing/clip.h"
#include "foothold/climbing/move.h"
#include "foothold/climbing/names.h"
#include "foothold/geometry/pose.h"

namespace foothold::climbing {

// How much correction of root motion the action has used.
struct WarpUse {
  double horizontal = 0;
  double vertical = 0;
  double facing_radians = 0;
};

struct Execution {
  // From 0 to 1, now or after `seconds` more.
  double TimeAfter(double seconds) const;
  double time() const { return TimeAfter(0); }
  // While the branch window is open, the tag that a follow-up must have. The clip's notifies open
  // and close the window if it has any, and otherwise the action's windows do.
  std::optional<std::string_view> OpenBranch() const;

  uint64_t id = 0;
  std::shared_ptr<const Action> action;
  std::shared_ptr<const Clip> clip;  // Null if none was validated.
  Move move;                         // Its `action` is the pinned one.
  bool anchored = false;             // It needs its claim on a graph's node.

  double elapsed_seconds = 0;
  Pose last_pose;  // Of the support, when the character last moved with it.
  Vec3 residual;
  WarpUse warp;

  bool left_contact = false;
  bool right_contact = false;
  bool hands_released = false;
  bool wants_compact = false;
  bool branch_notified = false;
};

// The phase of a move that is under way.
Phase PhaseAt(double time);
// The phase in which a move ends: a hold, or kCompleted.
Phase FinalPhase(Kind kind);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_EXECUTION_H_
