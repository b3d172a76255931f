// The ways that actions take, and what they do when the world moves.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "tests/runtime/climbing/stage.h"

namespace foothold::climbing {
namespace {

double Highest(const std::vector<Frame>& frames) {
  double highest = -kInfinity;
  for (const Frame& frame : frames) highest = std::max(highest, frame.feet.z);
  return highest;
}

// Hangs at (0.67, 0, 1.45) from a wall 3 m high.
BodyHandle HangFromWall(Stage& stage) {
  const BodyHandle wall = stage.Block(1, 4, 3);
  stage.Leap({0.3, 0, 1.3});
  EXPECT_EQ(stage.Begin(), "");
  stage.Finish();
  EXPECT_EQ(stage.phase(), "hanging");
  stage.events.clear();
  return wall;
}

TEST(Mantle, LiftsCrossesAndSetsDown) {
  Stage stage;
  stage.Block(1, 4, 1.4);
  ASSERT_EQ(stage.Begin(), "");
  EXPECT_EQ(stage.phase(), "requested");
  Vec3 feet;
  std::vector<std::string_view> phases;
  const std::vector<Frame> frames = stage.Finish();
  ASSERT_EQ(frames.size(), 48);
  for (size_t i = 0; i < frames.size(); ++i) {
    const Frame& frame = frames[i];
    const double t = frame.normalized_time;
    EXPECT_NEAR(t, (i + 1) / 48.0, 1e-9);
    const auto eased = [&](double from, double to) {
      return SmoothStep(std::clamp((t - from) / (to - from), 0.0, 1.0));
    };
    EXPECT_NEAR(Distance(frame.feet, {1.83 * eased(0.4, 0.85), 0,
                                      1.43 * eased(0, 0.4) - 0.03 * eased(0.85, 1)}),
                0, 1e-6);
    EXPECT_NEAR(Distance(frame.feet, feet + frame.actual_delta) +
                    Distance(frame.actual_delta, frame.desired_delta) + Length(frame.residual),
                0, 1e-6);
    feet = frame.feet;
    if (phases.empty() || phases.back() != NameOf(frame.phase))
      phases.push_back(NameOf(frame.phase));
  }
  EXPECT_EQ(phases, (std::vector<std::string_view>{"aligning", "launching", "climbing", "landing",
                                                   "recovering", "completed"}));
  EXPECT_EQ(stage.events, "started landed completed ");
  EXPECT_EQ(stage.code(), "climbing.completed");
  EXPECT_TRUE(stage.frame.grounded);
}

TEST(Mantle, CanArcInstead) {
  Action action = Mantle();
  action.trajectory = PathShape::kBallisticArc;
  Stage stage(ProfileOf({action}));
  stage.Block(1, 4, 1.4);
  ASSERT_EQ(stage.Begin(), "");
  EXPECT_NEAR(stage.Finish()[11].feet.x, 1.83 / 4, 1e-6);
  EXPECT_EQ(stage.code(), "climbing.completed");
}

TEST(Vault, ClearsTheTopWhateverItsApexAndWhereverItBegins) {
  for (const float apex : {0.F, 0.3F, 1.5F}) {
    for (const double face : {0.33, 0.4, 0.7, 1.2}) {
      for (const double depth : {0.01, 0.4, 1.2, 1.4, 3.0}) {
        Action action = Vault();
        action.apex_height = apex;
        Stage stage(ProfileOf({action}));
        stage.Block(face, face + depth, 0.9);
        ASSERT_EQ(stage.Begin(), "") << apex << " " << face << " " << depth;
        const double highest = Highest(stage.Finish());
        EXPECT_EQ(stage.events, "started landed completed ");
        EXPECT_NEAR(stage.feet().z, depth > 1.33 ? 0.9 : 0, 1e-9)
            << "it comes down beyond, or on a deep top";
        if (apex == 1.5F && face > 1 && depth < 1) EXPECT_GE(highest, 1.49);
        if (apex == 0) EXPECT_LT(highest, 1.8);
      }
    }
  }
}

TEST(Landing, HandsOnTheVelocityThatItsPoliciesLeave) {
  // The last of 12 chords of a parabola 2 m high and 2.33 m long, travelled in 0.05 s.
  const Vec3 last = {2.33 / 0.6, 0, -2 * 4 * (11.0 / 144) / 0.05};
  using enum LandingPolicy;
  using enum TerminalVelocityPolicy;
  for (const auto& [landing, terminal, expected] : {std::tuple{kKeepMomentum, kKeep, last},
                                                    {kKeepMomentum, kRemoveUpward, last},
                                                    {kKeepMomentum, kZeroVertical, Vec3{last.x}},
                                                    {kMatchGround, kKeep, Vec3{last.x}},
                                                    {kStop, kKeep, Vec3{}}}) {
    Action action = Vault();
    action.apex_height = 2;
    action.landing_policy = landing;
    action.terminal_velocity_policy = terminal;
    Stage stage(ProfileOf({action}));
    stage.Block(1, 1.4, 0.7);
    ASSERT_EQ(stage.Begin(), "");
    stage.Finish();
    EXPECT_NEAR(Distance(*stage.frame.exit_velocity, expected), 0, 1e-4);
    EXPECT_NEAR(stage.runtime.body().velocity.x, expected.x, 1e-4);
  }
}

TEST(Landing, KeepsOrRemovesAnUpwardSpeed) {
  for (const TerminalVelocityPolicy policy :
       {TerminalVelocityPolicy::kKeep, TerminalVelocityPolicy::kRemoveUpward}) {
    Stage stage(ProfileOf({{.id = "run",
                            .kind = Kind::kWallRun,
                            .landing_forward = 3,
                            .landing_policy = LandingPolicy::kKeepMomentum,
                            .terminal_velocity_policy = policy}}));
    stage.Box({{-1, 0.5, 0}, {5, 1, 3}});
    ASSERT_EQ(stage.Begin(), "");
    while (IsRunning(stage.runtime.phase()))
      stage.Step({RootMotion{{0.1, 0, 0.02}}, {}, RootMotionPolicy::kPreserveSuppliedDelta});
    EXPECT_NEAR(stage.runtime.body().velocity.z, policy == TerminalVelocityPolicy::kKeep ? 1.2 : 0,
                1e-9);
  }
}

TEST(Hang, IsBracedOnAWallAndClimbsUp) {
  Stage stage;
  HangFromWall(stage);
  stage.Run(30);
  EXPECT_NEAR(Distance(stage.feet(), {1 - kFootprint, 0, 1.45}), 0, 1e-6);
  EXPECT_EQ(stage.frame.hang, Hang::kBraced);
  EXPECT_EQ(stage.frame.limb(Limb::kRightFoot).weight, 1);
  EXPECT_NEAR(Distance(stage.frame.limb(Limb::kRightHand).anchor, {1, -0.21, 3}), 0, 1e-6);
  EXPECT_EQ(stage.Begin(), "climbing.execution.busy");

  const BodyHandle crate = stage.Block(1.5, 2.5, 4, 3);
  EXPECT_FALSE(stage.runtime.ClimbUp(stage.context()).ok());
  stage.world.RemoveBody(crate);
  ASSERT_TRUE(stage.runtime.ClimbUp(stage.context()).ok());
  stage.Finish();
  EXPECT_EQ(stage.events, "started landed completed ");
  EXPECT_NEAR(Distance(stage.feet(), {1.83, 0, 3}), 0, 1e-6);
}

TEST(Hang, GivesWeightOnlyToAFootThatHasAWall) {
  Action grab = Grab();
  grab.contact_constraints = {{Limb::kLeftFoot, 0, 1, 0.5F}, {Limb::kRightFoot, 0, 1, 0.5F}};
  Stage stage(ProfileOf({grab}));
  // The feet hang at 1.45 m, 0.105 m to either side, under a wall that ends at 2 m.
  stage.Block(1, 4, 3, 2);
  const BodyHandle post = stage.Box({{1, 0.05, 0}, {2, 1, 2}});
  stage.Leap({0.5, 0, 1.3});
  ASSERT_EQ(stage.Begin(), "");
  for (const Frame& frame : stage.Finish()) EXPECT_EQ(frame.limb(Limb::kRightFoot).weight, 0);
  EXPECT_EQ(stage.frame.hang, Hang::kBraced);
  EXPECT_EQ(stage.frame.foot_support, (FootSupport{.left = true}));
  EXPECT_EQ(stage.runtime.Inspect().foot_support, stage.frame.foot_support);
  EXPECT_EQ(stage.frame.limb(Limb::kLeftFoot).weight, 1);

  stage.world.RemoveBody(post);
  stage.Step();
  EXPECT_EQ(stage.frame.foot_support, FootSupport{});
  EXPECT_EQ(stage.frame.limb(Limb::kLeftFoot).weight, 0);
}

TEST(Hang, KeepsTheActionsDistances) {
  Action grab = Grab();
  grab.hang_body_offset = 0.2F;
  grab.hang_feet_below_ledge = 1.7F;
  grab.hand_spacing = 0.6F;
  Stage stage(ProfileOf({grab}));
  HangFromWall(stage);
  EXPECT_NEAR(Distance(stage.feet(), {0.47, 0, 1.3}), 0, 1e-6);
  EXPECT_NEAR(stage.frame.limb(Limb::kLeftHand).anchor.y, 0.3, 1e-6);
}

TEST(Hang, IsClimbedFromEvenBeyondTheProbesReach) {
  Action grab = Grab();
  grab.hang_body_offset = 1;
  grab.hang_feet_below_ledge = 1.9F;
  Stage stage(ProfileOf({grab, Mantle()}));
  HangFromWall(stage);
  ASSERT_TRUE(stage.runtime.ClimbUp(stage.context()).ok());
  stage.Finish();
  EXPECT_NEAR(stage.feet().z, 3, 1e-9);
}

TEST(Hang, IsNotTakenWhileRisingOrWithTheFeetInTheFloor) {
  Stage rising;
  rising.Block(1, 4, 3);
  rising.Leap({0.3, 0, 1.3}, 0.1);
  EXPECT_EQ(rising.VerdictOf("grab"), "source_mode_rejected");
  Stage low;
  low.Block(1, 4, 1.4);
  low.Leap({0.3, 0, 0.5});
  EXPECT_EQ(low.VerdictOf("grab"), "clearance_blocked");
}

TEST(Drop, FallsUnderTheWorldsGravityAndCompletes) {
  Stage stage;
  HangFromWall(stage);
  ASSERT_EQ(stage.Press(Command::kDrop), "");
  stage.Run(12);
  EXPECT_EQ(stage.phase(), "dropping");
  EXPECT_NEAR(stage.feet().z, 1.45 - 1.5 * 0.2 - 9.81 * 0.2 * 0.2 / 2, 1e-6);
  stage.Finish();
  EXPECT_EQ(stage.events, "dropped landed completed ");
  EXPECT_EQ(stage.feet().z, 0);
  EXPECT_EQ(stage.runtime.Drop(stage.context()).code, "climbing.execution.not_holding");
}

TEST(Slide, GoesUnderAndStaysCompactWhileThereIsNoRoom) {
  Stage stage(ProfileOf({{.id = "slide", .kind = Kind::kSlide, .landing_forward = 2}}));
  stage.Block(1, 3, 2, 1.3);
  ASSERT_EQ(stage.Begin(), "");
  for (const Frame& frame : stage.Finish()) EXPECT_TRUE(frame.compact);
  EXPECT_NEAR(stage.feet().x, 2, 1e-6);
  stage.wanted = {2, 0};
  while (stage.frame.compact && stage.tick < 200) stage.Step();
  EXPECT_NEAR(stage.feet().x, 3 + kFootprint, 0.04);
}

TEST(WallRun, ArcsAlongTheWallAndDoesNotLand) {
  Stage stage(ProfileOf(
      {{.id = "run", .kind = Kind::kWallRun, .landing_forward = 3, .apex_height = 0.5F}}));
  stage.Box({{-1, 0.5, 0}, {5, 1, 4}});
  ASSERT_TRUE(stage.runtime.SetBody({.feet = {0, 0, 1}, .heading_radians = 0.3}).ok());
  ASSERT_EQ(stage.Begin(), "");
  EXPECT_NEAR(Highest(stage.Finish()), 1.5, 1e-6);
  EXPECT_EQ(stage.events, "started completed ");
  EXPECT_NEAR(Distance(stage.feet(), {3, 0, 1}) + std::abs(stage.frame.heading_radians), 0, 1e-6);
  stage.Run(30);
  EXPECT_EQ(stage.feet().z, 0);
}

TEST(MovingSupport, CarriesAHangAndAMantleWithoutDrift) {
  Stage stage;
  const BodyHandle wall = HangFromWall(stage);
  const auto local = [&] { return ToLocal(stage.world.StateOf(wall)->pose, stage.feet()); };
  const Vec3 hold = local();
  stage.Drive(wall, {-1, 0.5, 0.2}, 0.8);
  stage.Run(180);
  EXPECT_EQ(stage.phase(), "hanging");
  EXPECT_NEAR(Distance(local(), hold), 0, 1e-6);
  EXPECT_NEAR(stage.frame.heading_radians, 2.4, 1e-6);

  stage.MoveBodies();
  ASSERT_TRUE(stage.runtime.ClimbUp(stage.context()).ok());
  stage.Finish();
  EXPECT_EQ(stage.code(), "climbing.completed");
  EXPECT_NEAR(Distance(local(), {1.83 - 2.5, 0, 1.5}), 0, 1e-6);
}

TEST(MovingSupport, AVaultOverARisingWallStillLandsOnTheGround) {
  Stage stage;
  stage.Drive(stage.Block(1, 1.4, 0.5, -1), {0, 0, 0.3});
  ASSERT_EQ(stage.Begin(), "");
  stage.Finish();
  EXPECT_EQ(stage.events, "started landed completed ");
  EXPECT_EQ(stage.feet().z, 0);
}

TEST(MovingSupport, ALandingThatHasMovedAwayIsALostSupport) {
  Stage stage;
  stage.Block(-1, 1, 1);
  stage.Block(1, 1.2, 1.8);
  stage.Drive(stage.Box({{1.2, -0.5, 0.8}, {4, 0.5, 1}}), {0, 3, 0});
  ASSERT_TRUE(stage.runtime.Place(stage.world, {0, 0, 1}).ok());
  ASSERT_EQ(stage.Begin(), "");
  stage.Finish();
  EXPECT_EQ(stage.events + std::string(stage.code()), "started cancelled climbing.anchor.stale");
}

TEST(LostSupport, EndsTheActionWithItsCodeAndTheCharacterFalls) {
  const auto outcome = [](const std::function<void(Stage&, BodyHandle)>& disturb) {
    Stage stage;
    disturb(stage, HangFromWall(stage));
    stage.Run(90);
    EXPECT_LT(stage.feet().z, 1);
    EXPECT_LT(Length(stage.feet()), 2) << "it is not flung away";
    return stage.events + std::string(stage.code());
  };
  EXPECT_EQ(outcome([](Stage& stage, BodyHandle wall) { stage.world.RemoveBody(wall); }),
            "cancelled climbing.anchor.stale");
  EXPECT_EQ(outcome([](Stage& stage, BodyHandle wall) {
              stage.world.RemoveBody(wall);
              EXPECT_EQ(stage.Block(1, 4, 3).slot, wall.slot);
            }),
            "cancelled climbing.anchor.stale");
  EXPECT_EQ(outcome([](Stage& stage, BodyHandle wall) { stage.Drive(wall, {8.1, 0, 0}); }),
            "cancelled climbing.anchor.platform_speed");
  EXPECT_EQ(outcome([](Stage& stage, BodyHandle) {
              stage.Drive(stage.Box({{0, 1, 1.5}, {0.99, 2, 2.5}}), {0, -1, 0});
            }),
            "failed climbing.candidate.clearance_blocked");
}

TEST(Obstruction, FailsTheActionAtTheResidualsLimitAndNothingIsPassedThrough) {
  for (const float limit : {0.2F, 0.5F}) {
    Profile profile = ProfileOf({Mantle()});
    profile.max_warp_residual = limit;
    Stage stage(profile);
    stage.Block(1, 4, 1.4);
    ASSERT_EQ(stage.Begin(), "");
    stage.Run(5);
    stage.Block(1, 1.02, 4, 1.4);
    const std::vector<Frame> frames = stage.Finish();
    EXPECT_EQ(stage.events + std::string(stage.code()),
              "started failed climbing.warp.budget_exceeded");
    EXPECT_GT(Length(frames.back().residual), limit);
    EXPECT_LE(Length(frames[frames.size() - 2].residual), limit + 1e-3);
    EXPECT_NEAR(
        Distance(frames.back().desired_delta - frames.back().actual_delta, frames.back().residual),
        0, 1e-3);
    EXPECT_NEAR(stage.feet().x, 1 - kFootprint, 1e-3);
  }
}

TEST(Cancel, RespectsTheWindowAndNamesItsReason) {
  const std::vector<std::string_view> codes = {
      "climbing.cancelled",    "climbing.cancelled",      "climbing.link.stale",
      "climbing.anchor.stale", "climbing.motion.blocked", "climbing.warp.budget_exceeded",
      "climbing.cancelled"};
  for (size_t reason = 0; reason < codes.size(); ++reason) {
    for (const int ticks : {11, 12, 24, 25}) {
      Action action = Mantle();
      action.cancel_window_start = 0.25F;
      action.cancel_window_end = 0.5F;
      Stage stage(ProfileOf({action}));
      stage.Block(1, 4, 1.4);
      ASSERT_EQ(stage.Begin(), "");
      stage.Run(ticks);
      const bool allowed = ticks == 12 || ticks == 24;
      EXPECT_EQ(stage.runtime.Cancel(stage.context(), static_cast<CancelReason>(reason)).code,
                allowed ? "" : "climbing.cancel.outside_window");
      const double height = stage.feet().z;
      stage.Step();
      if (allowed) EXPECT_LT(stage.feet().z, height) << "the lift must not throw it upward";
      stage.Run(40);
      EXPECT_EQ(stage.code(), allowed ? codes[reason] : "climbing.completed");
    }
  }
  Action grab = Grab();
  grab.cancel_window_end = 0;
  Stage hanging(ProfileOf({grab}));
  HangFromWall(hanging);
  EXPECT_EQ(hanging.runtime.Cancel(hanging.context(), static_cast<CancelReason>(7)).category,
            Category::kInvalidArgument);
  EXPECT_TRUE(hanging.runtime.Cancel(hanging.context(), CancelReason::kPlayerRequest).ok());
}

TEST(BuiltIn, WallRunsDoNotAddUpToAClimb) {
  Stage stage(BuiltInProfile());
  stage.Box({{-1, 0.5, 0}, {99, 1, 9}});
  stage.wanted = {4, 0};
  for (int tick = 0; tick < 400; ++tick) {
    ASSERT_EQ(stage.Press(Command::kSprint), "");
    stage.Step();
    ASSERT_LE(stage.feet().z, 0.61);
  }
  EXPECT_GT(stage.feet().x, 25);
}

TEST(BuiltIn, CoversEveryKindAndNeedsNoClip) {
  for (const float height : {0.61F, 1.8F, 20.F}) {
    const SharedProfile profile = Shared(BuiltInProfile(0.3F, height));
    std::set<Kind> kinds;
    for (const Action& action : profile->actions) {
      kinds.insert(action.kind);
      EXPECT_TRUE(action.required_notifies.empty());
    }
    EXPECT_EQ(kinds.size(), 17);
  }
}

}  // namespace
}  // namespace foothold::climbing
