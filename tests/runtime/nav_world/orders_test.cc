#include <gmock/gmock.h>

#include <cmath>

#include "tests/runtime/nav_world/level.h"
#include "tests/support/heap/allocations.h"

namespace foothold::nav {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(NavWorldCreate, NamesEachBadValue) {
  using Spoil = void (*)(NavWorldDefinition&);
  const std::vector<std::pair<std::string, Spoil>> cases = {
      {"world", [](auto& d) { d.world = nullptr; }},
      {"grid.rows", [](auto& d) { d.grid.rows = 0; }},
      {"grid.cell_size", [](auto& d) { d.grid.cell_size = std::nan(""); }},
      {"profiles.size()", [](auto& d) { d.profiles.clear(); }},
      {"profiles[0].speed", [](auto& d) { d.profiles[0].speed = 0; }},
      {"profiles[0].body.height", [](auto& d) { d.profiles[0].body.height = 0.5; }},
      {"profiles[0].body.step_height", [](auto& d) { d.profiles[0].body.step_height = 0.9; }},
      {"profiles[0].body.radius + skin", [](auto& d) { d.grid.cell_size = 0.001; }},
      {"settings.wait_timeout_ticks", [](auto& d) { d.settings.wait_timeout_ticks = 0; }},
      {"settings.budget.workers", [](auto& d) { d.settings.budget.workers = -1; }},
      {"costs", [](auto& d) { d.costs = {1, 2}; }},
      {"costs[0]", [](auto& d) { d.costs.assign(d.grid.size(), 0); }},
      {"custom_strategy.make", [](auto& d) { d.custom_strategy.emplace(); }},
      {"climbers[0].profile", [](auto& d) { d.climbers[0].profile = 1; }},
      {"climbers[0]", [](auto& d) { d.profiles[0].body.radius = 0.2; }},
      {"climbers[0]", [](auto& d) { d.climbers.push_back(d.climbers[0]); }},
  };
  for (const auto& [where, spoil] : cases) {
    Level level;
    level.LetClimb();
    spoil(level.definition);
    EXPECT_EQ(Told(NavWorld::Create(level.definition)), "nav.invalid_value at " + where);
  }
  Level level;
  level.definition.strategy = "coridor";
  EXPECT_EQ(Told(NavWorld::Create(level.definition)), "nav.unknown_strategy at strategy");
  level.definition.planner = "a*";
  EXPECT_EQ(Told(NavWorld::Create(level.definition)), "nav.unknown_planner at planner");
}

TEST(NavWorld, ReportsADoorThatClosesAndOpensAgain) {
  Level level;
  level.AddWall();
  level.Start();
  const AgentHandle agent = level.Send({1, 1, 0}, {19, 1, 0});
  EXPECT_EQ(level.status(agent).activity, Activity::kWaitingForPath);
  level.Step(30);
  EXPECT_EQ(level.status(agent).activity, Activity::kFollowingPath);
  EXPECT_EQ(level.navigation->PathOf(agent)->back().position, (Vec3{19, 1, 0}));
  level.world.AddBox({{6, 4, 0}, {7, 6, 3}});
  level.Step(30);
  const BodyHandle door = level.AddDoor();
  level.Step(100);
  EXPECT_EQ(level.status(agent).activity, Activity::kNoPath);
  level.world.RemoveBody(door);
  EXPECT_TRUE(level.StepUntil(agent, Activity::kArrived));
  EXPECT_THAT(level.KindsOf(agent), ElementsAre(Kind::kPathFound, Kind::kPathReplaced,
                                                Kind::kNoPath, Kind::kPathFound, Kind::kArrived));
}

TEST(NavWorld, SaysWhyThereIsNoPath) {
  Level level;
  level.AddWall();
  level.AddDoor();
  NavWorld& navigation = level.Start();
  const auto reason = [&](const Vec3& start, const Vec3& goal) {
    const AgentHandle agent = level.Send(start, goal);
    EXPECT_TRUE(level.StepUntil(agent, Activity::kNoPath));
    EXPECT_EQ(level.events.back().reason, level.status(agent).no_path_reason);
    EXPECT_FALSE(*navigation.Connects(0, start, goal));
    return std::pair(level.events.back().reason, navigation.FindPath(0, start, goal).error().code);
  };
  using Why = std::pair<NoPathReason, std::string>;
  EXPECT_EQ(reason({1, 1, 0}, {19, 1, 0}), Why(NoPathReason::kNoWay, "nav.no_path_between"));
  EXPECT_EQ(reason({1, 3, 0}, {10, 3, 0}), Why(NoPathReason::kGoal, "nav.no_path_to_goal"));
  EXPECT_EQ(reason({1, 5, 0}, {-50, 3, 0}), Why(NoPathReason::kGoal, "nav.no_path_to_goal"));
  EXPECT_EQ(reason({-50, 3, 0}, {1, 7, 0}), Why(NoPathReason::kStart, "nav.no_path_from_start"));
}

TEST(NavWorld, AChaserDoesNotGoAfterTheAgentThatTakesItsQuarrysSlot) {
  Level level;
  NavWorld& navigation = level.Start();
  const AgentHandle chaser = *navigation.AddAgent({.feet = {1, 1, 0}});
  const AgentHandle quarry = *navigation.AddAgent({.feet = {19, 1, 0}});
  ASSERT_TRUE(navigation.Chase(chaser, quarry).ok());
  level.Step(10);
  ASSERT_TRUE(navigation.RemoveAgent(quarry).ok());
  const AgentHandle heir = *navigation.AddAgent({.feet = {2, 1, 0}});
  ASSERT_EQ(heir.slot, quarry.slot);
  EXPECT_EQ(Told(navigation.GoTo(quarry, {5, 5, 0})), "nav.stale_handle at agent");
  level.Step(10);
  EXPECT_THAT(level.KindsOf(chaser), ElementsAre(Kind::kPathFound, Kind::kQuarryLost));
  EXPECT_EQ(level.status(chaser).activity, Activity::kIdle);
}

TEST(NavWorld, AChaserGoesRoundAWallToCatch) {
  for (const double side : {-1, 1}) {
    // The wall is two boxes, and the agents face each other along the seam.
    Level level;
    level.world.AddBox({{9.95, 0, 0}, {10.05, 2, 3}});
    level.world.AddBox({{9.95, 2, 0}, {10.05, 7, 3}});
    NavWorld& navigation = level.Start();
    const AgentHandle chaser = *navigation.AddAgent({.feet = {10 - side * 0.6, 2, 0}});
    const AgentHandle quarry = *navigation.AddAgent({.feet = {10 + side * 0.4, 2, 0}});
    ASSERT_TRUE(navigation.Chase(chaser, quarry).ok());
    ASSERT_TRUE(level.StepUntil(chaser, Activity::kArrived));
    EXPECT_GT((level.status(chaser).feet.x - 10) * side, 0);
  }
}

TEST(NavWorld, AChaserDoesNotWaitBehindTheWallOfANiche) {
  for (const bool closed : {false, true}) {
    // The quarry is in a slot that opens to the north, and is too narrow for the chaser.
    Level level;
    level.definition.profiles = {{}, {.body = {.radius = 0.15}}};
    level.world.AddBox({{9.75, 0, 0}, {9.8, 5.4, 3}});
    level.world.AddBox({{10.2, 0, 0}, {10.25, 5.4, 3}});
    if (closed) level.world.AddBox({{9.75, 5.3, 0}, {10.25, 5.4, 3}});
    NavWorld& navigation = level.Start();
    const AgentHandle chaser = *navigation.AddAgent({.feet = {15, 2, 0}});
    const AgentHandle quarry = *navigation.AddAgent({.profile = 1, .feet = {10, 4.9, 0}});
    ASSERT_TRUE(navigation.Chase(chaser, quarry).ok());
    level.Step(400);
    EXPECT_EQ(level.KindsOf(chaser).back(), closed ? Kind::kNoPath : Kind::kArrived);
  }
}

TEST(NavWorld, AChaserDoesNotCatchThroughAFloor) {
  for (const bool covered : {true, false}) {
    Level level;
    level.definition.profiles = {{}, {.body = {.radius = 0.15, .height = 0.4, .step_height = 0.1}}};
    level.world.AddBox({{covered ? 2 : 10.4, 0, 0.6}, {18, 10, 0.7}});
    NavWorld& navigation = level.Start();
    const AgentHandle chaser = *navigation.AddAgent({.feet = {10.5, 5, 0.7}});
    const AgentHandle quarry = *navigation.AddAgent({.profile = 1, .feet = {9.7, 5, 0}});
    ASSERT_TRUE(navigation.Chase(chaser, quarry).ok());
    EXPECT_EQ(level.StepUntil(chaser, Activity::kArrived, 60), !covered);
  }
}

TEST(NavWorld, AnAgentIsJammedForAsLongAsItCannotPass) {
  Level level;
  level.world.AddBox({{0, 1, 0}, {20, 10, 3}});  // Leaves a corridor 1 m wide.
  NavWorld& navigation = level.Start();
  const AgentHandle walker = level.Send({15, 0.5, 0}, {19.5, 0.5, 0});
  const AgentHandle keeper = *navigation.AddAgent({.feet = {18, 0.5, 0}});
  level.Step(1200);
  EXPECT_TRUE(level.status(walker).jammed);
  EXPECT_FALSE(level.status(keeper).jammed);
  EXPECT_EQ(std::ranges::count(level.KindsOf(walker), Kind::kJammed), 1);

  ASSERT_TRUE(navigation.RemoveAgent(keeper).ok());
  EXPECT_TRUE(level.StepUntil(walker, Activity::kArrived));
  EXPECT_FALSE(level.status(walker).jammed);
}

TEST(NavWorld, RefusesChangesFromWithinAStep) {
  struct Meddler : StepObserver {
    void OnResponded() override { told.push_back(Told(world->Steer(player, {1, 0}))); }
    void OnPlanned() override {
      told.push_back(Told(world->Steer(player, {1, 0})));
      told.push_back(Told(world->RemoveAgent(player)));
      EXPECT_TRUE(world->Step().empty());
    }
    NavWorld* world = nullptr;
    AgentHandle player;
    std::vector<std::string> told;
  } meddler;
  Level level;
  meddler.world = &level.Start();
  meddler.player = *meddler.world->AddAgent({.feet = {1, 1, 0}});
  ASSERT_TRUE(meddler.world->SetSteered(meddler.player).ok());
  meddler.world->Step(&meddler);
  EXPECT_THAT(meddler.told, ElementsAre("nav.busy at ", "ok", "nav.busy at "));
  EXPECT_EQ(meddler.world->ticks(), 1);
}

TEST(NavWorld, AnswersQuestionsWithoutAnAgent) {
  Level level;
  level.AddWall();
  NavWorld& navigation = level.Start();
  const Route route = *navigation.FindPath(0, {1, 1, 0.1}, {19, 1, 0});
  double length = 0;
  for (size_t i = 1; i < route.size(); ++i) length += LegTo(route, i).length();
  // By the corners of the gap, a point would go 2 * hypot(8.5, 6) + 1 = 21.8 m.
  EXPECT_THAT(length, testing::AllOf(testing::Gt(21.8), testing::Lt(22.6)));
  EXPECT_EQ(*navigation.NearestStandable(0, {3.3, 4.4, 0.2}, 1), (Vec3{3.3, 4.4, 0}));
  // The first centre that is 0.33 m or more from the wall's face.
  EXPECT_EQ(*navigation.NearestStandable(0, {9.6, 3.125, 0}, 1), (Vec3{9.125, 3.125, 0}));
  EXPECT_EQ(Told(navigation.NearestStandable(0, {9.6, 3.125, 0}, 0.4)),
            "nav.no_standable_point at point");
}

TEST(NavWorld, GoesRoundCostlyCells) {
  Level level;
  NavWorld& navigation = level.Start();
  ASSERT_TRUE(navigation.SetCost({{36, -5}, {43, 27}}, 50).ok());
  const AgentHandle agent = level.Send({1, 1, 0}, {19, 1, 0});
  level.Step(2);
  EXPECT_GT(level.status(agent).distance_left, 21);
}

TEST(SetPath, NamesTheLegAndTheCauseOfARefusal) {
  Level level;
  level.AddWall();
  NavWorld& navigation = level.Start();
  const AgentHandle agent = level.Send({1, 1, 0}, {5, 5, 0});
  const auto set = [&](const std::vector<Vec3>& points) {
    return navigation.SetPath(agent, points);
  };
  EXPECT_EQ(Told(set({{5, 1, 0}, {5, -3, 0}})), "nav.leg_off_map at points[1]");
  EXPECT_EQ(Told(set({{10, 1, 0}})), "nav.leg_without_floor at points[0]");
  const Status blocked = set({{1, 1, 0}, {5, 1, 0}, {15, 1, 0}});
  EXPECT_EQ(Told(blocked), "nav.leg_blocked at points[2]");
  // The wall's face, less the radius and the skin.
  EXPECT_THAT(blocked.error().message, HasSubstr("is blocked at (9.17, 1.00, 0.00)"));
  EXPECT_EQ(level.status(agent).goal, (Vec3{5, 5, 0}));
}

TEST(SetPath, IsFollowedAsItIsAndReportedOnceWhenItBreaks) {
  for (const Response response : {Response::kRevalidate, Response::kReplan, Response::kRepair}) {
    Level level;
    level.definition.settings.response = response;
    level.definition.strategy = "always";
    NavWorld& navigation = level.Start();
    const AgentHandle agent = *navigation.AddAgent({.feet = {1, 1, 0}});
    ASSERT_TRUE(navigation.SetPath(agent, std::vector<Vec3>{{1, 8, 0.15}, {19, 8, 0.15}}).ok());
    level.Step(60);
    EXPECT_NEAR(level.status(agent).feet.x, 1, 1e-9);

    // A new path in the same direction costs no speed.
    ASSERT_TRUE(navigation.SetPath(agent, std::vector<Vec3>{{1, 8, 0}, {19, 8, 0}}).ok());
    level.Step();
    EXPECT_NEAR(level.status(agent).velocity.y, 2, 1e-6);

    level.AddDoor();
    level.Step(600);
    EXPECT_THAT(level.KindsOf(agent), ElementsAre(Kind::kPathInvalid));
    EXPECT_EQ(level.status(agent).activity, Activity::kPathInvalid);
    ASSERT_TRUE(navigation.SetPath(agent, std::vector<Vec3>{{9, 5, 0}, {19, 5, 0}}).ok());
    EXPECT_TRUE(level.StepUntil(agent, Activity::kArrived));
    EXPECT_EQ(navigation.navigator().scheduler().counts().searches, 0);
  }
}

TEST(SetPath, APatrolIsWalkedToItsEndWhateverItCosts) {
  Level level;
  level.definition.profiles.push_back({.speed = 4});
  NavWorld& navigation = level.Start();
  const AgentHandle agent = *navigation.AddAgent({.feet = {2, 2, 0}});
  ASSERT_TRUE(navigation.SetCost({{20, 0}, {24, 39}}, 9).ok());
  ASSERT_TRUE(navigation.SetPath(agent, std::vector<Vec3>{{10, 2, 0}, {10, 8, 0}, {2, 2, 0}}).ok());
  ASSERT_TRUE(navigation.SetProfile(agent, 1).ok());
  ASSERT_TRUE(level.StepUntil(agent, Activity::kArrived));
  EXPECT_NEAR(navigation.ticks(), 24.0 / 4 * 60, 10);

  // A path of no length ends at once.
  ASSERT_TRUE(navigation.SetPath(agent, std::array{level.status(agent).feet}).ok());
  level.Step();
  EXPECT_EQ(std::ranges::count(level.KindsOf(agent), Kind::kArrived), 2);
}

TEST(SetPath, AnInvalidPathIsNotReportedAgainWhenItsAgentIsMoved) {
  Level level;
  NavWorld& navigation = level.Start();
  const AgentHandle agent = *navigation.AddAgent({.feet = {1, 8, 0}});
  ASSERT_TRUE(navigation.SetPath(agent, std::vector<Vec3>{{19, 8, 0}}).ok());
  level.AddDoor();
  for (const double y : {2.0, 3.0, 4.0}) {
    level.Step(10);
    ASSERT_TRUE(navigation.SetPosition(agent, {1, y, 0}).ok());
    EXPECT_EQ(level.status(agent).activity, Activity::kPathInvalid);
  }
  EXPECT_THAT(level.KindsOf(agent), ElementsAre(Kind::kPathInvalid));
  ASSERT_TRUE(navigation.GoTo(agent, {5, 5, 0}).ok());
  EXPECT_TRUE(level.StepUntil(agent, Activity::kArrived));
}

TEST(NavWorld, GoesBackToAGoalThatItWasMovedFrom) {
  Level level;
  NavWorld& navigation = level.Start();
  const AgentHandle agent = level.Send({1, 1, 0}, {5, 5, 0});
  ASSERT_TRUE(level.StepUntil(agent, Activity::kArrived));
  ASSERT_TRUE(navigation.GoTo(agent, {5, 5, 0}).ok());
  EXPECT_EQ(level.status(agent).activity, Activity::kArrived);
  ASSERT_TRUE(navigation.SetPosition(agent, {15, 5, 0}).ok());
  ASSERT_TRUE(navigation.GoTo(agent, {5, 5, 0}).ok());
  level.Step(400);
  EXPECT_LT(Distance(level.status(agent).feet, {5, 5, 0}), 0.11);
}

// A game's mover, which has inertia.
struct OwnBody {
  void Follow(Level& level) {
    const AgentStatus status = level.status(agent);
    if (status.feet != body.feet) body = PlaceMover(level.world, settings, status.feet);
    bumps += Walk(level.world, settings, status.safe_velocity, false, 1.0 / 60, body).blocked;
    EXPECT_TRUE(level.navigation->SetPosition(agent, body.feet).ok());
  }

