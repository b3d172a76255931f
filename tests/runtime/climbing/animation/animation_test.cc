#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <functional>

#include "foothold/climbing/hand_ik.h"
#include "runtime/core/random.h"
#include "tests/runtime/climbing/stage.h"

namespace foothold::climbing {
namespace {

// A run of 3 m along a wall in 30 ticks, straight and at an even 0.1 m a tick.
Action LevelRun() {
  return {.id = "run", .kind = Kind::kWallRun, .landing_forward = 3, .apex_height = 0};
}

struct Runner : Stage {
  explicit Runner(const Action& action, float total_budget = 1.2F)
      : Stage({.max_total_warp_budget = total_budget, .actions = {action}}) {
    wall = Box({{-1, 1, 0}, {9, 2, 6}});
    Leap({0, 0, 2});
    EXPECT_EQ(Begin(), "");
  }
  // Supplies the same root motion until the action ends, and returns the ticks that took.
  int Play(const RootMotion& root) {
    const Tick start = tick;
    while (IsRunning(runtime.phase())) Step({root});
    return static_cast<int>(tick - start);
  }

  BodyHandle wall;
};

TEST(Warp, StretchesRootMotionWithinItsLimitsAndCorrectsTheRest) {
  for (const auto& [root, step] :
       {std::pair{0.08, 0.1}, {0.05, 0.05 * 1.35 + 0.01}, {0.2, 0.2 * 0.75 - 0.01}}) {
    Action action = LevelRun();
    action.max_translation_warp_per_tick = 0.01F;
    Runner runner(action);
    runner.Step({RootMotion{{root, 0, 0}}});
    EXPECT_NEAR(runner.frame.desired_delta.x, step, 1e-6);
    EXPECT_NEAR(runner.frame.actual_delta.x, step, 1e-6);
  }
}

TEST(Warp, TakesRootMotionThatIsTooShortToMeasure) {
  Action action = LevelRun();
  action.landing_forward = action.apex_height = 0;
  Runner runner(action);
  runner.Play({{1e-200, 0, 0}});
  EXPECT_EQ(runner.code(), "climbing.completed");
  EXPECT_EQ(runner.feet(), (Vec3{0, 0, 2}));
}

TEST(Warp, ConvergesWithinItsBudgetsOrFails) {
  // Unstretched, this strays 0.3 m sideways and 0.45 m down.
  const RootMotion stray = {{0.1, -0.01, -0.015}};
  const auto outcome = [&](float horizontal, float vertical, float total) {
    Action action = LevelRun();
    action.root_motion_scale_min = action.root_motion_scale_max = 1;
    action.horizontal_warp_budget = horizontal;
    action.vertical_warp_budget = vertical;
    Runner runner(action, total);
    runner.Play(stray);
    return std::pair{std::string(runner.code()), runner.feet()};
  };
  EXPECT_NEAR(Distance(outcome(0.6F, 0.6F, 1.2F).second, {3, 0, 2}), 0, 1e-6);
  EXPECT_NEAR(Distance(outcome(0.2F, 0.6F, 1.2F).second, {3, -0.1, 2}), 0, 1e-6);
  EXPECT_NEAR(Distance(outcome(0.6F, 0.3F, 1.2F).second, {3, 0, 1.85}), 0, 1e-6);
  EXPECT_NEAR(Distance(outcome(0.6F, 0.6F, 0.6F).second, {3, -0.06, 1.91}), 0, 1e-6);
  EXPECT_EQ(outcome(0.6F, 0.3F, 1.2F).first, "climbing.completed");
  EXPECT_EQ(outcome(0.6F, 0.2F, 1.2F).first, "climbing.warp.budget_exceeded");
}

TEST(Warp, CorrectsEachChannelOnlyInItsWindows) {
  Action action = LevelRun();
  action.root_motion_scale_min = action.root_motion_scale_max = 1;
  action.warp_windows = {{0.1F, 0.2F, true, false, false}, {0.4F, 0.5F, false, true, true}};
  Runner runner(action);
  const RootMotion stray = {{0.1, -0.01, -0.01}, 0.01};
  const auto after = [&](int ticks) {
    while (runner.tick < ticks) runner.Step({stray});
    return Vec3{runner.frame.heading_radians, runner.feet().y, runner.feet().z - 2};
  };
  EXPECT_NEAR(Distance(after(2), {0.02, -0.02, -0.02}), 0, 1e-6);
  EXPECT_NEAR(Distance(after(6), {0.06, 0, -0.06}), 0, 1e-6);
  EXPECT_NEAR(Distance(after(15), {0, -0.09, 0}), 0, 1e-6);
  // From the last window on it must stay within 0.2 m: hypot(0.09 + 0.01 n, 0.01 n) passes that
  // at 9.
  EXPECT_EQ(runner.Play(stray), 9);
  EXPECT_EQ(runner.code(), "climbing.warp.budget_exceeded");
}

TEST(Warp, TurnsWithinItsLimitsFromTheSuppliedFacing) {
  Action action = LevelRun();
  action.max_yaw_warp_radians_per_tick = 0.1F;
  action.facing_warp_budget_radians = 0.25F;
  Runner runner(action);
  runner.Step({RootMotion{{0.1, 0, 0}, 0, Vec2{0, 1}}});
  EXPECT_NEAR(runner.frame.heading_radians, kPi / 2 - 0.1, 1e-6);
  runner.Play({{0.1, 0, 0}});
  EXPECT_NEAR(runner.frame.heading_radians, kPi / 2 - 0.25, 1e-6);
}

TEST(Policy, ASuppliedDeltaIsKeptButStillCollides) {
  Runner free(LevelRun());
  while (IsRunning(free.runtime.phase()))
    free.Step({RootMotion{{0.02, -0.03, 0}}, {}, RootMotionPolicy::kPreserveSuppliedDelta});
  EXPECT_EQ(free.code(), "climbing.completed");
  EXPECT_NEAR(Distance(free.feet(), {0.6, -0.9, 2}), 0, 1e-9);

  Runner blocked(LevelRun());
  while (IsRunning(blocked.runtime.phase()))
    blocked.Step({RootMotion{{0, 0.06, 0}}, {}, RootMotionPolicy::kPreserveSuppliedDelta});
  EXPECT_EQ(blocked.code(), "climbing.warp.budget_exceeded");
  EXPECT_EQ(blocked.tick, 15) << "0.67 m to the wall, and 0.2 m of residual";
}

TEST(Policy, OnlyTheTraversedShapeIsIgnoredAndOnlyForThatCall) {
  Runner runner(LevelRun());
  runner.Box({{-1, 1.2, 0}, {9, 3, 6}});
  const AnimationInput inward = {RootMotion{{0, 0.95, 0}},
                                 {},
                                 RootMotionPolicy::kPreserveSuppliedDelta,
                                 ObstacleCollision::kIgnoreTraversedShape};
  runner.Step(inward);
  EXPECT_NEAR(runner.feet().y, 1.2 - kFootprint, 1e-3);
  runner.Step();
  EXPECT_LE(runner.feet().y, 1 - kFootprint);
}

TEST(Policy, BadInputFailsBeforeTheTickAdvances) {
  Runner runner(LevelRun());
  runner.Step();
  const std::string before = runner.Saved();
  EXPECT_EQ(runner.TryStep({.policy = RootMotionPolicy::kPreserveSuppliedDelta}),
            "climbing.animation.root_motion_missing");
  EXPECT_EQ(runner.TryStep({.policy = static_cast<RootMotionPolicy>(2)}), "climbing.input.invalid");
  EXPECT_EQ(runner.TryStep({.collision = static_cast<ObstacleCollision>(2)}),
            "climbing.input.invalid");
  EXPECT_EQ(runner.TryStep({RootMotion{{std::nan(""), 0, 0}}}), "climbing.input.invalid");
  EXPECT_EQ(runner.TryStep({.pelvis_offset = {0, 0, 0.36}}), "climbing.animation.pelvis_deviation");
  EXPECT_EQ(runner.Saved(), before);
  EXPECT_EQ(runner.TryStep({.pelvis_offset = {0, 0, 0.35}}), "");
  EXPECT_NEAR(runner.frame.limb(Limb::kPelvis).anchor.z, 2 + 0.99 + 0.35, 1e-6);

  runner.world.RemoveBody(runner.wall);
  EXPECT_EQ(runner.TryStep({.collision = ObstacleCollision::kIgnoreTraversedShape}),
            "climbing.link.stale");
  EXPECT_EQ(runner.phase(), "aligning");
}

TEST(Notifies, AnActionThatRequiresThemWaitsForAClipThatHasThem) {
  Action action = Mantle();
  action.required_notifies = ActionOfKind("", Kind::kMantle).required_notifies;
  action.animation = {"mantle_high", "node_7", "Hips", true};
  action.camera_cue = "close";
  Stage stage(ProfileOf({action}));
  stage.Block(1, 4, 1.4);
  EXPECT_EQ(stage.Begin(), "climbing.animation.notify_missing");
  Clip clip = {
      "mantle", "mantle_high", {{"land", 0.75}, {"contact.left_hand", 0.25}, {"footstep", 0.1}}};
  EXPECT_EQ(stage.runtime.ValidateClip(clip).code, "climbing.animation.notify_missing");
  clip.notifies.push_back({"contact.right_hand", 0.5});
  EXPECT_EQ(stage.runtime.ValidateClip({"mantle", "other", clip.notifies}).code,
            "climbing.animation.clip_mismatch");
  ASSERT_TRUE(stage.runtime.ValidateClip(clip).ok());

  stage.Step();
  EXPECT_EQ(stage.frame.pose_owner, PoseOwner::kLocomotion);
  ASSERT_EQ(stage.Begin(), "");
  ASSERT_TRUE(stage.runtime.Reload(Shared(ProfileOf({Mantle()}))).ok());
  const std::vector<Frame> frames = stage.Finish();
  for (size_t i = 0; i < frames.size(); ++i) {
    EXPECT_EQ(frames[i].pose_owner, PoseOwner::kAction);
    EXPECT_EQ(frames[i].action->animation, action.animation);
    EXPECT_EQ(frames[i].action->camera_cue, "close");
    EXPECT_EQ(frames[i].limb(Limb::kLeftHand).weight, i >= 11 && i < 35 ? 1 : 0) << i;
    EXPECT_EQ(frames[i].limb(Limb::kRightHand).weight, i >= 23 && i < 35 ? 1 : 0) << i;
  }
  EXPECT_EQ(stage.events, "started contact_left_hand contact_right_hand landed completed ");
  stage.Step();
  EXPECT_EQ(stage.frame.pose_owner, PoseOwner::kLocomotion);
}

TEST(Notifies, ConstraintsSetTheWeightsAndTheLargestWins) {
  Action action = Mantle();
  action.contact_constraints = {{Limb::kLeftHand, 0.25F, 0.75F, 0.4F},
                                {Limb::kLeftHand, 0.5F, 0.6F, 0.9F},
                                {Limb::kRightFoot, 0, 1, 0.5F}};
  Stage stage(ProfileOf({action}));
  stage.Block(1, 4, 1.4);
  ASSERT_EQ(stage.Begin(), "");
  const std::vector<Frame> frames = stage.Finish();
  for (const auto& [index, weight] :
       {std::pair{10, 0.F}, {11, 0.4F}, {23, 0.9F}, {35, 0.4F}, {36, 0.F}}) {
    EXPECT_EQ(frames[index].limb(Limb::kLeftHand).weight, weight);
    EXPECT_EQ(frames[index].limb(Limb::kRightFoot).weight, 0.5);
  }
  EXPECT_EQ(stage.events, "started contact_left_hand landed completed ");
}

TEST(Notifies, TheCompactCapsuleFitsAWindowFromItsTickUntilLand) {
  Stage stage;
  stage.Block(0.4, 0.6, 0.9);
  stage.Block(0.4, 0.6, 4, 2.3);
  ASSERT_TRUE(stage.runtime.Place(stage.world, {0.05, 0, 0}).ok());
  EXPECT_EQ(stage.Begin(), "climbing.candidate.path_blocked");
  ASSERT_TRUE(
      stage.runtime.ValidateClip({"vault", "", {{"collision.compact", 0.25}, {"land", 0.9}}}).ok());
  ASSERT_EQ(stage.Begin(), "");
  const std::vector<Frame> frames = stage.Finish();
  for (size_t i = 0; i < frames.size(); ++i) EXPECT_EQ(frames[i].compact, i >= 8 && i < 32) << i;
  EXPECT_EQ(stage.code(), "climbing.completed");
}

struct Combo : Stage {
  static Action Flowing(Action action, Tags tags) {
    action.combo_tags = std::move(tags);
    return action;
  }
  static Profile Actions() {
    Action first = Flowing(Vault(), {"other", "chain"});
    first.branch_windows = {{0.75F, 0.9F, "chain"}};
    Action plain = Mantle();
    plain.id = "a_plain";
    plain.min_height = 0;
    Action follow = Flowing(plain, {"chain"});
    follow.id = "follow";
    first.selection_bias = -9;
    first.max_depth = 1;
    return ProfileOf({first, plain, follow});
  }
  Combo() : Stage(Actions()) {
    Block(1, 1.4, 0.7);
    Block(2.9, 6, 1.5);
  }
};

TEST(Branch, OpensInItsWindowForActionsWithItsTag) {
  Combo stage;
  ASSERT_EQ(stage.Begin(), "");
  stage.Run(26);
  EXPECT_FALSE(stage.frame.branch_open);
  EXPECT_EQ(stage.Begin(), "climbing.execution.busy");
  stage.Step();
  EXPECT_TRUE(stage.frame.branch_open);
  EXPECT_EQ(stage.frame.combo_tag, "chain");
  EXPECT_EQ(stage.Begin("a_plain"), "climbing.candidate.no_match");
  EXPECT_EQ(stage.Chosen().cost.combo, -250'000);
  ASSERT_EQ(stage.Begin(), "");
  stage.Finish();
  EXPECT_EQ(stage.frame.action->id, "follow");
  EXPECT_EQ(stage.frame.execution_id, 2);
  EXPECT_EQ(stage.events, "started completed started landed completed ");
  EXPECT_NEAR(stage.feet().z, 1.5, 1e-9);
}

TEST(Branch, FollowsTheNotifiesOfAClipThatHasThem) {
  Combo stage;
  ASSERT_TRUE(
      stage.runtime.ValidateClip({"vault", "", {{"branch.open", 0.5}, {"branch.close", 0.8}}})
          .ok());
  ASSERT_EQ(stage.Begin(), "");
  const std::vector<Frame> frames = stage.Finish();
  for (size_t i = 0; i < frames.size(); ++i)
    EXPECT_EQ(frames[i].branch_open, i >= 17 && i < 28) << i;
  EXPECT_EQ(frames[20].combo_tag, "other");
  EXPECT_EQ(frames[27].combo_tag, "chain");
}

TEST(Branch, FlowFavoursAComboJustAfterItsActionAndPrecisionDoesNot) {
  Combo stage;
  ASSERT_EQ(stage.Begin(), "");
  stage.Finish();
  EXPECT_EQ(stage.Chosen().action->id, "follow");
  ASSERT_TRUE(stage.runtime.SetMode(Mode::kPrecision).ok());
  EXPECT_EQ(stage.Chosen().action->id, "a_plain");
  ASSERT_TRUE(stage.runtime.SetMode(Mode::kFlow).ok());
  stage.Run(8);
  EXPECT_EQ(stage.Chosen().action->id, "a_plain");
}

TEST(RootTrack, IsSampledInTheWorldsFrameAndMirrored) {
  const RootTrack track = {{{0, {}}, {0.5, {1, 0.2, 0}, 0.4}, {1, {1, 0.2, 2}, 0.4, {0, 0.1, 0}}}};
  const AnimationInput input = track.Sample(0.25, 0.75, kPi / 2, /*mirrored=*/true);
  EXPECT_NEAR(Distance(input.root_motion->translation, {0.1, 0.5, 1}), 0, 1e-12);
  EXPECT_NEAR(input.root_motion->yaw_radians, -0.2, 1e-12);
  EXPECT_NEAR(Distance(input.pelvis_offset, {0.05, 0, 0}), 0, 1e-12);
}

RC_GTEST_PROP(HandIk, KeepsTheBonesAndGetsAsNearAsTheyReach, (uint64_t seed)) {
  RandomStream random(seed, "arm");
  const auto point = [&] {
    return Vec3{random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)};
  };
  Arm arm = {point(), point(), point()};
  if (random.Chance(0.2)) arm.elbow = Lerp(arm.shoulder, arm.hand, 0.5);
  Frame frame;
  frame.limbs[0] = {point() * 2, random.Chance(0.5) ? 1 : random.Uniform()};
  const auto [left, right] = SolveHands(frame, arm, arm);
  RC_ASSERT(right.arm.hand == arm.hand);

  const double upper = Distance(arm.shoulder, arm.elbow);
  const double lower = Distance(arm.elbow, arm.hand);
  const Vec3 goal = Lerp(arm.hand, frame.limbs[0].anchor, frame.limbs[0].weight);
  const double away = Distance(arm.shoulder, goal);
  RC_ASSERT(std::abs(Distance(left.arm.hand, goal) -
                     std::max({0.0, away - upper - lower, std::abs(upper - lower) - away})) < 1e-6);
  RC_ASSERT(Distance(arm.shoulder + Rotate(left.upper_turn, arm.elbow - arm.shoulder),
                     left.arm.elbow) < 1e-6);
  RC_ASSERT(Distance(left.arm.elbow + Rotate(left.lower_turn, arm.hand - arm.elbow),
                     left.arm.hand) < 1e-6);
}

}  // namespace
}  // namespace foothold::climbing
