// Links over anchor graphs.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/runtime/links/gym.h"

namespace foothold::links {
namespace {

using climbing::EdgeKind;
using climbing::NodeKind;

constexpr Vec3 kYard = {2, 6.125, 0};
constexpr Vec3 kRoof = {10, 6.125, 3};
constexpr Vec3 kNearSide = {1, 5, 4};
constexpr Vec3 kFarSide = {11, 5, 4};

climbing::GraphDefinition LadderGraph(int64_t slots = 1) {
  return Baked(
      {},
      {{.id = "ladder", .bottom_center = {6, 6.125, 0.3}, .normal = {-1, 0, 0}, .rung_count = 10}},
      slots);
}

// The usual jump would reach the roof, and need no ladder.
Gym::Options WithLowJump(Gym::Options options) {
  options.definitions.jump_speed = 6.5F;
  return options;
}

struct LadderGym : Gym {
  explicit LadderGym(const Options& options = {}, int64_t slots = 1)
      : Gym(WithLowJump(options)),
        house(AddBox({{6, 0, 0}, {12, 12, 3}})),
        ladder(AddGraph(house, LadderGraph(slots))) {
    UpdateMap();
  }
  void RunHalfwayUp(nav::AgentId id) {
    ASSERT_TRUE(RunUntil([&] { return agent(id).body.feet.z > 0.8; }));
  }

