#include <gmock/gmock.h>

#include <format>
#include <set>

#include "tests/sim/engine/world/bodies.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

// Two rooms and a door. An agent with a script keeps the run going.
constexpr std::string_view kTwoRooms = R"(
  max_ticks: 900 tick_rate_hz: 20
  world { grid {
    rows: "###########"
    rows: "#....#....#"
    rows: "#....#....#"
    rows: "#.........#"
    rows: "###########"
  } }
  agents { name: "a" start { x: 1.4 y: 1.4 } script {} }
  movers { kind: "person" count: 3 radius: 0.3 speed: 1.5 })";

constexpr std::string_view kOpenFloor = R"(
  max_ticks: 400 tick_rate_hz: 10
  world { grid { open { columns: 12 rows: 6 } } }
  agents { name: "a" start { x: 11.5 y: 5.5 } script {} })";

constexpr const char* kPatrol =
    "movers=[{ speed: 1 pattern: PATROL waypoints { x: 1 y: 1 } waypoints { x: 9 y: 1 } }]";

TEST(Movers, WanderersKeepOffTheWallsAndHaveTheVelocityOfTheirLastStep) {
  const scenarios::Scenario scenario = ScenarioOf(kTwoRooms);
  const scenarios::GridMap& map = *scenario.drawn_grid;
  const auto run = Start(scenario);
  std::set<bool> rooms;
  std::optional<Vec3> before;
  double walked = 0;
  while (!run->finished()) {
    run->Step();
    const std::optional<BodyState> state = StateOfBody(*run, "person 0.1");
    if (!state) continue;
    const Vec3 feet = state->pose.position;
    rooms.insert(feet.x < 5.5);
    GridOf(map).all().ForEach([&](nav::Cell cell) {
      if (map.IsFloor(cell.x, cell.y)) return;
      EXPECT_GE(nav::Gap({feet.xy(), feet.xy()}, GridOf(map).Area({cell, cell})), 0.3);
    });
    if (before) {
      EXPECT_LT(Distance((feet - *before) * 20, state->linear_velocity), 1e-9);
      EXPECT_LE(Length(state->linear_velocity), 1.5 + 1e-9);
      walked += Distance(feet, *before);
    }
    before = feet;
  }
  EXPECT_EQ(rooms.size(), 2);
  EXPECT_NEAR(walked, 1.5 * 45, 2);
  const std::span<const MovingBody> moving = run->world().collision().moving_bodies();
  EXPECT_EQ(run->world().collision().KindOf(moving[0].body), "person");
}

TEST(Movers, TheirMotionDependsOnTheSeedAlone) {
  const scenarios::Scenario scenario = ScenarioOf(
      kTwoRooms, {"agents=", "profiles=[{name: 'p'}]",
                  "crowds=[{count: 4 profile: 'p' on_arrival: NEW_GOAL}]", "max_ticks=300"});
  const auto place = [&](uint64_t seed, const std::string& contender) {
    const auto run = *Simulation::Create(scenario, {seed, contender});
    Finish(*run);
    return PlaceOfBody(*run, "person 0.2");
  };
  EXPECT_EQ(place(1, "corridor"), place(1, "none"));
  EXPECT_EQ(place(1, "corridor"), place(1, "periodic:planner=jps"));
  EXPECT_NE(place(1, "corridor"), place(2, "corridor"));
}

TEST(Movers, AWandererFollowsARampToAnUpperFloor) {
  const scenarios::Scenario scenario = ScenarioOf(R"(
    max_ticks: 300 tick_rate_hz: 20
    world {
      grid { open { columns: 56 rows: 12 } cell_size: 0.25 }
      bodies { name: "ramp" box { x: 6.2 y: 3 z: 0.2 } position { x: 7 y: 1.5 z: 0.7 } pitch_degrees: -15 }
      bodies { name: "landing" box { x: 4.1 y: 3 z: 1.6 } position { x: 12 y: 1.5 z: 0.8 } }
    }
    agents { name: "a" start { x: 0.4 y: 0.4 } script {} }
    movers { waypoints { x: 2 y: 2 } waypoints { x: 12 y: 2 z: 1.6 } })");
  const auto run = Start(scenario);
  double highest = 0;
  double lowest = kInfinity;
  while (!run->finished()) {
    run->Step();
    const Vec3 feet = PlaceOfBody(*run, "mover 0.0");
    const PhysicsWorld& physics = run->world().physics();
    const QueryFilter others = {physics.handle(*physics.FindBody("mover 0.0"))};
    EXPECT_NEAR(physics.collision().Raycast(WithZ(feet.xy(), 5), {0, 0, -6}, others)->point.z,
                feet.z, 0.05);
    highest = std::max(highest, feet.z);
    lowest = std::min(lowest, feet.z);
  }
  EXPECT_NEAR(highest, 1.6, 0.01);
  EXPECT_EQ(lowest, 0);
}

