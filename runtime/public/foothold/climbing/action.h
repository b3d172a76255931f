// An action is data. docs/climbing-formats.md says what each field does.
//
// Numbers are float32, as in the documents. Lengths are in metres and angles in radians. A window's
// start and end are fractions of the action's duration.
#ifndef FOOTHOLD_CLIMBING_ACTION_H_
#define FOOTHOLD_CLIMBING_ACTION_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"

namespace foothold::climbing {

// A document's unrecognized keys, each with its value as canonical JSON text.
using UnknownKeys = std::map<std::string, std::string>;
// No tag may be empty or appear twice.
using Tags = std::vector<std::string>;

bool Contains(const Tags& tags, std::string_view tag);
bool ContainsAll(const Tags& tags, const Tags& required);

// A maximum depth or curvature of at least this value means "no limit".
inline constexpr float kUnlimited = 999;

// The enums in this file have the same numeric values as in the documents.
enum class Kind : uint8_t {
  kVault,
  kMantle,
  kLedgeGrab,
  kClimbUp,
  kShimmy,
  kCornerInner,
  kCornerOuter,
  kLedgeJump,
  kClimbDown,
  kLadderMount,
  kLadderClimb,
  kLadderDismount,
  kWallRun,
  kSlide,
  kBeamBalance,
  kPoleSwing,
  kBarSwing,
};
// Such as "ledge_grab".
std::string_view NameOf(Kind kind);

enum SourceMode : uint8_t { kGrounded = 1, kAirborne = 2, kClimbing = 4 };
enum class Command : uint8_t { kAny, kJump, kClimb, kDrop, kSprint, kCrouch };
enum class Recipe : uint8_t { kAutomatic, kObstacle, kLedge, kWall, kGround, kAnchorGraph };
enum class PathShape : uint8_t { kAutomatic, kBallisticArc, kSurfaceFollow, kAnchorToAnchor };
enum class Limb : uint8_t { kLeftHand, kRightHand, kLeftFoot, kRightFoot, kPelvis };
enum class LandingPolicy : uint8_t { kKeepMomentum, kMatchGround, kStop };
enum class TerminalVelocityPolicy : uint8_t { kKeep, kRemoveUpward, kZeroVertical };

// The kind of probe that finds places for this kind of action.
Recipe RecipeOf(Kind kind);
// Whether the kind can take a character from a hang onto the top.
constexpr bool ClimbsUp(Kind kind) { return kind == Kind::kClimbUp || kind == Kind::kMantle; }

struct WarpWindow {
  float start = 0;
  float end = 1;
  bool horizontal = true;
  bool vertical = true;
  bool facing = true;

  bool operator==(const WarpWindow&) const = default;
};

struct BranchWindow {
  float start = 0;
  float end = 1;
  std::string combo_tag;

  bool operator==(const BranchWindow&) const = default;
};

struct ContactConstraint {
  Limb target = Limb::kLeftHand;
  float start = 0;
  float end = 1;
  float max_weight = 1;

  bool operator==(const ContactConstraint&) const = default;
};

struct AnimationBinding {
  std::string clip_id;
  std::string graph_node_id;
  std::string root_bone = "Root";
  bool mirrored = false;

  bool operator==(const AnimationBinding&) const = default;
};

struct Action {
  std::string id;
  Kind kind = Kind::kMantle;

  // When the action may begin.
  float min_height = 0;
  float max_height = 1;
  float min_speed = 0;
  float min_depth = 0;
  float max_depth = 1000;  // No limit from kUnlimited on.
  float min_distance = 0;
  float max_distance = 1000;
  float min_surface_normal_up = -1;
  float max_slope_radians = 3.1415927F;
  float max_curvature = 1000;  // No limit from kUnlimited on.
  uint8_t source_modes = kGrounded | kAirborne | kClimbing;
  Command required_command = Command::kAny;
  Recipe probe_recipe = Recipe::kAutomatic;
  Tags tags;
  Tags required_support_tags;
  Tags required_condition_tags;
  Tags required_notifies;
  float stamina_cost = 0;

  // How a probe ranks the action.
  int32_t selection_bias = 0;
  int32_t repetition_penalty = 0;
  Tags combo_tags;

  // How the character moves.
  int64_t duration_ns = 500'000'000;
  PathShape trajectory = PathShape::kAutomatic;
  float landing_forward = 0.35F;
  float apex_height = 0.15F;
  float hang_body_offset = 0.35F;
  float hang_feet_below_ledge = 1.55F;
  float hand_spacing = 0.42F;
  float cancel_window_start = 0;
  float cancel_window_end = 1;
  LandingPolicy landing_policy = LandingPolicy::kMatchGround;
  TerminalVelocityPolicy terminal_velocity_policy = TerminalVelocityPolicy::kKeep;

  // How root motion is warped.
  float root_motion_scale_min = 0.75F;
  float root_motion_scale_max = 1.35F;
  float max_translation_warp_per_tick = 0.15F;
  float max_yaw_warp_radians_per_tick = 0.12F;
  float horizontal_warp_budget = 0.6F;
  float vertical_warp_budget = 0.6F;
  float facing_warp_budget_radians = 0.8F;
  std::vector<WarpWindow> warp_windows;  // Empty: every channel, throughout.

  // What is reported to the game.
  AnimationBinding animation;
  std::vector<BranchWindow> branch_windows;
  std::vector<ContactConstraint> contact_constraints;
  std::string camera_cue;
  Tags event_metadata;

  UnknownKeys unknown_keys;

  double duration_seconds() const { return static_cast<double>(duration_ns) * 1e-9; }
  // How far a probe must measure a top to check both min_depth and max_depth.
  float deciding_depth() const { return max_depth < kUnlimited ? max_depth : min_depth; }
  bool operator==(const Action&) const = default;
};

// An action with default values, which requires the usual notifies for its kind.
Action ActionOfKind(std::string id, Kind kind);

// Checks every range and rule. Error::where is the field's path in the document.
Status Validate(const Action& action);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_ACTION_H_