  BodyHandle house;
  climbing::AnchorGraph& ladder;
};

// Two towers, too high to get off, with 6 m between them.
void AddTowers(Gym& gym) {
  gym.AddBox({{0, 0, 0}, {3, 12, 4}});
  gym.AddBox({{9, 0, 0}, {12, 12, 4}});
}

climbing::GraphDefinition Chain(NodeKind kind, EdgeKind edge, const std::vector<Vec3>& points,
                                const Vec3& normal) {
  climbing::GraphDefinition graph = {
      .id = "chain", .source_geometry_content_id = "test", .build_settings_hash = "none"};
  for (const Vec3& point : points) {
    const std::string id = std::to_string(graph.nodes.size());
    if (!graph.nodes.empty())
      graph.edges.push_back({graph.nodes.back().id, id, edge, /*bidirectional=*/true});
    graph.nodes.push_back({id, kind, {point, normal, {0, 1, 0}, point, point, point}});
  }
  return graph;
}

TEST(GraphLinks, LeadUpAndDownALadder) {
  for (const double cell_size : {0.25, 1.0}) {
    LadderGym gym({.cell_size = cell_size});
    EXPECT_EQ(gym.Links().size(), 2);
    gym.ExpectEveryLinkToWork();
    EXPECT_EQ(gym.Trip(kYard, kRoof), "ladder_mount ladder_climb ladder_dismount");
    EXPECT_EQ(gym.Trip(kRoof, kYard), "ladder_mount ladder_climb");
    EXPECT_EQ(gym.Trip(kYard, kRoof, /*profile=*/1), "no path");
    EXPECT_EQ(gym.ladder.reservation_count(), 0);
  }
}

TEST(GraphLinks, FollowALedgeRoundCornersAndOverAJump) {
  Gym gym;
  AddTowers(gym);
  // A wall behind the towers, with a pier that stands out from it.
  const BodyHandle wall = gym.AddBox({{0, 8, 0}, {12, 9, 10}});
  gym.AddBox({{5, 6.5, 0}, {7, 8, 10}});
  const Vec3 south = {0, -1, 0};
  climbing::GraphDefinition graph =
      Baked({{.id = "west",
              .points = {{2.5, 8, 6}, {4, 8, 6}, {5, 8, 6}, {5, 7, 6}, {5, 6.5, 6}, {5.6, 6.5, 6}},
              .normals = {south, south, {-1, -1, 0}, {-1, 0, 0}, {-1, -1, 0}, south}},
             {.id = "east", .points = {{7.6, 6.5, 6}, {9.5, 6.5, 6}}, .normal = south}});
  graph.edges.push_back({"west.5", "east.0", EdgeKind::kJump, /*bidirectional=*/true});
  gym.AddGraph(wall, graph);
  EXPECT_THAT(
      gym.Trip(kNearSide, kFarSide),
      testing::MatchesRegex("[a-z]*_grab .*corner_inner .*corner_outer .*ledge_jump shimmy"));
  EXPECT_THAT(gym.Trip(kFarSide, kNearSide), testing::HasSubstr("ledge_jump"));
  gym.ExpectEveryLinkToWork();
}

TEST(GraphLinks, ClimbUpFromALedgeAndDownToIt) {
  Gym gym;
  const BodyHandle house = gym.AddBox({{6, 0, 0}, {12, 12, 3.5}});
  climbing::GraphDefinition graph =
      Baked({{.id = "sill", .points = {{6, 7, 2.2}, {6, 6, 2.2}}, .normal = {-1, 0, 0}},
             {.id = "eaves", .points = {{6, 6, 3.5}, {6, 5, 3.5}}, .normal = {-1, 0, 0}}});
  graph.edges.push_back({"sill.1", "eaves.0", EdgeKind::kJump});
  graph.edges.push_back({"eaves.0", "sill.1", EdgeKind::kDrop});
  gym.AddGraph(house, graph);
  EXPECT_EQ(gym.Trip(kYard, {10, 6, 3.5}), "node_grab ledge_jump climb_up");
  EXPECT_EQ(gym.Trip({10, 6, 3.5}, kYard), "climb_down");
  gym.ExpectEveryLinkToWork();
}

TEST(GraphLinks, CrossBeamsAndSwingFromBarsAndPoles) {
  Gym gym;
  AddTowers(gym);
  const BodyHandle beam = gym.AddBox({{3, 4.9, 3.8}, {9, 5.1, 4}});
  gym.AddGraph(beam, Chain(NodeKind::kBeam, EdgeKind::kBalance,
                           {{2.8, 5, 4}, {6, 5, 4}, {9.2, 5, 4}}, {0, 0, 1}));
  EXPECT_EQ(gym.Trip(kNearSide, kFarSide), "beam_balance");
  gym.ExpectEveryLinkToWork();
  gym.world.RemoveBody(beam);
  EXPECT_EQ(gym.Trip(kNearSide, kFarSide), "no path");

  for (const NodeKind kind : {NodeKind::kBar, NodeKind::kPole}) {
    const BodyHandle gantry = gym.AddBox({{3, 4, 8}, {9, 6, 8.2}});
    gym.AddGraph(gantry, Chain(kind, EdgeKind::kSwing,
                               {{3.5, 5, 6.2}, {6.5, 5, 6.2}, {9.9, 5, 6.2}}, {-1, 0, 0}));
    EXPECT_EQ(gym.Trip(kNearSide, kFarSide), kind == NodeKind::kBar ? "bar_swing" : "pole_swing");
    gym.ExpectEveryLinkToWork();
    gym.world.RemoveBody(gantry);
  }
}

TEST(GraphLinks, LeaveOutEdgesThatRequireTags) {
  LadderGym gym;
  climbing::GraphDefinition graph = LadderGraph();
  for (climbing::AnchorEdge& edge : graph.edges) edge.required_tags = {"ladder"};
  ASSERT_TRUE(gym.ladder.Reload(graph).ok());
  EXPECT_EQ(gym.Trip(kYard, kRoof), "no path");
}

TEST(GraphLinks, EndOnTheTickOfWhatBreaksThemAndOutlastTheRest) {
  LadderGym gym;
  const auto survivors = [&, links = gym.Links()] {
    gym.UpdateMap();
    return std::ranges::count_if(links, [&](const nav::Link& link) {
      return gym.map.FindLink(link.course.front(), link.ref) != nullptr;
    });
  };
  gym.AddBox({{5, 7, 0}, {6, 8, 5}});
  EXPECT_EQ(survivors(), 2);
  const Aabb on_the_landing = {{6, 5.5, 3}, {7, 6.5, 6}};
  const Aabb in_the_way = {{5.5, 6, 2.2}, {6, 6.3, 2.4}};
  for (const Aabb& place : {on_the_landing, in_the_way}) {
    const BodyHandle crate = gym.AddBox(place);
    EXPECT_EQ(survivors(), 0);
    gym.world.RemoveBody(crate);
    EXPECT_EQ(survivors(), 2);
  }
  ASSERT_TRUE(gym.ladder.Reload(LadderGraph()).ok());
  EXPECT_EQ(survivors(), 0);
  EXPECT_EQ(gym.Trip(kYard, kRoof), "ladder_mount ladder_climb ladder_dismount");
}

TEST(ClimbingDriver, LetsAnAgentFallWhenItsGraphIsReloaded) {
  LadderGym gym;
  const nav::AgentId id = gym.Send(kYard, kRoof);
  gym.RunHalfwayUp(id);
  ASSERT_TRUE(gym.ladder.Reload(LadderGraph()).ok());
  gym.Step();
  EXPECT_EQ(gym.RuntimeOf(id).terminal_code(), climbing::TerminalCode::kAnchorStale);
  EXPECT_TRUE(gym.RunUntil([&] { return gym.agent(id).arrived; }));
  EXPECT_EQ(gym.navigator.link_counts().failed, 1);
}

TEST(ClimbingDriver, FreesTheSlotOfAnAgentThatIsRemoved) {
  LadderGym gym;
  const nav::AgentId id = gym.Send(kYard, kRoof);
  gym.RunHalfwayUp(id);
  EXPECT_EQ(gym.ladder.reservation_count(), 1);
  gym.navigator.Remove(id);
  EXPECT_EQ(gym.ladder.reservation_count(), 0);
  EXPECT_EQ(gym.Trip(kYard, kRoof), "ladder_mount ladder_climb ladder_dismount");
}

TEST(ClimbingDriver, AdmitsAsManyAsTheRungsHaveSlots) {
  for (const auto& [solid, slots, most] : {std::tuple{false, 1, 1}, {false, 3, 3}, {true, 3, 1}}) {
    LadderGym gym({.solid = solid}, slots);
    for (const double y : {4.0, 6.0, 8.0}) {
      gym.Send({4, y, 0}, {11, y, 3});
      gym.Send({8, y, 3}, {1, y, 0});
    }
    const uint64_t version = gym.map.version();
    int most_at_once = 0;
    EXPECT_TRUE(gym.RunUntil([&] {
      int on_it = 0;
      for (nav::AgentId id = 0; id < 6; ++id) on_it += gym.agent(id).on_link() ? 1 : 0;
      most_at_once = std::max(most_at_once, on_it);
      return gym.navigator.link_counts().crossed == 6;
    }));
    EXPECT_EQ(most_at_once, most);
    EXPECT_EQ(gym.navigator.link_counts().failed, 0);
    EXPECT_EQ(gym.map.version(), version) << "a full ladder is no change";
  }
}

TEST(ClimbingDriver, WaitsForASlotThatAnotherHoldsAndForStamina) {
  climbing::Profile tiring = climbing::BuiltInProfile();
  tiring.stamina_policy = climbing::StaminaPolicy::kUseIfPresent;
  std::ranges::find(tiring.actions, "ladder_climb", &climbing::Action::id)->stamina_cost = 10;
  LadderGym gym({.definitions = tiring});
  const nav::AgentId id = gym.Send(kYard, kRoof);
  const auto sets_off = [&] { return gym.RunUntil([&] { return gym.agent(id).on_link(); }, 300); };
  {
    climbing::Claim claim;
    ASSERT_TRUE(gym.ladder.Reserve(gym.ladder.Node("ladder.rung.8"), {99, 1}, claim).ok());
    EXPECT_FALSE(sets_off());
  }
  gym.stamina = 89;
  EXPECT_FALSE(sets_off());
  gym.stamina = 90;
  EXPECT_TRUE(gym.RunUntil([&] { return gym.agent(id).arrived; }));
  EXPECT_EQ(gym.stamina, 0);
  EXPECT_EQ(gym.navigator.link_counts().failed, 0);
}

TEST(ClimbingDriver, FinishesAClimbOnABodyThatSetsOff) {
  LadderGym gym;
  const nav::AgentId id = gym.Send(kYard, kRoof);
  gym.RunHalfwayUp(id);
  gym.world.SetVelocity(gym.house, {0, 0.6, 0}, {});
  double moved = 0;
  EXPECT_TRUE(gym.RunUntil([&] {
    gym.world.SetPose(gym.house, {{0, moved += 0.01, 0}});
    return !gym.agent(id).on_link();
  }));
  EXPECT_EQ(gym.navigator.link_counts().crossed, 1);
  EXPECT_NEAR(gym.agent(id).body.feet.z, 3, 1e-6);
  EXPECT_NEAR(gym.agent(id).body.feet.y, 6.125 + moved, 0.05);
}

}  // namespace
}  // namespace foothold::links