TEST(Movers, APatrolIsSpreadEvenlyAndLeavesOnTime) {
  const scenarios::Scenario scenario =
      ScenarioOf(kOpenFloor, {kPatrol, "movers[0].count=2", "movers[0].until_tick=200"});
  const auto run = Start(scenario);
  RunUntil(*run, 190);  // One round of 16 m, and 3 m more.
  EXPECT_LT(Distance(PlaceOfBody(*run, "mover 0.0"), {4, 1, 0}), 1e-9);
  EXPECT_LT(Distance(PlaceOfBody(*run, "mover 0.1"), {6, 1, 0}), 1e-9);
  RunUntil(*run, 201);
  EXPECT_FALSE(StateOfBody(*run, "mover 0.0"));
}

TEST(Movers, AStraightOneTurnsBackAtTheWalls) {
  const scenarios::Scenario scenario =
      ScenarioOf(kTwoRooms, {"movers=[{ radius: 0.3 pattern: STRAIGHT waypoints { x: 8 y: 2 } "
                             "waypoints { x: 9 y: 2 } }, { count: 4 pattern: STRAIGHT }]"});
  const auto run = Start(scenario);
  double west = kInfinity;
  double east = 0;
  while (!run->finished()) {
    run->Step();
    const Vec3 feet = PlaceOfBody(*run, "mover 0.0");
    EXPECT_EQ(feet.y, 2);
    west = std::min(west, feet.x);
    east = std::max(east, feet.x);
    if (const std::optional<BodyState> drawn = StateOfBody(*run, "mover 1.3"))
      EXPECT_FALSE(run->world().IsInWall(drawn->pose.position));
  }
  EXPECT_NEAR(west, 6.35, 0.05);
  EXPECT_NEAR(east, 9.65, 0.05);
}

TEST(Movers, ABoxTurnsItsLengthAlongItsWay) {
  const scenarios::Scenario scenario = ScenarioOf(
      kOpenFloor, {kPatrol, "movers[0].box={x: 2 y: 0.4}", "movers[0].waypoints[2]={x: 9 y: 4}"});
  const auto run = Start(scenario);
  RunUntil(*run, 83);
  EXPECT_NEAR(std::abs(StateOfBody(*run, "mover 0.0")->angular_velocity.z), Radians(120), 1e-9);
  RunUntil(*run, 100);
  EXPECT_EQ(StateOfBody(*run, "mover 0.0")->angular_velocity, Vec3{});
  EXPECT_NEAR(TopOf(*run, {9, 3.9}).point.z, 1.7, 1e-6);
  EXPECT_NEAR(TopOf(*run, {9.3, 3}).point.z, 0, 1e-6);
}

TEST(Movers, OneThatYieldsStopsForAnAgentAndAnyOtherShovesIt) {
  std::vector<std::string> overrides = {kPatrol, "agents[0].start={x: 5 y: 1}", "max_ticks=70"};
  EXPECT_GE(Get(RunText(kOpenFloor, overrides), "struck"), 1);
  overrides.emplace_back("movers[0].yields=true");
  for (const char* speed : {"1", "20"}) {
    overrides.push_back(std::format("movers[0].speed={}", speed));
    const scenarios::Scenario scenario = ScenarioOf(kOpenFloor, overrides);
    const auto run = Start(scenario);
    EXPECT_EQ(Get(Finish(*run), "struck"), 0);
    EXPECT_LT(PlaceOfBody(*run, "mover 0.0").x, 5 - 0.3 - 0.25);
    EXPECT_EQ(StateOfBody(*run, "mover 0.0")->linear_velocity, Vec3{});
  }
}

