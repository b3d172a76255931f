#include <gtest/gtest.h>

#include <functional>

#include "runtime/climbing/probing/obstacle.h"
#include "tests/runtime/climbing/stage.h"
#include "tests/support/heap/allocations.h"

namespace foothold::climbing {
namespace {

template <typename T>
T With(T value, const std::function<void(std::type_identity_t<T>&)>& change) {
  change(value);
  return value;
}

Action Slide() { return {.id = "slide", .kind = Kind::kSlide, .landing_forward = 3}; }
Action WallRun() {
  return {.id = "run", .kind = Kind::kWallRun, .landing_forward = 3, .apex_height = 0.5F};
}

TEST(Probe, MeasuresABlockAndStartsNothing) {
  Stage stage;
  const BodyHandle block = stage.Block(1, 4, 1.4);
  const std::string before = stage.Saved();
  const Move move = stage.Chosen();
  EXPECT_EQ(move.action->id, "mantle");
  EXPECT_EQ(move.support.body, block);
  EXPECT_NEAR(move.measured.height, 1.4, 1e-9);
  EXPECT_NEAR(move.measured.distance, 1, 1e-9);
  EXPECT_NEAR(move.measured.depth, 3, 1e-6);
  EXPECT_NEAR(Distance(move.trajectory.end(), {1 + kFootprint + 0.5, 0, 1.4}), 0, 1e-6);
  EXPECT_NEAR(Distance(move.grip.left_hand, {1, 0.21, 1.4}), 0, 1e-6);
  EXPECT_EQ(stage.Saved(), before);
}

TEST(Probe, FindsWhatOneForwardRayMisses) {
  const auto ray_misses = [](Stage& stage) {
    return !stage.world.Raycast(stage.feet() + Vec3{0, 0, kFootprint}, {1.2, 0, 0}, {});
  };
  Stage rail;
  rail.Add(CapsuleShape{0.03, 2}, {{1, 0, 0.87}, Quat::FromAxisAngle({1, 0, 0}, kPi / 2)});
  ASSERT_TRUE(ray_misses(rail));
  EXPECT_NEAR(rail.Chosen().measured.height, 0.9, 1e-3);

  Stage shelf;
  shelf.Block(0.6, 2, 3, 2.95);
  shelf.Leap({0, 0, 1.3});
  ASSERT_TRUE(ray_misses(shelf));
  EXPECT_EQ(shelf.Chosen().hang, Hang::kFree);

  // Its face crosses the way 1.3 m ahead, at 30 degrees to it.
  Stage oblique;
  const Quat turn = Quat::FromYaw(Radians(60));
  oblique.Add(BoxShape{{2, 6, 0.7}}, {Vec3{1.3, 0, 0.7} + Rotate(turn, {2, 0, 0}), turn});
  ASSERT_TRUE(ray_misses(oblique));
  const Move move = oblique.Chosen();
  EXPECT_NEAR(move.measured.distance, 0.65, 1e-6);
  EXPECT_NEAR(move.trajectory.end().y, 0, 1e-9) << "a landing lies along the approach";

  Stage thin;
  thin.Block(1, 1.004, 0.8);
  EXPECT_NEAR(thin.Chosen().measured.depth, 0.004, 1e-6);
}

TEST(Probe, ReachesAsFarAndAsHighAsTheProfileSays) {
  for (const auto& [face, top, found] :
       {std::tuple{1.2, 1.8, true}, {1.21, 1.8, false}, {1.2, 1.81, false}}) {
    Stage stage(ProfileOf({With(Mantle(), [](Action& a) { a.max_height = 3; })}));
    stage.Block(face, 4, top);
    EXPECT_EQ(stage.VerdictOf("mantle"), found ? "accepted" : "out_of_height_range")
        << face << " " << top;
  }
}

TEST(Probe, GivesEachRefusedActionItsCode) {
  using Change = std::function<void(Action&, Profile&)>;
  const std::vector<std::pair<std::string_view, Change>> cases = {
      {"accepted", [](Action&, Profile&) {}},
      {"definition_policy_rejected", [](Action&, Profile& p) { p.default_action_ids = {"vault"}; }},
      {"definition_policy_rejected", [](Action&, Profile& p) { p.allowed_action_tags = {"calm"}; }},
      {"accepted", [](Action& a, Profile& p) { a.tags = p.allowed_action_tags = {"calm"}; }},
      {"definition_policy_rejected",
       [](Action& a, Profile& p) {
         a.tags = p.allowed_action_tags = p.denied_action_tags = {"calm"};
       }},
      {"definition_policy_rejected",
       [](Action& a, Profile&) { a.source_modes = kAirborne | kClimbing; }},
      {"probe_recipe_rejected", [](Action& a, Profile&) { a.probe_recipe = Recipe::kLedge; }},
      {"accepted", [](Action& a, Profile&) { a.probe_recipe = Recipe::kObstacle; }},
      {"anchor_graph_only", [](Action& a, Profile&) { a.kind = Kind::kShimmy; }},
      {"out_of_height_range", [](Action& a, Profile&) { a.max_height = 1.39F; }},
      {"out_of_height_range", [](Action& a, Profile&) { a.min_height = 1.41F; }},
      {"accepted", [](Action& a, Profile&) { a.min_height = a.max_height = 1.4F; }},
      {"support_geometry_rejected", [](Action& a, Profile&) { a.min_depth = 3.1F; }},
      {"support_geometry_rejected", [](Action& a, Profile&) { a.max_depth = 2.9F; }},
      {"support_geometry_rejected",
       [](Action& a, Profile&) { a.required_support_tags = {"shape:7", "material:8"}; }},
      {"support_geometry_rejected",
       [](Action& a, Profile&) { a.required_support_tags = {"stone"}; }},
      {"accepted",
       [](Action& a, Profile&) { a.required_support_tags = {"shape:7", "material:-9"}; }},
      {"below_min_speed", [](Action& a, Profile&) { a.min_speed = 0.1F; }},
      {"source_mode_rejected", [](Action& a, Profile&) { a.kind = Kind::kLedgeGrab; }},
      {"landing_unsupported", [](Action& a, Profile&) { a.landing_forward = 2.8F; }},
      {"geometry_policy_rejected", [](Action& a, Profile&) { a.min_distance = 1.1F; }},
      {"geometry_policy_rejected", [](Action& a, Profile&) { a.max_distance = 0.9F; }},
      {"geometry_policy_rejected", [](Action& a, Profile&) { a.min_surface_normal_up = 0.1F; }},
      {"path_blocked", [](Action& a, Profile&) { a.trajectory = PathShape::kSurfaceFollow; }},
      {"out_of_height_range", [](Action&, Profile& p) { p.query_filter.mask_bits = 2; }},
      {"out_of_height_range", [](Action&, Profile& p) { p.query_filter.category_bits = 1; }},
      {"out_of_height_range", [](Action&, Profile& p) { p.query_filter.ignored_body_id = 5; }},
      {"out_of_height_range", [](Action&, Profile& p) { p.query_filter.ignored_shape_id = 6; }},
  };
  for (size_t i = 0; i < cases.size(); ++i) {
    Profile profile = ProfileOf({Mantle(), Vault()});
    cases[i].second(profile.actions[0], profile);
    Stage stage(profile);
    stage.world.SetTraits(stage.Block(1, 4, 1.4),
                          {5, 6, /*category_bits=*/1, /*mask_bits=*/2, 7, -9});
    EXPECT_EQ(stage.VerdictOf("mantle"), cases[i].first) << "case " << i;
  }
}

TEST(Probe, IgnoresTheCharactersOwnBodyInPlaceOfTheProfiles) {
  ShapeWorld twin;
  twin.AddBody(GroundShape{});
  const BodyHandle own = twin.AddBox({{0, 0, 0}, {1, 1, 1}});
  Stage stage(With(ProfileOf({Mantle()}), [](Profile& p) { p.query_filter.ignored_body_id = 2; }),
              {.own_body = own});
  ASSERT_EQ(stage.Add(CapsuleShape{0.3, 0.6}, {{0, 0, 0.9}}), own);
  stage.Block(1, 4, 1.4);
  EXPECT_EQ(stage.Begin(), "");
}

TEST(Probe, JudgesTheSlopeAndTheCurveOfATop) {
  const auto verdict = [](const Profile& profile, double degrees) {
    Stage stage(profile, {.max_slope_radians = 1.2});
    const Quat tilt = Quat::FromAxisAngle({0, 1, 0}, Radians(-degrees));
    stage.Add(BoxShape{{2, 2, 0.1}}, {Vec3{1, 0, 1.2} + Rotate(tilt, {2, 0, -0.1}), tilt});
    return stage.VerdictOf("mantle");
  };
  const Profile gentle = ProfileOf({With(Mantle(), [](Action& a) { a.max_slope_radians = 0.2F; })});
  EXPECT_EQ(verdict(gentle, 10), "accepted");
  EXPECT_EQ(verdict(gentle, 13), "support_geometry_rejected");
  EXPECT_EQ(verdict(ProfileOf({Mantle()}), 20), "accepted");
  EXPECT_NE(
      verdict(With(ProfileOf({Mantle()}), [](Profile& p) { p.min_top_normal_up = 0.95F; }), 20),
      "accepted");

  // A log of radius 0.4 turns by 2.5 radians a metre.
  for (const auto& [most, expected] :
       {std::pair{2.F, "support_geometry_rejected"}, {3.F, "accepted"}}) {
    Stage stage(ProfileOf({With(Vault(), [&](Action& a) { a.max_curvature = most; })}));
    stage.Add(CylinderShape{0.4, 2}, {{1.3, 0, 0.4}, Quat::FromAxisAngle({1, 0, 0}, kPi / 2)});
    EXPECT_EQ(stage.VerdictOf("vault"), expected);
  }
}

TEST(Probe, MeasuresATopOfTilesAsItWouldOneBlock) {
  for (const auto& [tiles, sectors, verdict] : {std::tuple{20, 8, "support_geometry_rejected"},
                                                {9, 8, "accepted"},
                                                {9, 2, "support_geometry_rejected"}}) {
    Profile profile =
        ProfileOf({With(Vault(), [](Action& a) { a.min_depth = 0.85F, a.max_depth = 1; })});
    profile.probe_sectors = sectors;
    Stage stage(profile);
    for (int tile = 0; tile < tiles; ++tile) stage.Block(1 + 0.1 * tile, 1.1 + 0.1 * tile, 0.8);
    EXPECT_EQ(stage.VerdictOf("vault"), verdict) << tiles << " " << sectors;
  }
}

TEST(Probe, TakesNoSeamForAnEdgeAndReachesThroughNoWall) {
  Stage stacked;
  stacked.Block(1, 4, 3);
  stacked.Leap({0.3, 0, 1.3});
  EXPECT_EQ(stacked.VerdictOf("grab"), "accepted");
  stacked.Block(1, 4, 6, 3);
  EXPECT_EQ(stacked.VerdictOf("grab"), "out_of_height_range");

  Stage screened(ProfileOf({With(Grab(), [](Action& a) { a.hang_body_offset = 0.35F; })}));
  screened.Block(1, 4, 3);
  screened.Block(0.8, 0.9, 6);
  screened.Leap({0.3, 0, 1.3});
  EXPECT_EQ(screened.VerdictOf("grab"), "out_of_height_range");

  for (const double gap : {0.0, 0.04}) {
    Stage fence(With(ProfileOf({Vault()}), [](Profile& p) { p.max_candidates = 3; }));
    for (int plank = 1; plank <= 20; ++plank)
      fence.Block(1, 1.05, 0.05 * plank, 0.05 * (plank - 1) + gap);
    EXPECT_NEAR(fence.Chosen().measured.height, 1, 1e-9);
  }
}

TEST(Probe, LiftsAVaultWhoseRaisedArcWouldMeetTheCeiling) {
  Stage stage(ProfileOf({With(Vault(), [](Action& a) { a.apex_height = 0.4F; })}));
  stage.Block(1.15, 1.55, 0.7);
  EXPECT_EQ(stage.Chosen().trajectory.knots.size(), 13);
  stage.Block(-2, 5, 3, 2.57);
  EXPECT_EQ(stage.Chosen().trajectory.knots.size(), 4);
}

TEST(Probe, NeverLandsOnTopOfALowCeiling) {
  // A lower slab is within reach, and a top of its own. The lift passes a skin above the block.
  for (int centimetres = 40; centimetres < 220; centimetres += 5) {
    const double headroom = centimetres / 100.0;
    Stage stage;
    stage.Block(1, 4, 1.4);
    stage.Block(1, 4, 1.45 + headroom, 1.4 + headroom);
    Move move;
    const bool found = stage.runtime.Probe(stage.context(), move).ok();
    EXPECT_EQ(found, headroom > 1.86) << headroom;
    if (found) EXPECT_NEAR(move.trajectory.end().z, 1.4, 1e-9);
    if (centimetres < 180) EXPECT_EQ(stage.VerdictOf("mantle"), "clearance_blocked") << headroom;
  }
}

TEST(Probe, DoesNotVaultIntoAnAbyss) {
  Stage stage;
  stage.Box({{-2, -2, 0}, {1.2, 2, 5}});
  stage.Block(1, 1.2, 5.8, 5);
  ASSERT_TRUE(stage.runtime.Place(stage.world, {0, 0, 5}).ok());
  EXPECT_EQ(stage.VerdictOf("vault"), "landing_unsupported");
  stage.Block(1.2, 5, 4);
  EXPECT_NEAR(stage.Chosen().trajectory.end().z, 4, 1e-9);
}

TEST(Probe, TriesTheNextWhenTheBestIsBlockedAmongThoseItKeeps) {
  Action high =
      With(Vault(), [](Action& a) { a.id = "high", a.apex_height = 2, a.selection_bias = -1; });
  for (const int kept : {1, 2}) {
    Stage stage(With(ProfileOf({high, Vault()}), [&](Profile& p) { p.max_candidates = kept; }));
    stage.Block(1, 1.4, 0.7);
    EXPECT_EQ(stage.Chosen().action->id, "high");
    stage.Block(-2, 5, 3.2, 3);
    EXPECT_EQ(stage.VerdictOf("high"), "path_blocked");
    EXPECT_EQ(stage.Begin(), kept == 1 ? "climbing.candidate.path_blocked" : "");
  }
}

TEST(Probe, KeepsToItsBudgetAndItsCapacity) {
  for (int budget = 1; budget < 30; ++budget) {
    Stage stage(ProfileOf({Vault()}), {.query_budget = budget});
    stage.Block(1, 1.4, 0.7);
    stage.Block(0.2, 0.3, 2.2, 2.1);
    EXPECT_NE(stage.Begin(), "") << "an unchecked path is never taken, with a budget of " << budget;
    const ProbeWork work = stage.runtime.Inspect().counters.last_probe;
    EXPECT_LE(work.queries, budget);
    if (budget < 5) EXPECT_EQ(stage.Begin(), "climbing.query_budget.exceeded");
  }
  Stage crowded;
  for (int i = 0; i < 400; ++i) crowded.Block(1 + 0.0001 * i, 4, 1.4);
  EXPECT_EQ(crowded.Chosen().support.body_id, 1);
  EXPECT_EQ(crowded.runtime.Inspect().counters.last_probe.broad_phase_hits, 400);
  EXPECT_LE(crowded.runtime.Inspect().counters.last_probe.queries, 512);
}

TEST(Probe, ChecksAnArcInAsManySweepsAsTheProfileSays) {
  const auto queries = [](int segments) {
    Stage stage(With(ProfileOf({With(Vault(), [](Action& a) { a.apex_height = 2; })}),
                     [&](Profile& p) { p.path_validation_segments = segments; }));
    stage.Block(1, 1.4, 0.7);
    EXPECT_EQ(stage.Chosen().trajectory.knots.size(), segments + 1);
    return stage.runtime.Inspect().counters.last_probe.queries;
  };
  EXPECT_EQ(queries(64) - queries(2), 62);
}

TEST(Probe, SlidesOnlyOverFloorAndRunsOnlyAlongWall) {
  Stage slider(ProfileOf({Slide()}));
  slider.Block(1, 2, 2, 1.3);
  EXPECT_EQ(slider.VerdictOf("slide"), "accepted");
  slider.Block(1, 2, 1.3, 1.1);
  EXPECT_EQ(slider.VerdictOf("slide"), "path_blocked");
  Stage tagged(
      ProfileOf({With(Slide(), [](Action& a) { a.required_support_tags = {"material:3"}; })}));
  EXPECT_EQ(tagged.VerdictOf("slide"), "support_tag_rejected");
  Stage pit(ProfileOf({Slide()}));
  pit.Block(-1, 1, 2);
  pit.Block(2, 5, 2);
  ASSERT_TRUE(pit.runtime.Place(pit.world, {0, 0, 2}).ok());
  EXPECT_EQ(pit.VerdictOf("slide"), "landing_unsupported");

  Stage runner(ProfileOf({WallRun()}));
  EXPECT_EQ(runner.VerdictOf("run"), "support_geometry_rejected");
  runner.Box({{-1, 0.5, 0}, {2, 1, 3}});
  EXPECT_EQ(runner.VerdictOf("run"), "landing_unsupported");
  runner.Box({{2, 0.5, 0}, {5, 1, 3}});
  EXPECT_EQ(runner.Chosen().cost.side, 1);
  const BodyHandle right = runner.Box({{-1, -1, 0}, {5, -0.5, 3}});
  EXPECT_EQ(runner.Chosen().support.body, right);
}

// The wall is turned by 30 degrees, and its face is 0.8 m from the feet.
Cost CostAtTurnedWall(Mode mode, const Profile& profile) {
  Stage stage(profile);
  const Quat turn = Quat::FromYaw(Radians(30));
  stage.Add(BoxShape{{2, 6, 0.6}}, {Rotate(turn, {2.8, 0, 0.6}), turn});
  EXPECT_TRUE(stage.runtime.SetBody({.velocity = {2, 0, 0}, .grounded = true}).ok());
  EXPECT_TRUE(stage.runtime.SetMode(mode).ok());
  stage.wanted = {0, 3};
  stage.look = {0, -1};
  return stage.Chosen().cost;
}

TEST(Selection, CostsAreThoseWorkedOutByHand) {
  // It lands (0.8 + 0.33) / cos 30 + 0.5 = 1.8048 m ahead and 1.2 m up: 2.1673 m away.
  Profile profile =
      ProfileOf({With(Mantle(), [](Action& a) { a.min_speed = 0.5F, a.selection_bias = -2; })});
  profile.score_weights = {1, 10, 100, 1000, 2, 3, 4};
  using Terms = decltype(Cost::terms);
  const Cost flow = CostAtTurnedWall(Mode::kFlow, profile);
  EXPECT_EQ(flow.terms, (Terms{68, 22'500, 22'500, 800'000, 2 * 1626, 3 * 393, 4 * 250}));
  EXPECT_EQ(flow.total, 68 + 22'500 + 22'500 + 800'000 + 3252 + 1179 + 1000 - 2'000'000);
  EXPECT_EQ(CostAtTurnedWall(Mode::kPrecision, profile).terms,
            (Terms{181, 7500, 22'500, 800'000, 2 * 2709, 3 * 785, 4 * 2250}));
  profile.auto_assist_strength = 0;
  EXPECT_EQ(CostAtTurnedWall(Mode::kFlow, profile).terms[0], 100);
}

TEST(Selection, FlowFavoursSpeedAndPrecisionDistance) {
  const Action fast =
      With(Mantle(), [](Action& a) { a.id = "fast", a.min_speed = 1, a.landing_forward = 2; });
  Stage stage(ProfileOf({fast, Mantle()}));
  stage.Block(1, 6, 1.4);
  ASSERT_TRUE(stage.runtime.SetBody({.velocity = {1, 0, 0}, .grounded = true}).ok());
  EXPECT_EQ(stage.Chosen().action->id, "fast");
  ASSERT_TRUE(stage.runtime.SetMode(Mode::kPrecision).ok());
  EXPECT_EQ(stage.Chosen().action->id, "mantle");
}

TEST(Selection, TiesGoToTheActionIdThenTheBodyIdAndRepeatingCosts) {
  const auto named = [](const char* id) {
    return With(Vault(), [&](Action& a) { a.id = id, a.repetition_penalty = 1; });
  };
  Stage stage(ProfileOf({named("b"), named("a")}));
  stage.Box({{1, -2, 0}, {1.4, 2, 0.7}}, 9);
  stage.Box({{1, -2, 0}, {1.4, 2, 0.7}}, 4);
  EXPECT_EQ(stage.Chosen().action->id, "a");
  EXPECT_EQ(stage.Chosen().support.body_id, 4);
  ASSERT_EQ(stage.Begin(), "");
  stage.Finish();
  ASSERT_TRUE(stage.runtime.Place(stage.world, {}).ok());
  EXPECT_EQ(stage.Chosen().action->id, "b");
}

// The built-in actions, at a wall of 16 blocks that the probe must each examine.
TEST(Probe, AllocatesNothingAndAsksLittleWithOrWithoutACandidate) {
  for (const auto& [height, climbable] : {std::pair(1.4, true), {2.8, false}}) {
    Stage stage(BuiltInProfile());
    for (const double x : {0.6, 1.0}) {
      for (const double y : {-1.0, 0.1}) {
        for (int layer = 0; layer < 4; ++layer)
          stage.Box({{x, y, height * layer / 4}, {x + 0.4, y + 1.1, height * (layer + 1) / 4}});
      }
    }
    Move move;
    Answer answer;
    EXPECT_EQ(AllocationsOf([&] { answer = stage.runtime.Probe(stage.context(), move); }), 0);
    EXPECT_EQ(answer.ok(), climbable) << answer.code;
    const ProbeWork work = stage.runtime.Inspect().counters.last_probe;
    EXPECT_GE(work.broad_phase_hits, climbable ? 16 : 12);
    EXPECT_LE(work.queries, climbable ? 128 : 64);
  }
}

}  // namespace
}  // namespace foothold::climbing
