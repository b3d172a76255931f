// Definitions that a program builds. The codec's tests cover the ranges themselves.
#include <gmock/gmock.h>

#include <limits>

#include "foothold/climbing/action.h"
#include "foothold/climbing/profile.h"

namespace foothold::climbing {
namespace {

using testing::ElementsAre;

// Spoils each of `numbers` in turn. They are parts of `profile`.
void ExpectOnlyFinite(const Profile& profile, const std::vector<float*>& numbers) {
  using Limits = std::numeric_limits<float>;
  for (size_t i = 0; i < numbers.size(); ++i) {
    const float good = *numbers[i];
    for (const float bad : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
      *numbers[i] = bad;
      EXPECT_FALSE(Validate(profile).ok()) << "number " << i << " is " << bad;
    }
    *numbers[i] = good;
    EXPECT_TRUE(Validate(profile).ok());
  }
}

TEST(Validation, NoNumberMayBeNanOrInfinite) {
  Profile p = {.actions = {{.id = "a",
                            .combo_tags = {"c"},
                            .warp_windows = {{}},
                            .branch_windows = {{0, 1, "c"}},
                            .contact_constraints = {{}}}}};
  ExpectOnlyFinite(
      p, {&p.capsule_radius, &p.capsule_height, &p.compact_capsule_height, &p.skin,
          &p.ground_acceleration, &p.ground_braking, &p.air_control, &p.gravity, &p.jump_speed,
          &p.max_probe_distance, &p.max_obstacle_height, &p.min_top_normal_up,
          &p.auto_assist_strength, &p.max_warp_residual, &p.max_total_warp_budget,
          &p.max_pelvis_deviation, &p.max_platform_speed, &p.drop_initial_speed});
  Action& a = p.actions[0];
  ExpectOnlyFinite(
      p, {&a.min_height, &a.max_height, &a.min_speed, &a.min_depth, &a.max_depth, &a.min_distance,
          &a.max_distance, &a.min_surface_normal_up, &a.max_slope_radians, &a.max_curvature,
          &a.stamina_cost, &a.landing_forward, &a.apex_height, &a.hang_body_offset,
          &a.hang_feet_below_ledge, &a.hand_spacing, &a.cancel_window_start, &a.cancel_window_end});
  ExpectOnlyFinite(
      p, {&a.root_motion_scale_min, &a.root_motion_scale_max, &a.max_translation_warp_per_tick,
          &a.max_yaw_warp_radians_per_tick, &a.horizontal_warp_budget, &a.vertical_warp_budget,
          &a.facing_warp_budget_radians, &a.warp_windows[0].start, &a.warp_windows[0].end,
          &a.branch_windows[0].start, &a.branch_windows[0].end, &a.contact_constraints[0].start,
          &a.contact_constraints[0].end, &a.contact_constraints[0].max_weight});
}

TEST(Validation, NoEnumMayBeOutOfRange) {
  const auto place = [](Action action) {
    action.id = "a";
    return Validate(action).error().where;
  };
  EXPECT_EQ(place({.kind = Kind{17}}), "kind");
  EXPECT_EQ(place({.source_modes = 8}), "sourceModes");
  EXPECT_EQ(place({.required_command = Command{6}}), "requiredCommand");
  EXPECT_EQ(place({.probe_recipe = Recipe{6}}), "probeRecipe");
  EXPECT_EQ(place({.trajectory = PathShape{4}}), "trajectory");
  EXPECT_EQ(place({.landing_policy = LandingPolicy{3}}), "landingPolicy");
  EXPECT_EQ(place({.terminal_velocity_policy = TerminalVelocityPolicy{3}}),
            "terminalVelocityPolicy");
  EXPECT_EQ(place({.contact_constraints = {{Limb{5}}}}), "contactConstraints.0.target");
  EXPECT_EQ(Validate(Profile{.stamina_policy = StaminaPolicy{3}}).error().where, "staminaPolicy");
}

TEST(Validation, AMessageNamesTheOtherField) {
  EXPECT_EQ(Validate(Profile{.capsule_height = 1.1F}).error().ToString(),
            "compactCapsuleHeight: is 1.2, but must be at most capsuleHeight (1.1)");
  EXPECT_EQ(
      Validate(Profile{.default_action_ids = {"valut"}, .actions = {{"vault"}}}).error().ToString(),
      "defaultActionIds.0: there is no action 'valut'; did you mean 'vault'?");
}

TEST(Kinds, HaveTheirNamesRecipesAndNotifies) {
  std::vector<std::string> rows;
  for (uint8_t number = 0; number <= 16; ++number) {
    const Action action = ActionOfKind("a", Kind{number});
    EXPECT_TRUE(Validate(action).ok());
    rows.push_back(
        std::format("{} {}", NameOf(action.kind), static_cast<int>(RecipeOf(action.kind))));
    for (const std::string& notify : action.required_notifies)
      rows.back() += " " + notify.substr(notify.find('.') + 1);
  }
  EXPECT_THAT(
      rows, ElementsAre("vault 1 left_hand land", "mantle 1 left_hand right_hand land",
                        "ledge_grab 2 left_hand right_hand", "climb_up 2 left_hand right_hand land",
                        "shimmy 5 left_hand right_hand", "corner_inner 5 left_hand right_hand",
                        "corner_outer 5 left_hand right_hand", "ledge_jump 5 left_hand right_hand",
                        "climb_down 5 left_hand right_hand", "ladder_mount 5 left_hand right_hand",
                        "ladder_climb 5 left_hand right_hand",
                        "ladder_dismount 5 left_hand right_hand land", "wall_run 3",
                        "slide 4 compact land", "beam_balance 5",
                        "pole_swing 5 left_hand right_hand", "bar_swing 5 left_hand right_hand"));
}

TEST(Profile, FindsAnActionInAnyOrder) {
  const Profile profile = {.actions = {{"b"}, {"a"}}};
  EXPECT_EQ(profile.FindAction("a"), &profile.actions[1]);
  EXPECT_EQ(profile.FindAction("c"), nullptr);
}

}  // namespace
}  // namespace foothold::climbing
