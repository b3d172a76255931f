#include <gtest/gtest.h>

#include <algorithm>

#include "foothold/climbing/bake.h"
#include "tests/runtime/climbing/anchors/test_graphs.h"
#include "tests/runtime/climbing/stage.h"

namespace foothold::climbing {
namespace {

// From the wall, for the built-in actions.
constexpr double kHang = kFootprint + 0.02;

AnchorNode NodeOf(std::string id, NodeKind kind, const Vec3& at, const Vec3& normal = {0, -1, 0}) {
  const Vec3 right = normal.z == 1 ? Vec3{1, 0, 0} : Cross({0, 0, 1}, normal);
  return {std::move(id),
          kind,
          {at, normal, right, at - right / 4, at + right / 4, at - Vec3{0, 0, 1.5}}};
}

// One body of several boxes, with a graph. Its frame begins as the world's, and its floor is at 0.
// With the parameter set it then flies up, drifts and turns.
class OnAGraph : public testing::TestWithParam<bool>, protected Stage {
 protected:
  OnAGraph() : Stage(BuiltInProfile()) {}
  using Stage::Run;

  void Build(std::vector<Aabb> boxes, GraphDefinition definition, const Vec3& start,
             double heading = kPi / 2) {
    boxes.push_back({{-20, -20, -0.5}, {20, 20, 0}});
    world.RemoveBody(world.FindBody(0));
    body = Compound(boxes);
    graph = *AnchorGraph::Bind(std::move(definition), world, body);
    ASSERT_TRUE(runtime.Place(world, start, heading).ok());
    if (GetParam()) Drive(body, {0.7, -0.4, 0.3}, 0.25);
    Run(5);
  }

  // Begins at the node or crosses to it, and returns the action that got there, or the refusal.
  std::string Go(std::string_view node, std::string_view action = {}) {
    const Answer answer = runtime.anchor()
                              ? runtime.Transition(context(), graph->Node(node), action)
                              : runtime.BeginAtAnchor(context(), graph->Node(node), 7, action);
    if (!answer.ok()) return std::string(answer.code);
    trail.clear();
    while (IsUnderWay(runtime.phase())) {
      Step();
      trail.push_back(Local());
      EXPECT_LT(Length(frame.residual), 1e-3);
    }
    return frame.action->id;
  }

  Vec3 Local() const { return ToLocal(world.StateOf(body)->pose, feet()); }
  double OffBy(const Vec3& local) const { return Distance(Local(), local); }

