#include "foothold/climbing/action.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "runtime/climbing/definitions/rules.h"

namespace foothold::climbing {
namespace {

Tags UsualNotifies(Kind kind) {
  switch (kind) {
    case Kind::kVault:
      return {"contact.left_hand", "land"};
    case Kind::kMantle:
    case Kind::kClimbUp:
    case Kind::kLadderDismount:
      return {"contact.left_hand", "contact.right_hand", "land"};
    case Kind::kSlide:
      return {"collision.compact", "land"};
    case Kind::kWallRun:
    case Kind::kBeamBalance:
      return {};
    default:
      return {"contact.left_hand", "contact.right_hand"};
  }
}

void CheckSpan(Rules& rules, std::string_view min_field, float min, std::string_view max_field,
               float max) {
  rules.NotNegative(min_field, min);
  rules.AtLeast(max_field, max, min_field, min);
}

void CheckConditions(Rules& rules, const Action& action) {
  CheckSpan(rules, "minHeight", action.min_height, "maxHeight", action.max_height);
  CheckSpan(rules, "minDepth", action.min_depth, "maxDepth", action.max_depth);
  CheckSpan(rules, "minDistance", action.min_distance, "maxDistance", action.max_distance);
  rules.NotNegative("minSpeed", action.min_speed);
  rules.Between("minSurfaceNormalY", action.min_surface_normal_up, -1, 1);
  rules.Between("maxSlopeRadians", action.max_slope_radians, 0, Action{}.max_slope_radians);
  rules.NotNegative("maxCurvature", action.max_curvature);
  rules.WholeBetween("sourceModes", action.source_modes, 1, kGrounded | kAirborne | kClimbing);
  rules.Known("requiredCommand", action.required_command, Command::kCrouch);
  rules.Known("probeRecipe", action.probe_recipe, Recipe::kAnchorGraph);
  rules.Set("tags", action.tags);
  rules.Set("requiredSupportTags", action.required_support_tags);
  rules.Set("requiredConditionTags", action.required_condition_tags);
  rules.Set("requiredNotifies", action.required_notifies);
  rules.NotNegative("staminaCost", action.stamina_cost);
}

void CheckMotion(Rules& rules, const Action& action) {
  rules.Require(action.duration_ns > 0, "durationNs", "must be above 0");
  rules.Known("trajectory", action.trajectory, PathShape::kAnchorToAnchor);
  rules.NotNegative("landingForward", action.landing_forward);
  rules.NotNegative("apexHeight", action.apex_height);
  rules.NotNegative("hangBodyOffset", action.hang_body_offset);
  rules.Positive("hangFeetBelowLedge", action.hang_feet_below_ledge);
  rules.Positive("handSpacing", action.hand_spacing);
  rules.Between("cancelWindowStart", action.cancel_window_start, 0, 1);
  rules.Between("cancelWindowEnd", action.cancel_window_end, 0, 1);
  rules.AtLeast("cancelWindowEnd", action.cancel_window_end, "cancelWindowStart",
                action.cancel_window_start);
  rules.Known("landingPolicy", action.landing_policy, LandingPolicy::kStop);
  rules.Known("terminalVelocityPolicy", action.terminal_velocity_policy,
              TerminalVelocityPolicy::kZeroVertical);
}

void CheckWindow(Rules& rules, float start, float end) {
  rules.Require(0 <= start && start < end && end <= 1, "", "must have 0 <= start < end <= 1");
}

void CheckWarping(Rules& rules, const Action& action) {
  rules.Positive("rootMotionScaleMin", action.root_motion_scale_min);
  rules.AtLeast("rootMotionScaleMax", action.root_motion_scale_max, "rootMotionScaleMin",
                action.root_motion_scale_min);
  rules.Require(action.root_motion_scale_max <= 4, "rootMotionScaleMax", "must be at most 4");
  rules.Positive("maxTranslationWarpPerTick", action.max_translation_warp_per_tick);
  rules.Positive("maxYawWarpRadiansPerTick", action.max_yaw_warp_radians_per_tick);
  rules.NotNegative("horizontalWarpBudget", action.horizontal_warp_budget);
  rules.NotNegative("verticalWarpBudget", action.vertical_warp_budget);
  rules.NotNegative("facingWarpBudgetRadians", action.facing_warp_budget_radians);

  float previous_end = 0;
  rules.Each("warpWindows", action.warp_windows, [&](Rules& entry, const WarpWindow& window) {
    CheckWindow(entry, window.start, window.end);
    entry.Require(window.start >= previous_end, "", "must not overlap the previous window");
    entry.Require(window.horizontal || window.vertical || window.facing, "",
                  "must enable horizontal, vertical or facing");
    previous_end = window.end;
  });
}

void CheckCues(Rules& rules, const Action& action) {
  rules.NotEmpty("animation.rootBone", action.animation.root_bone);
  rules.Set("eventMetadata", action.event_metadata);
  rules.Set("comboTags", action.combo_tags);

  const std::set<std::string_view> combo_tags(action.combo_tags.begin(), action.combo_tags.end());
  rules.Each("branchWindows", action.branch_windows, [&](Rules& entry, const BranchWindow& window) {
    CheckWindow(entry, window.start, window.end);
    entry.Require(combo_tags.contains(window.combo_tag), "comboTag",
                  "must be one of the action's comboTags");
  });
  rules.Each("contactConstraints", action.contact_constraints,
             [](Rules& entry, const ContactConstraint& contact) {
               entry.Known("target", contact.target, Limb::kPelvis);
               CheckWindow(entry, contact.start, contact.end);
               entry.Between("maxWeight", contact.max_weight, 0, 1);
             });
}

}  // namespace

bool Contains(const Tags& tags, std::string_view tag) {
  return std::ranges::find(tags, tag) != tags.end();
}

bool ContainsAll(const Tags& tags, const Tags& required) {
  return std::ranges::all_of(required, [&](const std::string& tag) { return Contains(tags, tag); });
}

std::string_view NameOf(Kind kind) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"vault", "mantle", "ledge_grab", "climb_up", "shimmy", "corner_inner", "corner_outer",
       "ledge_jump", "climb_down", "ladder_mount", "ladder_climb", "ladder_dismount", "wall_run",
       "slide", "beam_balance", "pole_swing", "bar_swing"});
  return kNames.at(static_cast<size_t>(kind));
}

Recipe RecipeOf(Kind kind) {
  switch (kind) {
    case Kind::kVault:
    case Kind::kMantle:
      return Recipe::kObstacle;
    case Kind::kLedgeGrab:
    case Kind::kClimbUp:
      return Recipe::kLedge;
    case Kind::kWallRun:
      return Recipe::kWall;
    case Kind::kSlide:
      return Recipe::kGround;
    default:
      return Recipe::kAnchorGraph;
  }
}

Action ActionOfKind(std::string id, Kind kind) {
  return {.id = std::move(id), .kind = kind, .required_notifies = UsualNotifies(kind)};
}

Status Validate(const Action& action) {
  Rules rules;
  rules.NotEmpty("id", action.id);
  rules.Known("kind", action.kind, Kind::kBarSwing);
  rules.WholeBetween("repetitionPenalty", action.repetition_penalty, 0, INT32_MAX);
  CheckConditions(rules, action);
  CheckMotion(rules, action);
  CheckWarping(rules, action);
  CheckCues(rules, action);
  return rules.status();
}

}  // namespace foothold::climbing
