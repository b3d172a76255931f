// Two-bone inverse kinematics that puts the hands on their anchors. Call it after sampling the
// animation and before skinning. It takes and returns joint positions, and needs no skeleton.
#ifndef FOOTHOLD_CLIMBING_HAND_IK_H_
#define FOOTHOLD_CLIMBING_HAND_IK_H_

#include "foothold/climbing/frame.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"

namespace foothold::climbing {

// Joint positions in the world's frame.
struct Arm {
  Vec3 shoulder;
  Vec3 elbow;
  Vec3 hand;
};

struct SolvedArm {
  Arm arm;
  // In the world's frame: a bone's new rotation is `turn * old_rotation`.
  Quat upper_turn;
  Quat lower_turn;
};

// Moves the hand toward the anchor by the target's weight, from 0 to 1, as far as the arm reaches.
// The bones keep their lengths, and the elbow stays bent to the same side. With a weight of 0 or a
// bone of no length, the arm is returned unchanged.
SolvedArm SolveTwoBone(const Arm& arm, const LimbTarget& target);

struct SolvedArms {
  SolvedArm left;
  SolvedArm right;
};

// SolveTwoBone() for both arms, with the frame's targets for the hands.
SolvedArms SolveHands(const Frame& frame, const Arm& left, const Arm& right);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_HAND_IK_H_
