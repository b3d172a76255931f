// Crowds, churn and events, bound to a world.
#include <gmock/gmock.h>

#include <set>

#include "runtime/nav/search/reachability.h"
#include "tests/sim/engine/run_text.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using nav::Cell;
using testing::HasSubstr;

TEST(Binding, WhatDoesNotFitTheWorldIsRefusedWithItsPlace) {
  const std::string room =
      "world { grid { rows: ['.#..', '....'] } bodies { name: 'post' box { x: 0.2 y: 0.2 z: 1 } "
      "position { x: 3.5 y: 1.5 z: 0.5 } } }\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"agents { name: 'a' start { x: 1.5 y: 0.5 } }",
       "test.txtpb:2: agents[0].start: at (1.5, 0.5, 0), a body of radius 0.3 is 0.8 m inside a "
       "wall"},
      {"agents { name: 'a' start { x: 3.5 y: 1.3 } }", "inside 'post'"},
      {"agents { name: 'a' start { x: 9 } goal { x: 0.5 y: 0.5 } }",
       "agents[0].start: (9, 0, 0) is outside the grid"},
      {"agents { name: 'a' start { x: 0.5 y: 0.5 } goal { x: 1.5 y: 0.5 } }",
       "agents[0].goal: (1.5, 0.5, 0) is inside a wall"},
      {"agents { name: 'a' start { x: 0.5 y: 0.5 } } agents { name: 'b' start { x: 0.5 y: 0.9 } }",
       "agents[1].start: (0.5, 0.9, 0) overlaps"},
      {"crowds { count: 7 }",
       "crowds[0].count: 7 agents do not fit: with seed 0, the connected floor has room for 6"},
      {"navigation { strategy: 'coridor' }", "navigation.strategy: unknown strategy 'coridor'"},
      {"navigation { shadow: ['cell', 'chunk:size=0'] }",
       "navigation.shadow[1]: strategy 'chunk': size must be"},
      {"navigation { planner: 'astra' }", "did you mean 'astar'?"},
      {"churn { obstacles_per_second: 1 size_cells: 3 }", "churn: with seed 0, there is no room"},
      {"max_ticks: 10 warmup_ticks: 10", "warmup_ticks: must be less than max_ticks"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(Refusal(room + text), HasSubstr(message));
  EXPECT_EQ(
      Refusal(room + "crowds { count: 6 on_arrival: STAY } navigation { ghost_agents: true }"), "");
}

TEST(Binding, AnMjcfModelJoinsTheWorldAndTheMap) {
  const ScratchFolder folder;
  const std::filesystem::path model = folder.Write("yard.xml", R"(<mujoco><worldbody>
    <geom type="plane" size="5 5 1"/> <geom type="box" size="0.1 8 1" pos="2 0 1"/>
    <body name="gate" mocap="true" pos="9 0 1"><geom type="cylinder" size="1 1"/></body>
  </worldbody></mujoco>)");
  const std::string text =
      "world { mjcf_file: '" + model.string() + "' } agents { name: 'a' start {} goal { x: 4 } }";
  const reports::RunResult run = RunText(text);
  EXPECT_EQ(Get(run, "arrived"), 1);
  EXPECT_NEAR(Get(run, "distance"), 17.5, 0.7);
  EXPECT_EQ(Refusal(text + " events { remove: 'gate' }"), "");
  EXPECT_THAT(Refusal(text + " events { remove: 'gates' }"), HasSubstr("did you mean 'gate'?"));
}

TEST(Events, ASpawnWaitsForAnAgentToLeave) {
  const scenarios::Scenario scenario = ScenarioOf(R"(
    world { grid { open { columns: 8 rows: 3 } }
            bodies { name: "crate" box { x: 1 y: 1 z: 1 } position { x: 1.5 y: 1.5 z: 0.5 } absent: true } }
    agents { name: "a" start { x: 1.5 y: 1.5 } goal { x: 6.5 y: 1.5 } }
    events { tick: 1 spawn: "crate" })");
  const std::unique_ptr<Simulation> simulation = Start(scenario);
  while (!simulation->world().physics().present(0)) simulation->Step();
  // The crate's face, then radius, skin, braking distance and up to two steps.
  EXPECT_NEAR(simulation->navigator().roster()[0].body.feet.x, 2 + 0.3 + 0.03 + 0.0625 + 0.05,
              0.02);
  const reports::RunResult run = Finish(*simulation);
  EXPECT_EQ(Get(run, "spawns_deferred"), 1);
  EXPECT_EQ(Get(run, "collisions"), 0);
}