  AgentHandle agent;
  MoverState body;
  MoverSettings settings = {.skin = 0, .acceleration = 10, .braking = 10};
  int bumps = 0;
};

// Two cross in a doorway. Returns the least distance between them, and counts their bumps.
double CrossInADoorway(double acceleration, int& bumps) {
  Level level;
  level.AddWall();
  level.Start();
  std::array<OwnBody, 2> bodies = {
      {{level.Send({1, 1, 0}, {19, 1, 0}, true)}, {level.Send({19, 2, 0}, {1, 2, 0}, true)}}};
  for (OwnBody& own : bodies) own.settings.acceleration = own.settings.braking = acceleration;
  double least_gap = kInfinity;
  for (int tick = 0; tick < 1000; ++tick) {
    level.Step();
    for (OwnBody& own : bodies) own.Follow(level);
    least_gap = std::min(least_gap, Distance(bodies[0].body.feet, bodies[1].body.feet));
  }
  for (const OwnBody& own : bodies) {
    EXPECT_EQ(level.status(own.agent).activity, Activity::kArrived);
    EXPECT_LT(Distance(own.body.feet, level.status(own.agent).goal), 0.3);
    EXPECT_LE(level.KindsOf(own.agent).size(), 4) << "it does not keep replanning";
    bumps += own.bumps;
  }
  return least_gap;
}

TEST(OwnMover, ThatTakesEachVelocityAtOnceTouchesNothing) {
  int bumps = 0;
  EXPECT_GE(CrossInADoorway(1e6, bumps), 0.6);
  EXPECT_EQ(bumps, 0);
}

TEST(OwnMover, ThatLagsStillArrives) {
  int bumps = 0;
  EXPECT_GT(CrossInADoorway(10, bumps), 0.55);
}

TEST(OwnMover, SlowsForTheCornersOfAGivenPath) {
  Level level;
  level.definition.profiles = {{.body = {.acceleration = 10, .braking = 10}, .speed = 6}};
  NavWorld& navigation = level.Start();
  OwnBody own = {*navigation.AddAgent({.feet = {2, 2, 0}, .own_mover = true})};
  const std::vector<Vec3> points = {{15, 2, 0}, {15, 8, 0}, {5, 8, 0}, {12, 6, 0}};
  ASSERT_TRUE(navigation.SetPath(own.agent, points).ok());
  for (int tick = 0; tick < 1000 && level.events.empty(); ++tick) {
    level.Step();
    own.Follow(level);
  }
  EXPECT_THAT(level.KindsOf(own.agent), ElementsAre(Kind::kArrived));
  EXPECT_EQ(level.status(own.agent).safe_velocity, Vec2{});
}

TEST(OwnMover, NoticesThatItHasFallenToTheFloorBelow) {
  Level level;
  level.world.AddBox({{0, 0, 2.8}, {20, 10, 3}});
  level.Start();
  const AgentHandle agent = level.Send({2, 5, 3}, {18, 5, 3}, true);
  level.Step(5);
  ASSERT_TRUE(level.navigation->SetPosition(agent, {2, 5, 0}).ok());
  level.Step(2);
  EXPECT_EQ(level.status(agent).activity, Activity::kNoPath);
}

TEST(OwnMover, DoesNotMoveOrArriveUnlessTheGameMovesIt) {
  Level level;
  level.Start();
  const AgentHandle agent = level.Send({1, 1, 0}, {2, 1, 0}, true);
  level.Step(300);
  EXPECT_EQ(level.status(agent).feet, (Vec3{1, 1, 0}));
  EXPECT_NEAR(level.status(agent).safe_velocity.x, 2, 1e-6);
  EXPECT_THAT(level.KindsOf(agent), ElementsAre(Kind::kPathFound));

  ASSERT_TRUE(level.navigation->SetPosition(agent, {2, 5, 0}).ok());
  level.Step(30);
  EXPECT_NEAR(level.status(agent).safe_velocity.y, -2, 1e-6);
}

TEST(NavWorld, ClimbsOnPathsWithEitherMover) {
  for (const bool own_mover : {false, true}) {
    Level level;
    level.world.AddBox({{10, 0, 0}, {20, 10, 1.5}});
    level.LetClimb();
    level.Start();
    OwnBody own = {level.Send({5, 5, 0}, {15, 5, 1.5}, own_mover)};
    int frames = 0;
    for (int tick = 0; tick < 900; ++tick) {
      level.Step();
      frames += level.navigation->ClimbingFrameOf(own.agent) != nullptr ? 1 : 0;
      if (own_mover && level.status(own.agent).activity != Activity::kOnLink) own.Follow(level);
    }
    EXPECT_THAT(level.KindsOf(own.agent), ElementsAre(Kind::kPathFound, Kind::kLinkBegun,
                                                      Kind::kLinkCrossed, Kind::kArrived));
    EXPECT_GT(frames, 10);
  }
}

// The tick's time is in the benchmarks. Its work follows from the slots that are in use.
TEST(NavWorld, AgentsThatCameAndWentLeaveNothingBehind) {
  Level level;
  NavWorld& navigation = level.Start();
  for (int i = 0; i < 9; ++i) level.Send({1, 1.0 + i, 0}, {19, 1.0 + i, 0});
  const auto come_and_go = [&](int count) {
    for (int i = 0; i < count; ++i) {
      const AgentHandle visitor = level.Send({10, 0.4, 0}, {12, 0.4, 0});
      if (i % 10 == 0) navigation.Step();
      ASSERT_TRUE(navigation.RemoveAgent(visitor).ok());
    }
    level.Step(1000);
  };
  come_and_go(10'000);
  const size_t saved = navigation.Save()->size();
  const int64_t heap = HeapBytesInUse();
  come_and_go(100'000);
  EXPECT_EQ(navigation.navigator().roster().size(), 10);
  EXPECT_EQ(navigation.Save()->size(), saved);
  EXPECT_LT(HeapBytesInUse() - heap, 1000);
  EXPECT_EQ(AllocationsOf([&] { navigation.Step(); }), 0);
}

TEST(NavWorld, ASaveHoldsNothingOfACrowdThatHasLeft) {
  Level level;
  NavWorld& navigation = level.Start();
  const size_t saved = navigation.Save()->size();
  for (int i = 0; i < 1000; ++i) level.Send({i * 1.0, 20, 0}, {1, 1, 0});
  for (const AgentHandle agent : navigation.agents())
    ASSERT_TRUE(navigation.RemoveAgent(agent).ok());
  EXPECT_EQ(navigation.Save()->size(), saved);
}

}  // namespace
}  // namespace foothold::nav
