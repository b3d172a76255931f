// The fields of a profile and of an action, listed once for the JSON codec and for Archive.
//
// `fields` is the codec's Fields (codec/fields.h), or the adapter in runtime_persist.cc. Both check
// types only: Validate() checks ranges.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_DEFINITIONS_FIELD_LISTS_H_
#define FOOTHOLD_RUNTIME_CLIMBING_DEFINITIONS_FIELD_LISTS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "foothold/climbing/action.h"
#include "foothold/climbing/profile.h"

namespace foothold::climbing {

// An enum as its number, from 0 to `last`.
template <typename Enum>
auto Numbered(Enum& value, std::type_identity_t<Enum> last) {
  return [&value, last](auto& field) {
    auto number = static_cast<int64_t>(value);
    field.Number(number, static_cast<int64_t>(last));
    value = static_cast<Enum>(number);
  };
}

// An enum as its NameOf(). Its values run from 0 to `last`.
template <typename Enum>
auto Named(Enum& value, Enum last) {
  return [&value, last](auto& field) {
    std::vector<std::string> names;
    for (size_t i = 0; i <= static_cast<size_t>(last); ++i)
      names.emplace_back(NameOf(static_cast<Enum>(i)));
    auto index = static_cast<size_t>(value);
    field.Name(index, names);
    value = static_cast<Enum>(index);
  };
}

void Describe(auto& fields, WarpWindow& window) {
  fields.Required("start", window.start).Required("end", window.end);
  fields.Required("horizontal", window.horizontal).Required("vertical", window.vertical);
  fields.Required("facing", window.facing);
}

void Describe(auto& fields, BranchWindow& window) {
  fields.Required("start", window.start).Required("end", window.end);
  fields.Required("comboTag", window.combo_tag);
}

void Describe(auto& fields, ContactConstraint& contact) {
  fields.Required("target", Numbered(contact.target, Limb::kPelvis));
  fields.Required("start", contact.start).Required("end", contact.end);
  fields.Required("maxWeight", contact.max_weight);
}

void Describe(auto& fields, AnimationBinding& animation) {
  fields.Required("clipId", animation.clip_id).Required("graphNodeId", animation.graph_node_id);
  fields.Required("rootBone", animation.root_bone).Required("mirrored", animation.mirrored);
}

void Describe(auto& fields, ScoreWeights& weights) {
  fields.Required("direction", weights.direction);
  fields.Required("approachSpeed", weights.approach_speed);
  fields.Required("height", weights.height);
  fields.Required("distance", weights.distance);
  fields.Required("warpTranslation", weights.warp_translation);
  fields.Required("warpRotation", weights.warp_rotation);
  fields.Required("intentMismatch", weights.intent_mismatch);
}

void Describe(auto& fields, CollisionFilter& filter) {
  fields.Required("categoryBits", filter.category_bits).Required("maskBits", filter.mask_bits);
  fields.Required("ignoredBodyId", filter.ignored_body_id);
  fields.Required("ignoredShapeId", filter.ignored_shape_id);
}

void Describe(auto& fields, Action& action) {
  fields.Envelope(action);
  fields.Required("id", action.id);
  fields.Required("kind", Named(action.kind, Kind::kBarSwing));
  fields.Required("minHeight", action.min_height).Required("maxHeight", action.max_height);
  fields.Required("minSpeed", action.min_speed);
  fields.Required("durationNs", action.duration_ns);
  fields.Required("landingForward", action.landing_forward);
  fields.Required("apexHeight", action.apex_height);
  fields.Required("selectionBias", action.selection_bias);
  fields.Required("hangBodyOffset", action.hang_body_offset);
  fields.Required("hangFeetBelowLedge", action.hang_feet_below_ledge);
  fields.Required("handSpacing", action.hand_spacing);
  fields.Required("cancelWindowStart", action.cancel_window_start);
  fields.Required("cancelWindowEnd", action.cancel_window_end);
  fields.Required("requiredNotifies", action.required_notifies);

  fields.Optional("rootMotionScaleMin", action.root_motion_scale_min);
  fields.Optional("rootMotionScaleMax", action.root_motion_scale_max);
  fields.Optional("maxTranslationWarpPerTick", action.max_translation_warp_per_tick);
  fields.Optional("maxYawWarpRadiansPerTick", action.max_yaw_warp_radians_per_tick);
  fields.Optional("horizontalWarpBudget", action.horizontal_warp_budget);
  fields.Optional("verticalWarpBudget", action.vertical_warp_budget);
  fields.Optional("facingWarpBudgetRadians", action.facing_warp_budget_radians);
  fields.Optional("warpWindows", action.warp_windows);

  // These came with version 4, and are honoured in version 3 too.
  fields.Optional("tags", action.tags);
  fields.Optional("sourceModes", Numbered(action.source_modes, kGrounded | kAirborne | kClimbing));
  fields.Optional("requiredCommand", Numbered(action.required_command, Command::kCrouch));
  fields.Optional("probeRecipe", Numbered(action.probe_recipe, Recipe::kAnchorGraph));
  fields.Optional("minDepth", action.min_depth).Optional("maxDepth", action.max_depth);
  fields.Optional("minDistance", action.min_distance).Optional("maxDistance", action.max_distance);
  fields.Optional("minSurfaceNormalY", action.min_surface_normal_up);
  fields.Optional("maxSlopeRadians", action.max_slope_radians);
  fields.Optional("maxCurvature", action.max_curvature);
  fields.Optional("requiredSupportTags", action.required_support_tags);
  fields.Optional("trajectory", Numbered(action.trajectory, PathShape::kAnchorToAnchor));
  fields.Optional("animation", action.animation);
  fields.Optional("branchWindows", action.branch_windows);
  fields.Optional("contactConstraints", action.contact_constraints);
  fields.Optional("landingPolicy", Numbered(action.landing_policy, LandingPolicy::kStop));
  fields.Optional("terminalVelocityPolicy",
                  Numbered(action.terminal_velocity_policy, TerminalVelocityPolicy::kZeroVertical));
  fields.Optional("comboTags", action.combo_tags);
  fields.Optional("repetitionPenalty", action.repetition_penalty);
  fields.Optional("requiredConditionTags", action.required_condition_tags);
  fields.Optional("staminaCost", action.stamina_cost);
  fields.Optional("cameraCue", action.camera_cue);
  fields.Optional("eventMetadata", action.event_metadata);
  fields.KeepUnknown(action.unknown_keys);
}

void Describe(auto& fields, Profile& profile) {
  fields.Envelope(profile);
  fields.Required("capsuleRadius", profile.capsule_radius);
  fields.Required("capsuleHeight", profile.capsule_height);
  fields.Required("skin", profile.skin);
  fields.Required("maxProbeDistance", profile.max_probe_distance);
  fields.Required("maxObstacleHeight", profile.max_obstacle_height);
  fields.Required("minTopNormalY", profile.min_top_normal_up);
  fields.Required("maxWarpResidual", profile.max_warp_residual);
  fields.Required("maxPlatformSpeed", profile.max_platform_speed);
  fields.Required("dropInitialSpeed", profile.drop_initial_speed);
  fields.Required("inputBufferTicks", profile.input_buffer_ticks);
  fields.Required("coyoteTicks", profile.coyote_ticks);
  fields.Required("queryFilter", profile.query_filter);
  fields.Required("actions", profile.actions);

  fields.Optional("compactCapsuleHeight", profile.compact_capsule_height);
  fields.Optional("pathValidationSegments", profile.path_validation_segments);
  fields.Optional("maxPelvisDeviation", profile.max_pelvis_deviation);
  fields.Optional("groundAcceleration", profile.ground_acceleration);
  fields.Optional("groundBraking", profile.ground_braking);
  fields.Optional("airControl", profile.air_control);
  fields.Optional("gravity", profile.gravity);
  fields.Optional("jumpSpeed", profile.jump_speed);
  fields.Optional("probeSectors", profile.probe_sectors);
  fields.Optional("maxCandidates", profile.max_candidates);
  fields.Optional("autoAssistStrength", profile.auto_assist_strength);
  fields.Optional("scoreWeights", profile.score_weights);
  fields.Optional("maxTotalWarpBudget", profile.max_total_warp_budget);
  fields.Optional("defaultActionIds", profile.default_action_ids);
  fields.Optional("allowedActionTags", profile.allowed_action_tags);
  fields.Optional("deniedActionTags", profile.denied_action_tags);
  fields.Optional("staminaPolicy", Numbered(profile.stamina_policy, StaminaPolicy::kUseIfPresent));
  fields.Optional("staminaAdapter", profile.stamina_adapter);
  fields.Optional("cameraCueProfile", profile.camera_cue_profile);
  fields.KeepUnknown(profile.unknown_keys);
}

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_DEFINITIONS_FIELD_LISTS_H_