TEST(Events, ARunGoesOnWhileAnEventIsPending) {
  const reports::RunResult run = RunText(R"(
    agents { name: "a" start {} goal { x: 1 } }
    events { tick: 200 set_goal { agent: "a" goal { x: 1 } } }
    events { tick: 100 set_goal { agent: "a" goal { x: 1 } } })");
  EXPECT_EQ(run.ticks, 201);
  EXPECT_EQ(Get(run, "searches"), 1) << "the goal that it has already is no change";
  EXPECT_EQ(Get(run, "trips"), 1);
}

TEST(Events, AScriptWalksAndNeverArrives) {
  const reports::RunResult run = RunText(R"(
    max_ticks: 120
    agents { name: "a" start {} script { steps { tick: 60 walk {} } steps { tick: 0 walk { y: 3 } } } })");
  EXPECT_EQ(run.ticks, 120);
  EXPECT_FALSE(run.agents.at("a").arrived);
  EXPECT_NEAR(run.agents.at("a").position.y, 3 - 9.0 / (2 * 28) + 9.0 / (2 * 32), 0.01);
}

constexpr std::string_view kRooms = R"(
  seed: 5 max_ticks: 400 tick_rate_hz: 10
  world { grid { generate { width: 28 length: 28 rooms { room_size: 8 extra_doors: 0.4 } } } }
  crowds { count: 12 on_arrival: NEW_GOAL }
  churn { obstacles_per_second: 3 mean_lifetime_seconds: 2 }
  navigation { ghost_agents: true })";

// Calls look(simulation) after every tick.
template <typename Look>
reports::RunResult Watch(const std::vector<std::string>& overrides, Look look) {
  const scenarios::Scenario scenario = ScenarioOf(kRooms, overrides);
  const std::unique_ptr<Simulation> simulation = Start(scenario);
  while (!simulation->finished()) {
    simulation->Step();
    look(*simulation);
  }
  return Finish(*simulation);
}

std::set<Cell> ChangedCells(const World& world) {
  std::set<Cell> cells;
  world.map().grid().all().ForEach([&](Cell cell) {
    if (world.map().column(cell) != world.first_map().column(cell) || world.map().cost(cell) != 1)
      cells.insert(cell);
  });
  return cells;
}

TEST(Crowds, GoalsDependOnTheSeedAgentAndTripAlone) {
  const auto goals_with = [](const std::string& strategy) {
    std::vector<Vec3> goals;
    Watch({"navigation.strategy=" + strategy, "churn.obstacles_per_second=20"},
          [&](const Simulation& simulation) {
            const Vec3 goal = simulation.navigator().roster()[3].goal;
            if (goals.size() < 3 && (goals.empty() || goals.back() != goal)) goals.push_back(goal);
          });
    return goals;
  };
  EXPECT_THAT(goals_with("none"),
              testing::AllOf(testing::SizeIs(3), testing::Eq(goals_with("corridor"))));
}

TEST(Crowds, AllArriveInAStillWorldWithoutReplanning) {
  const reports::RunResult run = RunText(
      kRooms, {"crowds[0].on_arrival=leave", "crowds[0].count=100", "churn.obstacles_per_second=0",
               "max_ticks=2000", "navigation.strategy=always"});
  EXPECT_EQ(Get(run, "arrived"), 100);
  EXPECT_EQ(Get(run, "replans"), 0);
  EXPECT_LT(run.ticks, 2000);
}

TEST(Churn, EveryStrategyMeetsTheSameSchedule) {
  // Costs never wait for an agent, so the maps must be the same on every tick.
  const auto history_with = [](const std::string& strategy) {
    std::vector<std::set<Cell>> history;
    Watch(
        {"navigation.strategy=" + strategy, "churn.mix={raise_cost: 1}"},
        [&](const Simulation& simulation) { history.push_back(ChangedCells(simulation.world())); });
    return history;
  };
  const std::vector<std::set<Cell>> history = history_with("none");
  EXPECT_EQ(history, history_with("world"));
  size_t alive = 0;
  for (const std::set<Cell>& cells : history) alive += cells.size();
  EXPECT_NEAR(alive / 400.0, 3 * 2, 1.5) << "rate times lifetime";
  EXPECT_EQ(
      Get(RunText(kRooms, {"navigation.strategy=none", "churn.keep_connected=true"}), "obstacles"),
      Get(RunText(kRooms, {"navigation.strategy=world", "churn.keep_connected=true"}),
          "obstacles"));
}

