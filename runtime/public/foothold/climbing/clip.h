// What the runtime needs to know of an animation.
#ifndef FOOTHOLD_CLIMBING_CLIP_H_
#define FOOTHOLD_CLIMBING_CLIP_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/action.h"
#include "foothold/climbing/answer.h"
#include "foothold/core/vec.h"

namespace foothold::climbing {

// The notifies that have an effect. A clip may hold others.
namespace notifies {
inline constexpr std::string_view kLeftHand = "contact.left_hand";
inline constexpr std::string_view kRightHand = "contact.right_hand";
inline constexpr std::string_view kCompact = "collision.compact";
inline constexpr std::string_view kBranchOpen = "branch.open";
inline constexpr std::string_view kBranchClose = "branch.close";
inline constexpr std::string_view kLand = "land";
}  // namespace notifies

// An animation's named events ("notifies"). Times run from 0 to 1 over the action. The runtime
// keeps a copy of the clip, and fires each notify on the tick that reaches its time.
struct Clip {
  struct Notify {
    std::string name;
    double time = 0;
  };

  // The time of the first `notify` at or after `after`, or infinity. Requires sorted notifies.
  double TimeOf(std::string_view notify, double after = 0) const;

  std::string action_id;
  std::string name;
  std::vector<Notify> notifies;
};

// Whether the clip has the name and all the notifies that the action requires.
Answer CheckClip(const Clip& clip, const Action& action);

enum class RootMotionPolicy : uint8_t {
  kApplyActionWarp,        // Scale and correct the motion to follow the trajectory.
  kPreserveSuppliedDelta,  // Use the motion as given: the game has warped it.
};
enum class ObstacleCollision : uint8_t { kCollide, kIgnoreTraversedShape };

// The animation's root motion for one tick, in the world's frame.
struct RootMotion {
  Vec3 translation;
  double yaw_radians = 0;
  std::optional<Vec2> facing;  // The facing before the turn. Default: the character's.
};

struct AnimationInput {
  std::optional<RootMotion> root_motion;  // If unset, the action follows its trajectory.
  Vec3 pelvis_offset;
  RootMotionPolicy policy = RootMotionPolicy::kApplyActionWarp;
  ObstacleCollision collision = ObstacleCollision::kCollide;
};

// The motion of a clip's root, for a game or a test without an animation system.
struct RootTrack {
  // Relative to where the action began: +X is ahead of the character, and +Y to its left.
  struct Key {
    double time = 0;
    Vec3 position;
    double yaw_radians = 0;
    Vec3 pelvis_offset;
  };

  // The motion between two times, for an action that began with `heading`. Requires a key.
  AnimationInput Sample(double from_time, double to_time, double heading, bool mirrored) const;

  std::vector<Key> keys;  // Sorted by time.
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_CLIP_H_
