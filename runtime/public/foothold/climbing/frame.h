// The output of one tick, for the game's animation and camera.
#ifndef FOOTHOLD_CLIMBING_FRAME_H_
#define FOOTHOLD_CLIMBING_FRAME_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "foothold/climbing/action.h"
#include "foothold/climbing/move.h"
#include "foothold/climbing/names.h"
#include "foothold/climbing/shared_profile.h"
#include "foothold/core/vec.h"
#include "foothold/motion/mover.h"

namespace foothold::climbing {

struct LimbTarget {
  Vec3 anchor;  // In the world's frame.
  double weight = 0;
};

// An action owns the pose from its first step to the step on which it ends, both included.
enum class PoseOwner : uint8_t { kLocomotion, kAction };

// A frame keeps alive the action and the profile that its strings point into.
struct Frame {
  const LimbTarget& limb(Limb which) const { return limbs.at(static_cast<size_t>(which)); }

  Phase phase = Phase::kIdle;
  PoseOwner pose_owner = PoseOwner::kLocomotion;
  Vec3 feet;
  double heading_radians = 0;
  bool grounded = false;
  bool compact = false;
  std::string_view camera_cue_profile;

  Vec3 desired_delta;  // What the trajectory, the animation or the walk wanted.
  Vec3 actual_delta;   // What the world allowed. The game must use this.
  Vec3 residual;       // The difference, summed over the action.
  MoveResult motion;   // The character's own motion, without a platform's.

  // The rest is set while an action owns the pose.

  // The definition that the action began with: its id, `animation` binding and camera cue.
  std::shared_ptr<const Action> action;
  uint64_t execution_id = 0;
  double normalized_time = 0;
  Hang hang = Hang::kNone;
  FootSupport foot_support;         // In a hang, a foot without support has no weight.
  std::array<LimbTarget, 5> limbs;  // Indexed by Limb.
  Vec3 pelvis_offset;
  bool branch_open = false;
  std::string_view combo_tag;
  std::optional<Vec3> exit_velocity;  // Set on the step that completes the action.

  std::optional<SharedProfile> profile;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_FRAME_H_
