// A kind of climber: its body, its ordinary movement and its actions. docs/climbing-formats.md says
// what each field does.
#ifndef FOOTHOLD_CLIMBING_PROFILE_H_
#define FOOTHOLD_CLIMBING_PROFILE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/action.h"
#include "foothold/core/result.h"

namespace foothold::climbing {

// The upper limit of Profile::max_candidates.
inline constexpr int32_t kMostCandidates = 8;

enum class StaminaPolicy : uint8_t { kOff, kRequireProvider, kUseIfPresent };

struct ScoreWeights {
  int32_t direction = 1000;
  int32_t approach_speed = 1000;
  int32_t height = 1000;
  int32_t distance = 1000;
  int32_t warp_translation = 1000;
  int32_t warp_rotation = 1000;
  int32_t intent_mismatch = 1000;

  bool operator==(const ScoreWeights&) const = default;
};

// Which shapes the character's queries ignore. The ids are those of ShapeTraits, and -1 means none.
struct CollisionFilter {
  uint32_t category_bits = UINT32_MAX;
  uint32_t mask_bits = UINT32_MAX;
  int32_t ignored_body_id = -1;
  int32_t ignored_shape_id = -1;

  bool operator==(const CollisionFilter&) const = default;
};

struct Profile {
  // The capsule.
  float capsule_radius = 0.3F;
  float capsule_height = 1.8F;
  float compact_capsule_height = 1.2F;
  float skin = 0.03F;
  CollisionFilter query_filter;

  // Ordinary movement and input.
  float ground_acceleration = 28;
  float ground_braking = 32;
  float air_control = 0.45F;
  float gravity = 24;
  float jump_speed = 7;
  int32_t input_buffer_ticks = 8;
  int32_t coyote_ticks = 6;

  // Probing and choosing.
  float max_probe_distance = 1.2F;
  float max_obstacle_height = 1.8F;
  float min_top_normal_up = 0.65F;
  int32_t path_validation_segments = 12;
  int32_t probe_sectors = 8;
  int32_t max_candidates = 8;
  float auto_assist_strength = 0.65F;
  ScoreWeights score_weights;
  Tags default_action_ids;
  Tags allowed_action_tags;
  Tags denied_action_tags;
  StaminaPolicy stamina_policy = StaminaPolicy::kOff;
  std::string stamina_adapter;

  // Executing.
  float max_warp_residual = 0.2F;
  float max_total_warp_budget = 1.2F;
  float max_pelvis_deviation = 0.35F;
  float max_platform_speed = 8;
  float drop_initial_speed = 1.5F;
  std::string camera_cue_profile;

  std::vector<Action> actions;
  UnknownKeys unknown_keys;

  float height(bool compact) const { return compact ? compact_capsule_height : capsule_height; }
  // Null if no action has the id.
  const Action* FindAction(std::string_view id) const;
  bool operator==(const Profile&) const = default;
};

// Checks every range and rule, including the actions'. Error::where is the field's path in the
// document.
Status Validate(const Profile& profile);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_PROFILE_H_