  BodyHandle body;
  std::shared_ptr<AnchorGraph> graph;
  std::vector<Vec3> trail;
};

GraphDefinition Baked(std::vector<LedgeSource> ledges, std::vector<LadderSource> ladders = {}) {
  return Bake({"graph", "content", {}, std::move(ledges), std::move(ladders)})->graph;
}

TEST_P(OnAGraph, ShimmiesRoundAnOuterAndAnInnerCornerAndBack) {
  const Vec3 south = {0, -1, 0};
  const Vec3 east = {1, 0, 0};
  Build({{{-3, 0, 0}, {0, 4, 3}}, {{0, 2, 0}, {3, 4, 3}}},
        Baked({{"l",
                {{-2, 0, 3}, {-1, 0, 3}, {0, 0, 3}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}},
                {},
                {south, south, south + east, east, south + east, south}}}),
        {-2, -0.6, 0});
  EXPECT_EQ(Go("l.0", "node_grab"), "node_grab");
  EXPECT_EQ(Go("l.1"), "shimmy");
  EXPECT_NEAR(OffBy({-1, -kHang, 1.45}), 0, 1e-5);
  EXPECT_EQ(runtime.anchor().node().id, "l.1");
  EXPECT_EQ(Go("l.2", "corner_inner"), "climbing.anchor.kind_mismatch");
  EXPECT_EQ(Go("l.4"), "climbing.anchor.no_edge");
  for (const auto& [node, action] : {std::pair{"l.2", "corner_outer"},
                                     {"l.3", "shimmy"},
                                     {"l.4", "corner_inner"},
                                     {"l.5", "shimmy"}}) {
    EXPECT_EQ(Go(node), action);
    EXPECT_EQ(graph->reservation_count(), 1);
  }
  EXPECT_NEAR(OffBy({1, 2 - kHang, 1.45}), 0, 1e-5);
  for (const char* node : {"l.4", "l.3", "l.2", "l.1"})
    EXPECT_FALSE(Go(node).starts_with("climbing.")) << node;
  EXPECT_EQ(phase(), "hanging");
  EXPECT_EQ(frame.hang, Hang::kFree);
  EXPECT_TRUE(events.starts_with(
      "started contact_left_hand contact_right_hand hanging anchor_transition_started "
      "contact_left_hand contact_right_hand anchor_reached "));
  ASSERT_TRUE(runtime.ClimbUp(context()).ok());
  EXPECT_EQ(graph->reservation_count(), 0);
  Finish();
  EXPECT_NEAR(Local().z, 3, 1e-6);
}

TEST_P(OnAGraph, ClimbsUpToLandingForwardPastItsNode) {
  // The built-in climb-up lands 0.15 m on. From a probed edge that would be past this wall.
  Build({{{-3, 0, 0}, {3, 0.45, 3}}}, GraphOf({NodeOf("a", NodeKind::kLedge, {0, 0.05, 3})}),
        {0, -0.6, 0});
  Profile profile = BuiltInProfile();
  std::ranges::find(profile.actions, "node_grab", &Action::id)->hang_body_offset = 0.1F;
  ASSERT_TRUE(runtime.SetProfile(Shared(profile)).ok());
  ASSERT_EQ(Go("a", "node_grab"), "node_grab");
  EXPECT_EQ(frame.foot_support, (FootSupport{true, true}));
  ASSERT_TRUE(runtime.ClimbUp(context()).ok());
  Finish();
  EXPECT_NEAR(OffBy({0, 0.05 + 0.15, 3}), 0, 1e-5);
}

TEST_P(OnAGraph, ClimbsUpAsFromAProbedEdgeIfItsNodeIsFarOffTheWall) {
  Build({{{-3, 0, 0}, {3, 3, 3}}}, GraphOf({NodeOf("a", NodeKind::kLedge, {0, -0.4, 3})}),
        {0, -1, 0});
  ASSERT_EQ(Go("a", "node_grab"), "node_grab");
  EXPECT_EQ(frame.foot_support, FootSupport{});
  ASSERT_TRUE(runtime.ClimbUp(context()).ok());
  Finish();
  EXPECT_NEAR(OffBy({0, kFootprint + 0.15, 3}), 0, 1e-5);
}

TEST_P(OnAGraph, ACornerBendsRoundItAtTheHangingDistance) {
  Build({{{-3, 0, 0}, {0, 3, 3}}},
        GraphOf({NodeOf("a", NodeKind::kLedge, {-0.5, 0, 3}),
                 NodeOf("b", NodeKind::kLedge, {0, 0.5, 3}, {1, 0, 0})},
                {{"a", "b", EdgeKind::kCorner, true}}),
        {-0.5, -0.6, 0});
  ASSERT_EQ(Go("a", "node_grab"), "node_grab");
  for (const char* node : {"b", "a"}) {
    EXPECT_EQ(Go(node, "corner_outer"), "corner_outer");
    for (const Vec3& place : trail)
      EXPECT_NEAR(Length(Vec2{std::max(place.x, 0.0), std::min(place.y, 0.0)}), kHang, 0.008);
  }
}

TEST_P(OnAGraph, ClimbsABakedLadderUpAndDown) {
  Build({{{-3, 0, 0}, {3, 3, 3}}},
        Baked({},
              {{.id = "l", .bottom_center = {0, 0, 0.3}, .normal = {0, -1, 0}, .rung_count = 10}}),
        {0, -1, 0});
  EXPECT_EQ(Go("l.rung.0", "ladder_mount"), "ladder_mount");
  EXPECT_NEAR(OffBy({0, -kHang, 0}), 0, 1e-3) << "the feet stay on the floor";
  for (int rung = 1; rung < 10; ++rung)
    EXPECT_EQ(Go("l.rung." + std::to_string(rung)), "ladder_climb");
  EXPECT_EQ(frame.hang, Hang::kBraced);
  EXPECT_EQ(frame.foot_support, (FootSupport{true, true}));
  EXPECT_EQ(Go("l.dismount"), "ladder_dismount");
  EXPECT_EQ(code(), "climbing.completed");
  EXPECT_TRUE(events.ends_with("landed completed "));
  EXPECT_NEAR(Local().z, 3, 1e-6);
  EXPECT_GT(Local().y, 0.3);
  EXPECT_EQ(graph->reservation_count(), 0);

  Run(10);
  EXPECT_EQ(Go("l.rung.9", "ladder_mount"), "ladder_mount");
  for (int rung = 8; rung >= 2; --rung)
    EXPECT_EQ(Go("l.rung." + std::to_string(rung)), "ladder_climb");
  ASSERT_TRUE(runtime.Drop(context()).ok());
  EXPECT_LE(Finish().size(), 2);
  EXPECT_EQ(code(), "climbing.completed");
}

TEST_P(OnAGraph, ClimbsDownJumpsSwingsAndBalances) {
  using enum NodeKind;
  Build({{{-1, 0, 0}, {1, 3, 5}}, {{2, 0, 0}, {3, 3, 4}}, {{7, -1.1, 1.8}, {12, -0.9, 2}}},
        GraphOf({NodeOf("top", kLedge, {0, 0, 5}), NodeOf("low", kLedge, {0, 0, 4}),
                 NodeOf("far", kLedge, {2.5, 0, 4}), NodeOf("pole", kPole, {4, 0, 4}),
                 NodeOf("bar", kBar, {6, 0, 4}), NodeOf("beam", kBeam, {7.5, -1, 2}, {0, 0, 1}),
                 NodeOf("end", kBeam, {11, -1, 2}, {0, 0, 1})},
                {{"top", "low", EdgeKind::kDrop},
                 {"low", "far", EdgeKind::kJump},
                 {"far", "pole", EdgeKind::kSwing},
                 {"pole", "bar", EdgeKind::kSwing},
                 {"bar", "beam", EdgeKind::kBalance},
                 {"beam", "end", EdgeKind::kBalance}}),
        {0, 0.6, 5});
  for (const auto& [node, action, hold] : {std::tuple{"top", "climb_down", "hanging"},
                                           {"low", "climb_down", "hanging"},
                                           {"far", "ledge_jump", "hanging"},
                                           {"pole", "pole_swing", "swinging"},
                                           {"bar", "bar_swing", "swinging"},
                                           {"beam", "beam_balance", "balanced"},
                                           {"end", "beam_balance", "balanced"}}) {
    ASSERT_EQ(Go(node), action);
    EXPECT_EQ(phase(), hold);
    if (std::string_view(node) == "far")
      EXPECT_NEAR(trail[17].z, 2.45 + 0.3, 1e-5) << "a jump arcs";
    Run(3);
  }
  EXPECT_NEAR(OffBy({11, -1, 2}), 0, 1e-5);
  EXPECT_EQ(Go("beam"), "climbing.anchor.no_edge");
}

TEST_P(OnAGraph, RefusesWhatIsFullBlockedOrOutOfReachAndKeepsItsHold) {
  GraphDefinition definition =
      GraphOf({LedgeNode("a", {0, 0, 3}), LedgeNode("full", {1, 0, 3}), LedgeNode("far", {5, 0, 3}),
               LedgeNode("behind", {-2, 0, 3}), LedgeNode("inside", {-1, 0, 3}),
               LedgeNode("wet", {0.5, 0, 3})});
  for (const char* to : {"full", "far", "behind", "inside"}) definition.edges.push_back({"a", to});
  definition.edges.push_back({"a", "wet", EdgeKind::kShimmy, false, {"dry"}});
  Build({{{-3, 0, 0}, {6, 3, 3}}, {{-1.05, -1, 0}, {-0.95, 0, 3}}}, definition, {0, -0.6, 0});
  ASSERT_EQ(Go("a", "climb_down"), "climbing.candidate.out_of_reach") << "it does not go up";
  ASSERT_EQ(Go("a", "node_grab"), "node_grab");
  Claim other;
  ASSERT_TRUE(graph->Reserve(graph->Node("full"), {8, 1}, other).ok());
  const std::string before = Saved();
  EXPECT_EQ(runtime.Transition(context(), graph->Node("full")).category, Category::kConflict);
  EXPECT_EQ(Go("far"), "climbing.candidate.out_of_reach");
  EXPECT_EQ(Go("behind"), "climbing.anchor.path_blocked");
  EXPECT_EQ(Go("inside"), "climbing.candidate.clearance_blocked");
  EXPECT_EQ(Go("wet"), "climbing.anchor.tags_missing");
  EXPECT_EQ(Go("full", "no_such"), "climbing.action.not_found");
  const std::shared_ptr<AnchorGraph> twin = *AnchorGraph::Bind(definition, world, body);
  EXPECT_EQ(runtime.Transition(context(), twin->Node("full")).category, Category::kStaleHandle);
  EXPECT_EQ(Saved(), before);
  EXPECT_EQ(graph->reservation_count(), 2);
}

TEST_P(OnAGraph, AReloadCancelsAnOccupantUnlessItMigratesFirst) {
  Build({{{-3, 0, 0}, {3, 3, 3}}}, GraphOf({LedgeNode("a", {0, 0, 3})}), {0, -0.6, 0});
  ASSERT_EQ(Go("a", "node_grab"), "node_grab");
  EXPECT_EQ(runtime.Migrate(context(), graph->Node("a")).code, "climbing.anchor.not_stale");
  const GraphDefinition next =
      GraphOf({LedgeNode("same", {0, 0, 3}), LedgeNode("aside", {1, 0, 3})});
  for (const auto& [node, x, told] :
       {std::tuple{"same", 0.0, ""},
        {"aside", 1.0,
         "anchor_transition_started contact_left_hand contact_right_hand hanging "}}) {
    EXPECT_EQ(*graph->Reload(next), (std::vector<Occupant>{{7, 1}}));
    events.clear();
    ASSERT_TRUE(runtime.Migrate(context(), graph->Node(node)).ok());
    Run(40);
    EXPECT_EQ(events, told);
    EXPECT_EQ(runtime.anchor().generation(), graph->generation());
    EXPECT_NEAR(OffBy({x, -kHang, 1.45}), 0, 1e-5);
  }
  ASSERT_TRUE(graph->Reload(next).ok());
  Step();
  EXPECT_EQ(code(), "climbing.anchor.stale");
  EXPECT_FALSE(runtime.anchor());
  Run(60);
  EXPECT_NEAR(Local().z, 0, 1e-6);
}

INSTANTIATE_TEST_SUITE_P(, OnAGraph, testing::Bool(),
                         [](const auto& moving) { return moving.param ? "Moving" : "Still"; });

}  // namespace
}  // namespace foothold::climbing