TEST(Churn, ObstaclesInMetresStandHalfASideApartOnFinerCellsToo) {
  const scenarios::Scenario scenario = ScenarioOf(R"(
      world { grid { open { columns: 80 rows: 80 } cell_size: 0.125 } }
      agents { name: "a" start { x: 0.5 y: 0.5 } script {} }
      churn { obstacles_per_second: 3 size_m: 1 })");
  const std::unique_ptr<Simulation> simulation = Start(scenario);
  for (int tick = 0; tick < 200; ++tick) simulation->Step();
  const std::set<Cell> cells = ChangedCells(simulation->world());
  std::set<Cell> half_metres;
  for (const Cell cell : cells) half_metres.insert({cell.x / 4, cell.y / 4});
  EXPECT_GT(half_metres.size(), 8);
  EXPECT_EQ(cells.size(), 16 * half_metres.size());
}

TEST(Churn, SparesGoalsAndKeepsTheFloorConnectedOnlyWhenAsked) {
  const auto ticks_cut_off = [](const std::string& keep_connected) {
    int count = 0;
    Watch({"churn.placement=chokepoints", "churn.keep_connected=" + keep_connected},
          [&](const Simulation& simulation) {
            const nav::NavMap& map = simulation.world().map();
            const nav::Roster& roster = simulation.navigator().roster();
            nav::Reachability reachability(map, 0);
            for (nav::AgentId id = 0; id < roster.size(); ++id) {
              count += reachability.Connects(map.Locate(0, roster[0].goal).value(),
                                             map.Locate(0, roster[id].goal).value())
                           ? 0
                           : 1;
            }
          });
    return count;
  };
  EXPECT_GT(ticks_cut_off("false"), 0);
  EXPECT_EQ(ticks_cut_off("true"), 0);
}

TEST(Churn, ChokepointsAreDoorwaysAndOpeningsAreInWalls) {
  int seen = 0;
  const auto expect_between = [&](bool ground) {
    return [&seen, ground](const Simulation& simulation) {
      const World& world = simulation.world();
      for (const Cell cell : ChangedCells(world)) {
        const auto flanked = [&](Cell step) {
          return world.IsGround(cell + step) == ground && world.IsGround(cell - step) == ground;
        };
        ASSERT_TRUE(world.IsGround(cell) != ground && (flanked({1, 0}) || flanked({0, 1})))
            << cell.x << ", " << cell.y;
        ++seen;
      }
    };
  };
  Watch({"churn.placement=chokepoints"}, expect_between(/*ground=*/false));
  EXPECT_GT(std::exchange(seen, 0), 500);
  Watch({"churn.mix={open: 1}"}, expect_between(/*ground=*/true));
  EXPECT_GT(seen, 500);
}

TEST(Churn, EveryObstacleThatIsCountedChangesTheMap) {
  std::set<Cell> before;
  double appeared = 0;
  const reports::RunResult run = Watch({"churn.placement=chokepoints", "churn.keep_connected=true"},
                                       [&](const Simulation& simulation) {
                                         const std::set<Cell> now =
                                             ChangedCells(simulation.world());
                                         for (const Cell cell : now)
                                           appeared += before.contains(cell) ? 0 : 1;
                                         before = now;
                                       });
  // But for the few that follow another at once, or end while they wait for an agent.
  EXPECT_GT(appeared, 0.8 * Get(run, "obstacles"));
  EXPECT_NEAR(Get(run, "obstacles") + Get(run, "obstacles_left_out"), 3 * 40, 25);
}

TEST(Churn, BusyRoutesMeetMorePaths) {
  EXPECT_GT(Get(RunText(kRooms, {"churn.placement=busy_routes"}), "invalidations"),
            2 * Get(RunText(kRooms), "invalidations"));
}

TEST(Churn, MetresAndRatesPerAreaMeanTheSameOnAnyGrid) {
  constexpr std::string_view kField = R"(
    max_ticks: 100 tick_rate_hz: 10
    world { grid { open { columns: 20 rows: 10 } } }
    crowds { agents_per_100_m2: 2 on_arrival: NEW_GOAL }
    churn { obstacles_per_second_per_100_m2: 5 size_m: 1 mean_lifetime_seconds: 0.5 }
    navigation { ghost_agents: true })";
  const reports::RunResult coarse = RunText(kField);
  const reports::RunResult fine =
      RunText(kField, {"world.grid.open={columns: 200 rows: 100}", "world.grid.cell_size=0.1"});
  EXPECT_EQ(Get(coarse, "agents"), 4);
  EXPECT_EQ(Get(fine, "agents"), 4);
  EXPECT_NEAR(Get(coarse, "obstacles"), 100, 25);
  EXPECT_EQ(Get(fine, "obstacles"), Get(coarse, "obstacles"));
}

}  // namespace
}  // namespace foothold::sim