TEST(Movers, OneThatWouldAppearOnAnAgentWaitsAndKeepsItsTime) {
  const scenarios::Scenario scenario =
      ScenarioOf(kOpenFloor, {kPatrol, "agents[0].start={x: 1 y: 1}", "max_ticks=30"});
  const auto run = Start(scenario);
  RunUntil(*run, 5);
  EXPECT_FALSE(StateOfBody(*run, "mover 0.0"));
  const reports::RunResult result = Finish(*run);
  EXPECT_NEAR(PlaceOfBody(*run, "mover 0.0").x, 4, 1e-9);
  EXPECT_EQ(Get(result, "spawns_deferred"), 1);
  EXPECT_EQ(Get(result, "collisions"), 0);
}

TEST(Movers, ShoveACrate) {
  const scenarios::Scenario scenario =
      ScenarioOf(kOpenFloor, {kPatrol, "movers[0].box={x: 1 y: 1}",
                              "world.bodies=[{ name: 'crate' box { x: 0.6 y: 0.6 z: 0.3 } "
                              "position { x: 4 y: 1 z: 0.15 } motion: DYNAMIC }]"});
  const auto run = Start(scenario);
  RunUntil(*run, 60);
  EXPECT_NEAR(PlaceOfBody(*run, "crate").x, 7 + 0.5 + 0.3, 0.1);
}

TEST(Movers, DoNotKeepARunFromEnding) {
  EXPECT_LT(RunText(kOpenFloor, {kPatrol, "agents[0].goal={x: 9.5 y: 5.5}"}).ticks, 30);
}

TEST(Movers, FollowTheirTracks) {
  const ScratchFolder folder;
  const std::string file =
      folder.Write("t.csv", "time,id,x,y\n100,a,0,0\n102,a,2,1\n101.05,b,5,0\n103.05,b,5,2\n");
  const scenarios::Scenario scenario = ScenarioOf(
      kOpenFloor, {"movers[0].tracks.file=" + file, "movers[0].tracks.offset={x: 1 y: 2}"});
  const auto run = Start(scenario);
  RunUntil(*run, 10);
  EXPECT_LT(Distance(PlaceOfBody(*run, "mover 0.0"), {2, 2.5, 0}), 1e-9);
  EXPECT_FALSE(StateOfBody(*run, "mover 0.1"));
  RunUntil(*run, 21);
  EXPECT_FALSE(StateOfBody(*run, "mover 0.0"));
  EXPECT_LT(Distance(PlaceOfBody(*run, "mover 0.1"), {6, 3.05, 0}), 1e-9);
  ExpectSavingChangesNothing(scenario, 7);
}

TEST(Movers, SavingChangesNothing) {
  ExpectSavingChangesNothing(
      ScenarioOf(kTwoRooms, {"max_ticks=250", "crowds=[{count: 2 on_arrival: NEW_GOAL}]",
                             "movers[1]={ box { x: 0.6 y: 0.3 } yields: true }",
                             "movers[2]={ pattern: STRAIGHT until_tick: 100 }"}),
      11);
}

TEST(Movers, ThoseThatDoNotFitAreRefused) {
  const auto refusal = [](std::string_view movers) {
    return Refusal(std::format("{} movers {{ {} }}", kTwoRooms, movers));
  };
  EXPECT_THAT(refusal("radius: 3"), testing::HasSubstr("movers[1]: with seed 0, the floors"));
  EXPECT_THAT(refusal("waypoints { x: 2 y: 2 } waypoints { x: 5.5 y: 1.5 }"),
              testing::HasSubstr("movers[1].waypoints[1]: a mover has no room to stand"));
  EXPECT_THAT(refusal("radius: 0.6 waypoints { x: 2.5 y: 2.5 } waypoints { x: 7.5 y: 2.5 }"),
              testing::HasSubstr("movers[1].waypoints[1]: a mover cannot walk here"));
}

TEST(Movers, AgentsCrossAPavementAmongRecordedPeople) {
  SKIP_WITHOUT_PUBLIC_MAPS();
  const reports::RunResult result = RunText(
      R"(
    max_ticks: 3600
    world { grid { open { columns: 64 rows: 56 } cell_size: 0.25 } }
    crowds { count: 5 on_arrival: NEW_GOAL }
    movers { kind: "person" radius: 0.25 tracks { seconds_per_frame: 0.04 } }
    navigation { ghost_agents: true })",
      {"movers[0].tracks.file=" + (PublicMaps() / "tracks/crowds_zara03.txt").string()});
  EXPECT_GE(Get(result, "trips"), 20);
  EXPECT_GE(Get(result, "invalidations"), 5);
}

}  // namespace
}  // namespace foothold::sim
