// The fields of the definitions and of a runtime's state, listed once for JSON and for Archive.
//
// `fields` is the codec's Fields (codec/fields.h) or the ArchiveFields of runtime_persist.cc. Both
// check types only. Validate() checks the ranges.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_FIELD_LISTS_H_
#define FOOTHOLD_RUNTIME_CLIMBING_FIELD_LISTS_H_

#include <type_traits>

#include "foothold/climbing/snapshot.h"

namespace foothold::climbing {

// An enum whose values run from 0 to `last`. JSON holds its NameOf(), or else its number.
template <typename Enum, bool kByName>
struct EnumField {
  Enum& value;
  Enum last;
};
template <typename Enum>
EnumField<Enum, true> Named(Enum& value, Enum last) {
  return {value, last};
}
template <typename Enum>
EnumField<Enum, false> Numbered(Enum& value, std::type_identity_t<Enum> last) {
  return {value, last};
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

void Describe(auto& fields, Clip::Notify& notify) {
  fields.Required("name", notify.name).Required("time", notify.time);
}

void Describe(auto& fields, Clip& clip) {
  fields.Required("actionId", clip.action_id).Required("name", clip.name);
  fields.Required("notifies", clip.notifies);
}

void Describe(auto& fields, Support& support) {
  fields.Required("body", support.body).Required("shape", support.shape);
  fields.Required("bodyId", support.body_id).Required("shapeId", support.shape_id);
  fields.Required("pose", support.pose);
}

void Describe(auto& fields, Trajectory::Knot& knot) {
  fields.Required("feet", knot.point).Required("progress", knot.progress);
}

void Describe(auto& fields, Trajectory& trajectory) {
  fields.Required("timing", Numbered(trajectory.timing, Trajectory::Timing::kEachLegEased));
  fields.Required("knots", trajectory.knots);
}

void Describe(auto& fields, ClaimRecord& record) {
  fields.Required("graphName", record.graph_name).Required("graphId", record.graph_id);
  fields.Required("graphGeneration", record.generation).Required("body", record.body);
  fields.Required("nodeId", record.node_id).Required("slot", record.slot);
  fields.Required("agentId", record.occupant.agent);
  fields.Required("executionId", record.occupant.execution).Required("ticket", record.ticket);
}

void Describe(auto& fields, BufferedPress& press) {
  fields.Required("command", Numbered(press.command, Command::kCrouch));
  fields.Required("tick", press.tick);
}

// Where a move takes place.
void DescribePlace(auto& fields, Candidate& move) {
  Grip& grip = move.grip;
  fields.Required("obstacle", move.support).Required("landing", move.landing);
  fields.Required("grip", grip.position).Required("normal", grip.normal);
  fields.Required("tangent", grip.tangent).Required("leftHand", grip.left_hand);
  fields.Required("rightHand", grip.right_hand).Required("feetSocket", grip.feet);
  fields.Required("support", Numbered(move.hang, Hang::kFree));
  fields.Required("startHeading", move.start_heading).Required("endHeading", move.end_heading);
}

// What changes while an execution runs. The oldest snapshots lack the two contact flags.
void DescribeProgress(auto& fields, Execution& execution, bool requires_contacts) {
  fields.Required("elapsedSeconds", execution.elapsed_seconds);
  fields.Required("obstaclePose", execution.last_pose).Optional("residual", execution.residual);
  fields.Optional("horizontalWarpUsed", execution.warp.horizontal);
  fields.Optional("verticalWarpUsed", execution.warp.vertical);
  fields.Optional("facingWarpUsed", execution.warp.facing_radians);
  fields.RequiredIf(requires_contacts, "leftContactEmitted", execution.left_contact);
  fields.RequiredIf(requires_contacts, "rightContactEmitted", execution.right_contact);
  fields.Optional("handsReleased", execution.hands_released);
  fields.Optional("compactCollision", execution.wants_compact);
  fields.Optional("branchWindowOpen", execution.branch_notified);
  fields.Optional("leftFootSupported", execution.foot_support.left);
  fields.Optional("rightFootSupported", execution.foot_support.right);
}

// All of a Locomotion except its body.
void DescribeInput(auto& fields, Locomotion& own) {
  fields.Required("compact", own.compact).Required("mode", Numbered(own.mode, Mode::kPrecision));
  fields.Required("presses", own.presses).Required("clips", own.clips);
  fields.Required("nextStep", own.next_step).Required("latestTick", own.latest);
  fields.Required("groundedAt", own.grounded_at).Required("completedAt", own.completed_at);
}

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_FIELD_LISTS_H_
