#ifndef FOOTHOLD_RUNTIME_CLIMBING_EXECUTION_ACTION_STEPPER_H_
#define FOOTHOLD_RUNTIME_CLIMBING_EXECUTION_ACTION_STEPPER_H_

#include <optional>

#include "foothold/climbing/clip.h"
#include "foothold/climbing/execution.h"
#include "foothold/climbing/frame.h"
#include "foothold/climbing/names.h"
#include "foothold/climbing/profile.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"

namespace foothold::climbing {

// Moves a character's capsule for one tick of an execution. Make a new stepper for each tick.
class ActionStepper {
 public:
  // The arguments must outlive the stepper.
  ActionStepper(const CollisionWorld& world, const Profile& profile, Execution& execution,
                MoverState& body)
      : world_(world), profile_(profile), execution_(execution), body_(body) {}

  // Looks up the supports' current poses. Call it first, and continue only if it returns kNone.
  TerminalCode FindSupports();

  // Each returns why the action fails, or kNone, and fills in the frame's motion.
  TerminalCode Hold(const MoverSettings& settings, Frame& frame);
  TerminalCode Advance(MoverSettings settings, double from_time, double seconds,
                       const AnimationInput& animation, Frame& frame);

  // Updates the execution's foot support, with a ray for each foot of a hang.
  void FindFootSupport(const MoverSettings& settings);
  // Fills in the frame's limbs.
  void PoseLimbs(const MoverSettings& settings, bool holding, Frame& frame) const;
  // Replaces the trajectory with a hold at the character's current position.
  void HoldHere();

  // The feet's position on the trajectory at the current time.
  Vec3 Planned() const { return Placed(execution_.move.trajectory.At(execution_.time())); }

 private:
  // A point of the move, adjusted for how the supports have moved.
  Vec3 Placed(const Vec3& point) const;
  double PlannedHeading() const;
  // Where the left foot (`side` -1) or the right (1) goes.
  Vec3 FootAnchor(double side) const;

  // Moves the character with its support, and out of any overlap. Returns the support's motion.
  Vec3 MoveWithSupport(const MoverSettings& settings, Frame& frame);
  void SlideTo(MoverSettings settings, const Vec3& target);
  TerminalCode FollowRootMotion(const MoverSettings& settings, double from_time,
                                const AnimationInput& animation, Frame& frame);
  TerminalCode FollowTrajectory(const MoverSettings& settings, double from_time, Frame& frame);
  TerminalCode CheckResidual(const Vec3& error) const;

  const CollisionWorld& world_;
  const Profile& profile_;
  Execution& execution_;
  MoverState& body_;
  BodyState support_;
  double landing_rise_ = 0;  // How far the landing has risen relative to the support.
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_EXECUTION_ACTION_STEPPER_H_
