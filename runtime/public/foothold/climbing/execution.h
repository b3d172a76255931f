// One run of an action, including the holds, graph moves, climb-up or drop that follow it.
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
  // The fraction of the action's duration that has passed: after `seconds` more, or now.
  double TimeAfter(double seconds) const;
  double time() const { return TimeAfter(0); }
  // While a branch window is open, the combo tag that the next action must have. If the clip has a
  // "branch.open" notify, its notifies set the window. Otherwise the action's branch_windows do.
  std::optional<std::string_view> OpenBranch() const;

  uint64_t id = 0;
  std::shared_ptr<const Action> action;
  std::shared_ptr<const Clip> clip;  // Null if none was validated.
  Move move;                         // `move.action` points to `action`.
  bool anchored = false;             // The move is on a graph, and depends on a claim.

  double elapsed_seconds = 0;
  Pose last_pose;  // The support's pose when the character last moved with it.
  Vec3 residual;
  WarpUse warp;

  bool left_contact = false;
  bool right_contact = false;
  bool hands_released = false;
  bool wants_compact = false;
  bool branch_notified = false;
  FootSupport foot_support;  // At the end of a move that leads to a hang, as of the last step.
};

// The phase of a move at `time`, from 0 to 1.
Phase PhaseAt(double time);
// The phase in which a move ends: a hold, or kCompleted.
Phase FinalPhase(Kind kind);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_EXECUTION_H_
