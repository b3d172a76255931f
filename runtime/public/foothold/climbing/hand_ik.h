// Puts the hands on their anchors. Call it between the animation's base pose and skinning. It works
// on joint positions that the caller copies in and out, and so keeps no skeleton.
#ifndef FOOTHOLD_CLIMBING_HAND_IK_H_
#define FOOTHOLD_CLIMBING_HAND_IK_H_

#include "foothold/climbing/frame.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"

namespace foothold::climbing {

// In the world's frame.
struct Arm {
  Vec3 shoulder;
  Vec3 elbow;
  Vec3 hand;
};

struct SolvedArm {
  Arm arm;
  // What to apply to each bone's rotation in the world's frame.
  Quat upper_turn;
  Quat lower_turn;
};

// Moves the hand toward the anchor by the target's weight, or as near as the arm reaches. The bones
// keep their lengths, and the elbow stays on the side to which it was bent.
SolvedArm SolveTwoBone(const Arm& arm, const LimbTarget& target);

struct SolvedArms {
  SolvedArm left;
  SolvedArm right;
};

SolvedArms SolveHands(const Frame& frame, const Arm& left, const Arm& right);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_HAND_IK_H_
