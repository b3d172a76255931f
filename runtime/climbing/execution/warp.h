// Bends an animation's root motion toward the trajectory, within an action's limits.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_EXECUTION_WARP_H_
#define FOOTHOLD_RUNTIME_CLIMBING_EXECUTION_WARP_H_

#include "foothold/climbing/action.h"
#include "foothold/climbing/execution.h"
#include "foothold/core/vec.h"

namespace foothold::climbing {

// The corrections of one tick. Each is added to `used`.
class Warp {
 public:
  // A channel (horizontal, vertical or facing) is corrected if one of its windows overlaps the
  // tick.
  Warp(const Action& action, double total_budget, double from_time, double to_time, WarpUse& used);

  // Scales `root` to the length of `planned_step`, and then corrects it toward `to_plan`, the
  // vector from the feet to the trajectory's position at the end of the tick.
  Vec3 Translate(const Vec3& root, const Vec3& planned_step, const Vec3& to_plan);
  double Turn(double heading, double planned_heading);

  // True once the last warp window has ended.
  bool finished() const { return finished_; }

 private:
  const Action& action_;
  double total_budget_;
  WarpUse& used_;
  WarpWindow open_ = {.horizontal = false, .vertical = false, .facing = false};
  bool finished_;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_EXECUTION_WARP_H_
