#include "foothold/climbing/profile.h"

#include <algorithm>
#include <set>

#include "foothold/climbing/trajectory.h"
#include "runtime/climbing/definitions/rules.h"
#include "runtime/core/spelling.h"
#include "runtime/core/substitute.h"

namespace foothold::climbing {
namespace {

constexpr int64_t kMostInputTicks = 1'000'000;
constexpr float kWarpBudgetSlack = 0.0001F;

void CheckCapsule(Rules& rules, const Profile& profile) {
  const auto check_height = [&](std::string_view field, float height) {
    rules.Positive(field, height);
    rules.Require(height > 2 * profile.capsule_radius, field,
                  Substitute("is {}, but must be above twice capsuleRadius ({})", height,
                             profile.capsule_radius));
  };
  rules.Positive("capsuleRadius", profile.capsule_radius);
  check_height("capsuleHeight", profile.capsule_height);
  check_height("compactCapsuleHeight", profile.compact_capsule_height);
  rules.AtMost("compactCapsuleHeight", profile.compact_capsule_height, "capsuleHeight",
               profile.capsule_height);
  rules.NotNegative("skin", profile.skin);
}

void CheckMovement(Rules& rules, const Profile& profile) {
  rules.NotNegative("groundAcceleration", profile.ground_acceleration);
  rules.NotNegative("groundBraking", profile.ground_braking);
  rules.Between("airControl", profile.air_control, 0, 1);
  rules.Positive("gravity", profile.gravity);
  rules.Positive("jumpSpeed", profile.jump_speed);
  rules.WholeBetween("inputBufferTicks", profile.input_buffer_ticks, 1, kMostInputTicks);
  rules.WholeBetween("coyoteTicks", profile.coyote_ticks, 0, kMostInputTicks);
}

void CheckWeights(Rules& rules, const ScoreWeights& weights) {
  const auto check = [&](std::string_view field, int32_t weight) {
    rules.WholeBetween(field, weight, 0, INT32_MAX);
  };
  check("scoreWeights.direction", weights.direction);
  check("scoreWeights.approachSpeed", weights.approach_speed);
  check("scoreWeights.height", weights.height);
  check("scoreWeights.distance", weights.distance);
  check("scoreWeights.warpTranslation", weights.warp_translation);
  check("scoreWeights.warpRotation", weights.warp_rotation);
  check("scoreWeights.intentMismatch", weights.intent_mismatch);
}

void CheckChoosing(Rules& rules, const Profile& profile) {
  rules.Positive("maxProbeDistance", profile.max_probe_distance);
  rules.Positive("maxObstacleHeight", profile.max_obstacle_height);
  rules.Between("minTopNormalY", profile.min_top_normal_up, 0, 1);
  rules.WholeBetween("pathValidationSegments", profile.path_validation_segments, 2,
                     Trajectory::kMostLegs);
  rules.WholeBetween("probeSectors", profile.probe_sectors, 1, 64);
  rules.WholeBetween("maxCandidates", profile.max_candidates, 1, kMostCandidates);
  rules.Between("autoAssistStrength", profile.auto_assist_strength, 0, 1);
  CheckWeights(rules, profile.score_weights);
  rules.Set("defaultActionIds", profile.default_action_ids);
  rules.Set("allowedActionTags", profile.allowed_action_tags);
  rules.Set("deniedActionTags", profile.denied_action_tags);
  rules.Known("staminaPolicy", profile.stamina_policy, StaminaPolicy::kUseIfPresent);
  rules.Require(
      profile.stamina_policy != StaminaPolicy::kRequireProvider || !profile.stamina_adapter.empty(),
      "staminaAdapter", "must name the provider that staminaPolicy 1 requires");
}

void CheckExecuting(Rules& rules, const Profile& profile) {
  rules.NotNegative("maxWarpResidual", profile.max_warp_residual);
  rules.NotNegative("maxTotalWarpBudget", profile.max_total_warp_budget);
  rules.NotNegative("maxPelvisDeviation", profile.max_pelvis_deviation);
  rules.Positive("maxPlatformSpeed", profile.max_platform_speed);
  rules.NotNegative("dropInitialSpeed", profile.drop_initial_speed);
}

void CheckActions(Rules& rules, const Profile& profile) {
  std::set<std::string_view> ids;
  rules.Each("actions", profile.actions, [&](Rules& entry, const Action& action) {
    const auto check_budget = [&](std::string_view field, float budget) {
      const float total = profile.max_total_warp_budget;
      if (budget > total + kWarpBudgetSlack)
        entry.AtMost(field, budget, "the profile's maxTotalWarpBudget", total);
    };
    entry.Include("", Validate(action));
    entry.Require(ids.insert(action.id).second, "id",
                  Substitute("there is already an action '{}'", action.id),
                  Category::kAlreadyExists);
    check_budget("horizontalWarpBudget", action.horizontal_warp_budget);
    check_budget("verticalWarpBudget", action.vertical_warp_budget);
  });

  rules.Each(
      "defaultActionIds", profile.default_action_ids, [&](Rules& entry, const std::string& id) {
        if (ids.contains(id)) return;
        const Tags known(ids.begin(), ids.end());
        entry.Require(false, "", Substitute("there is no action '{}'{}", id, DidYouMean(id, known)),
                      Category::kNotFound);
      });
}

}  // namespace

const Action* Profile::FindAction(std::string_view id) const {
  const auto found = std::ranges::find(actions, id, &Action::id);
  return found == actions.end() ? nullptr : &*found;
}

Status Validate(const Profile& profile) {
  Rules rules;
  CheckCapsule(rules, profile);
  CheckMovement(rules, profile);
  CheckChoosing(rules, profile);
  CheckExecuting(rules, profile);
  CheckActions(rules, profile);
  return rules.status();
}

}  // namespace foothold::climbing
