// Agents that cross links, with a driver that only carries them.
#include <gmock/gmock.h>

#include <memory>

#include "runtime/nav/smoothing/smoother.h"
#include "tests/runtime/nav/test_links.h"

namespace foothold::nav {
namespace {

using testing::ElementsAre;

constexpr Vec3 kBelow = {2.25, 5.25, 0};
constexpr Vec3 kAbove = {17.25, 5.25, 2};
constexpr Settings kGhosts = {.solid_agents = false};

std::vector<double> LinkRowsAhead(const Terrace& terrace, AgentId id) {
  const auto& [path, progress] = terrace.navigator.roster().journeys()[id];
  std::vector<double> rows;
  for (const Path::Segment* link = path ? path->NextLink(progress) : nullptr; link != nullptr;
       link = path->NextLink(link->end)) {
    rows.push_back(2 * link->leg.from.y - 0.5);
  }
  return rows;
}

void RunHalfwayUp(Terrace& terrace, AgentId id) {
  ASSERT_TRUE(terrace.RunUntil([&] { return terrace.agent(id).body.feet.z > 1; }));
  ASSERT_TRUE(terrace.driver.carries(id));
}

// Returns the longest step that the agent took.
double RunToGoal(Terrace& terrace, AgentId id) {
  double longest = 0;
  Vec3 was = terrace.agent(id).body.feet;
  EXPECT_TRUE(terrace.RunUntil([&] {
    const Vec3 feet = terrace.agent(id).body.feet;
    longest = std::max(longest, Distance(std::exchange(was, feet), feet));
    return terrace.agent(id).arrived;
  }));
  return longest;
}

TEST(Links, ChangeTheMapsVersionButNotItsSnapshots) {
  Terrace terrace;
  const NavMap before = terrace.map;
  const Link link = terrace.Ladder(10, true);
  terrace.editor.SetLink(link);
  EXPECT_THAT(terrace.editor.Commit(),
              ElementsAre(testing::Field(&CellChange::cell, Cell{18, 10})));
  EXPECT_EQ(before.FindLink(link.course.front(), link.ref), nullptr);
  EXPECT_EQ(*terrace.map.FindLink(link.course.front(), link.ref), link);

  terrace.editor.RemoveLink(link.from.cell, link.ref.id);
  terrace.editor.SetLink(link);
  EXPECT_THAT(terrace.editor.Commit(), testing::IsEmpty());
  terrace.editor.SetLink(terrace.Ladder(10, true, 2));
  EXPECT_EQ(terrace.editor.Commit().size(), 1);
  EXPECT_EQ(terrace.map.FindLink(link.course.front(), link.ref), nullptr);
  EXPECT_EQ(terrace.map.version(), 2);
}

TEST(Links, EndWhenTheirLandingIsTaken) {
  Terrace terrace;
  terrace.AddLadder(10);
  terrace.world.AddBox({{11, 5, 2}, {11.5, 5.5, 3}});
  terrace.UpdateMap();
  EXPECT_FALSE(terrace.map.has_links(0));
}

TEST(Links, CostWhatTheySayAndSurviveSmoothing) {
  Terrace terrace;
  const Link link = terrace.Ladder(10, true);
  terrace.editor.SetLink(link);
  Route route = {{kBelow},
                 {{5, 3, 0}},
                 {link.course.front()},
                 {link.course.back(), Travel::kLink, link.ref},
                 {{14, 8, 2}},
                 {kAbove}};
  ASSERT_TRUE(Smoother().Smooth(terrace.map, 0, route));
  Sweeper sweeper;
  EXPECT_EQ(RouteCost(terrace.map, 0, route, sweeper), 7 + 3 + 6.5);
  EXPECT_EQ(Path::Make(terrace.map, 0, route, {}, 0, sweeper)->length(), 7 + 3.5 + 6.5);
  EXPECT_EQ(RouteCost(terrace.map, 1, route, sweeper), std::nullopt) << "another profile's";
}

TEST(Links, EndAWaitForAPathWhenTheyAppear) {
  for (const PlannerInfo& planner : Planners()) {
    SCOPED_TRACE(planner.name);
    Terrace terrace({}, "corridor", planner.name);
    const AgentId id = terrace.Send(kBelow, kAbove);
    ASSERT_TRUE(terrace.RunUntil([&] { return terrace.agent(id).path.failure() != nullptr; }));
    terrace.editor.SetLink(terrace.Ladder(4, /*up=*/false));
    terrace.editor.SetLink(terrace.Ladder(6, /*up=*/true, 1, /*profile=*/1));
    terrace.RunUntil([] { return false; }, 60);
    EXPECT_EQ(terrace.navigator.scheduler().counts().searches, 1);
    terrace.editor.SetLink(terrace.Ladder(16, /*up=*/true));
    EXPECT_LE(RunToGoal(terrace, id), FakeDriver::kStep + 1e-9);
    EXPECT_EQ(terrace.navigator.link_counts().crossed, 1);
    EXPECT_EQ(terrace.navigator.scheduler().counts().searches, 2);
  }
}

TEST(Links, ThatBreakAreReplacedUnderEveryResponse) {
  for (const Response response : {Response::kRevalidate, Response::kReplan, Response::kRepair}) {
    Terrace terrace({.response = response});
    for (const int row : {10, 13}) terrace.AddLadder(row);
    const AgentId id = terrace.Send(kBelow, kAbove);
    terrace.RunUntil([] { return false; }, 30);
    EXPECT_THAT(LinkRowsAhead(terrace, id), ElementsAre(10));
    terrace.editor.RemoveLink({18, 10}, terrace.Ladder(10, true).ref.id);
    terrace.Step();
    EXPECT_THAT(LinkRowsAhead(terrace, id), ElementsAre(13));
    RunToGoal(terrace, id);
    EXPECT_EQ(terrace.navigator.guard_stops(), 0);
  }
}

TEST(Links, ThatBreakUnnoticedAreNotEntered) {
  for (const bool solid : {false, true}) {
    Terrace terrace({.solid_agents = solid}, "none");
    terrace.AddLadder(10);
    const AgentId id = terrace.Send(kBelow, kAbove);
    terrace.Step();
    terrace.editor.SetLink(terrace.Ladder(10, true, /*generation=*/2));
    RunToGoal(terrace, id);
    EXPECT_EQ(terrace.navigator.guard_stops(), 1);
    EXPECT_EQ(terrace.navigator.scheduler().counts().searches, 2);
  }
}

TEST(Links, AreLeftWholeByARepairBesideThem) {
  for (const double x : {7.5, 12.0}) {
    Terrace terrace({.response = Response::kRepair});
    terrace.AddLadder(10);
    const AgentId id = terrace.Send(kBelow, kAbove);
    terrace.Step();
    terrace.world.AddBox({{x, 5, 0}, {x + 0.5, 5.5, 4}});
    terrace.Step();
    EXPECT_THAT(LinkRowsAhead(terrace, id), ElementsAre(10));
    RunToGoal(terrace, id);
    EXPECT_EQ(terrace.navigator.scheduler().counts().searches, 2);
  }
}

TEST(Links, ThatGoStaleDuringASearchAreNotApplied) {
  Terrace terrace({.budget = {.min_latency_ticks = 10}});
  for (const int row : {10, 2}) terrace.AddLadder(row);
  const AgentId id = terrace.Send(kBelow, kAbove);
  terrace.Step();
  terrace.editor.RemoveLink({18, 10}, terrace.Ladder(10, true).ref.id);
  terrace.RunUntil([&] { return !LinkRowsAhead(terrace, id).empty(); });
  EXPECT_THAT(LinkRowsAhead(terrace, id), ElementsAre(2));
  EXPECT_EQ(terrace.navigator.scheduler().counts().discarded, 1);
}

TEST(Links, AreFinishedBeforeANewOrder) {
  Terrace terrace;
  terrace.AddLadder(10);
  const AgentId id = terrace.Send(kBelow, kAbove);
  RunHalfwayUp(terrace, id);
  terrace.navigator.SetGoal(id, kBelow);
  terrace.Step();
  EXPECT_EQ(terrace.navigator.roster().journeys()[id].path->PointAt(0), (Vec3{10.75, 5.25, 2}));
  EXPECT_LE(RunToGoal(terrace, id), FakeDriver::kStep + 1e-9);
  EXPECT_EQ(terrace.navigator.link_counts().crossed, 2);
}

TEST(Links, AreFinishedInTheBodyThatBeganThem) {
  Terrace terrace;
  terrace.AddLadder(10);
  const AgentId id = terrace.Send(kBelow, kAbove);
  RunHalfwayUp(terrace, id);
  terrace.navigator.SetProfile(id, 1);
  terrace.Step();
  EXPECT_EQ(terrace.navigator.roster().profile(id).body.radius, 0.3);
  RunToGoal(terrace, id);
  EXPECT_EQ(terrace.navigator.roster().profile(id).body.radius, 0.45);
}

TEST(Links, AreFreedByAnAgentThatIsRemoved) {
  Terrace terrace;
  terrace.AddLadder(10);
  const AgentId first = terrace.Send({5.25, 5.25, 0}, kAbove);
  const AgentId second = terrace.Send(kBelow, kAbove);
  RunHalfwayUp(terrace, first);
  terrace.navigator.Remove(first);
  EXPECT_FALSE(terrace.driver.carries(first));
  RunToGoal(terrace, second);
}

TEST(Links, ThatFailLetTheAgentFallAndPlanFromWhereItLands) {
  Terrace terrace;
  terrace.AddLadder(10);
  const AgentId id = terrace.Send(kBelow, kAbove);
  RunHalfwayUp(terrace, id);
  terrace.driver.Shake(id);
  ASSERT_TRUE(terrace.RunUntil([&] { return !terrace.agent(id).on_link(); }));
  EXPECT_EQ(terrace.agent(id).body.feet, (Vec3{9.25, 5.25, 0}));
  RunToGoal(terrace, id);
  EXPECT_EQ(terrace.navigator.link_counts().failed, 1);
  EXPECT_EQ(terrace.navigator.link_counts().crossed, 1);
  // After the fall, it first looks for a way without the ladder.
  EXPECT_EQ(terrace.navigator.scheduler().counts().searches, 3);
}

TEST(Links, LetAFallingAgentDownPastOneThatRestsBelow) {
  Terrace terrace;
  Link link = terrace.Ladder(10, true);
  link.course.insert(link.course.begin() + 1, {{9.25, 5.25, 2}, {9.25, 8.25, 2}});
  terrace.editor.SetLink(link);
  terrace.navigator.AddAgent(0, {9.25, 8.25, 0});
  const AgentId id = terrace.Send(kBelow, kAbove);
  ASSERT_TRUE(terrace.RunUntil([&] { return terrace.agent(id).body.feet.y > 8.2; }));
  terrace.driver.Shake(id);
  EXPECT_TRUE(terrace.RunUntil([&] { return !terrace.agent(id).on_link(); }, 120));
}

TEST(Links, ThatDropAnAgentOnTheVeryEdgeDoNotStrandIt) {
  Terrace terrace;
  Link link = terrace.Ladder(10, true);
  const Vec3 over_the_corner = {9.89, 9.65, 2.5};
  link.course.insert(link.course.begin() + 2, over_the_corner);
  terrace.editor.SetLink(link);
  const AgentId id = terrace.Send(kBelow, kAbove);
  ASSERT_TRUE(terrace.RunUntil([&] { return terrace.agent(id).body.feet == over_the_corner; }));
  terrace.driver.Shake(id);
  RunToGoal(terrace, id);
  EXPECT_EQ(terrace.navigator.link_counts().crossed, 0);
}

TEST(Links, TakeAChaserAfterItsQuarry) {
  Terrace terrace;
  terrace.AddLadder(10);
  const AgentId quarry = terrace.Send({7.25, 5.25, 0}, kAbove);
  const AgentId chaser = terrace.navigator.AddAgent(0, kBelow);
  terrace.navigator.SetChase(chaser, quarry);
  EXPECT_TRUE(terrace.RunUntil([&] {
    EXPECT_FALSE(terrace.agent(chaser).path.failure());
    return terrace.AllArrived();
  }));
  EXPECT_EQ(terrace.agent(chaser).body.feet.z, 2);
}

TEST(Links, ToALandingOfOneLaneAreTakenInTurns) {
  constexpr ProfileId kWide = 1;
  Terrace terrace;
  // A raised lane, 6 m long and 1.5 m wide, with a ladder at each end.
  terrace.world.AddBox({{2, 0, 0}, {8, 4.5, 5}});
  terrace.world.AddBox({{2, 4.5, 0}, {8, 6, 1}});
  terrace.world.AddBox({{2, 6, 0}, {8, 10, 5}});
  terrace.Step();
  for (const auto& [from, to] : {std::pair(2, 5), {5, 2}, {14, 17}, {17, 14}})
    terrace.editor.SetLink(LinkBetween(terrace.map, {{from, 10}}, {{to, 10}}, 3, kWide));
  for (const auto& [from, to] : {std::pair(1.25, 8.75), {8.75, 1.25}}) {
    const AgentId id = terrace.navigator.AddAgent(kWide, {from, 1.25, 0});
    terrace.navigator.SetGoal(id, {to, 8.75, 0});
  }
  EXPECT_TRUE(terrace.RunUntil([&] {
    EXPECT_FALSE(terrace.navigator.IsJammed(0) || terrace.navigator.IsJammed(1));
    return terrace.AllArrived();
  }));
  EXPECT_THAT(terrace.driver.admitted(), ElementsAre(0, 0, 1, 1));
}

TEST(LinkQueue, ServesGhostsInTheOrderThatTheyCame) {
  Terrace terrace(kGhosts);
  terrace.AddLadder(10);
  for (const double x : {7.0, 7.5, 8.0, 8.5}) terrace.Send({x, 5.25, 0}, kAbove);
  ASSERT_TRUE(terrace.RunUntil([&] { return terrace.navigator.link_counts().crossed == 2; }));
  EXPECT_EQ(terrace.navigator.scheduler().counts().replans, 0);
  ASSERT_TRUE(terrace.RunUntil([&] { return terrace.AllArrived(); }));
  EXPECT_THAT(terrace.driver.admitted(), ElementsAre(3, 2, 1, 0));
  EXPECT_GT(terrace.navigator.link_counts().waiting_ticks, 300);
}

TEST(LinkQueue, IsLeftAfterATimeoutForALinkThatIsWorthTheWalk) {
  for (const PlannerInfo& planner : Planners()) {
    for (const bool solid : {false, true}) {
      SCOPED_TRACE(testing::Message() << planner.name << (solid ? ", solid" : ", ghost"));
      Terrace terrace({.solid_agents = solid, .wait_timeout_ticks = 60}, "corridor", planner.name);
      for (const int row : {10, 18}) terrace.AddLadder(row);
      terrace.driver.Begin(/*agent=*/7, 0, terrace.Ladder(10, true));  // It never gets off.
      const AgentId id = terrace.Send(kBelow, kAbove);
      RunToGoal(terrace, id);
      // The other is 5.1 m farther: more than two seconds' walk, and less than three.
      EXPECT_EQ(terrace.navigator.link_counts().timeouts, 3);
    }
  }
}

TEST(Links, AreSavedAndRestoredWithTheirAgents) {
  const auto make = [] {
    auto terrace = std::make_unique<Terrace>(Settings{.budget = {.expansions_per_tick = 40}},
                                             "corridor", "dstar_lite");
    for (const double y : {3.25, 5.25}) {
      terrace->Send({7.25, y, 0}, {14.25, y + 1, 2});
      terrace->Send({12.25, y, 2}, {4.25, y + 1, 0});
    }
    return terrace;
  };
  const auto persist = [](Archive& archive, Terrace& terrace) {
    archive.Field("now", terrace.now).Field("map", terrace.editor);
    archive.Field("navigator", terrace.navigator).Field("driver", terrace.driver);
  };
  const auto step = [](Terrace& terrace) {
    if (terrace.now % 100 == 0) {
      for (const bool up : {true, false})
        terrace.editor.SetLink(terrace.Ladder(10, up, terrace.now));
    }
    terrace.Step();
    Hasher hasher;
    terrace.editor.Hash(hasher);
    terrace.navigator.Hash(hasher);
    return hasher.value();
  };
  const std::unique_ptr<Terrace> steady = make();
  std::unique_ptr<Terrace> restored = make();
  while (!steady->AllArrived() && steady->now < 3000) {
    if (steady->now % 17 == 0) {
      Archive saved;
      persist(saved, *restored);
      restored = make();
      Archive loaded(saved.bytes());
      persist(loaded, *restored);
      ASSERT_TRUE(loaded.Finish().ok());
    }
    ASSERT_EQ(step(*restored), step(*steady)) << steady->now;
  }
  EXPECT_EQ(restored->navigator.link_counts().crossed, 4);
}

}  // namespace
}  // namespace foothold::nav
