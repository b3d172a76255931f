// Scores that can be worked out on paper, or from the agents' positions alone.
#include <gmock/gmock.h>

#include <cmath>
#include <format>

#include "tests/runtime/nav/test_maps.h"
#include "tests/sim/engine/run_text.h"
#include "tests/sim/engine/scoring/cheapest_costs.h"

namespace foothold::sim {
namespace {

using testing::DoubleNear;

// An agent walks 28 m along y = 4.5 at 2 m/s. A door can shut the whole hall at x = 20.
constexpr std::string_view kHall = R"(
  world {
    grid { open { columns: 32 rows: 9 } }
    bodies { name: "door" box { x: 1 y: 9 z: 2 } position { x: 20.5 y: 4.5 z: 1 } absent: true }
    bodies { name: "crate" box { x: 1 y: 1 z: 2 } position { x: 20.5 y: 4.5 z: 1 } absent: true }
    bodies { name: "ram" box { x: 9 y: 1 z: 2 } position { x: 8 y: 7.5 z: 1 } motion: KINEMATIC }
  }
  profiles { name: "slow" speed: 1 }
  agents { name: "a" start { x: 2.5 y: 4.5 } goal { x: 30.5 y: 4.5 } }
)";

reports::RunResult InTheHall(std::string_view more,
                             const std::vector<std::string>& overrides = {}) {
  return RunText(std::string(kHall).append(more), overrides);
}
double SecondsWalked(const reports::RunResult& run) {
  return (run.agents.at("a").position.x - 2.5) / 2;
}

TEST(Score, OfOneStraightTrip) {
  const reports::RunResult run = InTheHall("scoring { work_price: 5000 }");
  const double seconds = static_cast<double>(run.ticks) / 60;
  EXPECT_DOUBLE_EQ(Get(run, "progress"), 14);
  EXPECT_NEAR(Get(run, "time_spent"), seconds, 1e-9);
  EXPECT_NEAR(Get(run, "efficiency"), 14 / seconds, 1e-9);
  EXPECT_GT(Get(run, "work"), 0);
  EXPECT_NEAR(Get(run, "score"), 14 / (seconds + 5000 * Get(run, "work") / 1e6), 1e-9);
}

TEST(Score, AnUnfinishedTripCountsWithWhatItHasMadeGood) {
  const reports::RunResult run = InTheHall("max_ticks: 300");
  EXPECT_NEAR(Get(run, "progress"), SecondsWalked(run), 1e-9);
  EXPECT_NEAR(Get(run, "time_spent"), 5, 1e-9);
}

TEST(Score, FallsBackOnTheFirstMapWhenThereIsNoRouteNow) {
  const reports::RunResult run = InTheHall("max_ticks: 300 events { tick: 120 spawn: 'door' }");
  EXPECT_EQ(Get(run, "stranded"), 1);
  EXPECT_NEAR(Get(run, "progress"), SecondsWalked(run), 1e-9);
  EXPECT_NEAR(Get(run, "time_spent"), 5, 1e-9);
}

TEST(Score, ATripWithoutAFirstRouteIsMeasuredStraight) {
  const std::vector<std::string> shut = {"world.bodies[0].absent=false"};
  EXPECT_EQ(Get(InTheHall("max_ticks: 60", shut), "progress"), 0);
  EXPECT_DOUBLE_EQ(Get(InTheHall("events { tick: 60 remove: 'door' }", shut), "progress"), 14);
}

TEST(Score, WalkingTowardAShutDoorEarnsNothing) {
  const reports::RunResult run = RunText(R"(
    max_ticks: 120
    world {
      grid { rows: ["............", ".##########.", "............"] }
      bodies { name: "door" box { x: 1 y: 1 z: 2 } position { x: 9.5 y: 0.5 z: 1 } absent: true }
    }
    agents { name: "a" start { x: 1.5 y: 0.5 } goal { x: 11.5 y: 0.5 } }
    events { tick: 5 spawn: "door" }
    navigation { strategy: "none" })");
  EXPECT_GT(run.agents.at("a").position.x, 5);
  EXPECT_EQ(Get(run, "progress"), 0);
}

TEST(Score, ANewGoalOrProfileCutsATripOffAndBeginsAnother) {
  const double x = InTheHall("max_ticks: 300").agents.at("a").position.x;
  const reports::RunResult back =
      InTheHall("events { tick: 300 set_goal { agent: 'a' goal { x: 2.5 y: 4.5 } } }");
  EXPECT_NEAR(Get(back, "progress"), 2 * (x - 2.5) / 2, 1e-9);
  const reports::RunResult slowed =
      InTheHall("events { tick: 300 set_profile { agent: 'a' profile: 'slow' } }");
  EXPECT_NEAR(Get(slowed, "progress"), (x - 2.5) / 2 + (30.5 - x) / 1, 1e-9);
}

TEST(Score, CountsFromTheEndOfTheWarmUp) {
  const reports::RunResult run = InTheHall("warmup_ticks: 300");
  EXPECT_NEAR(Get(run, "progress"), 14 - SecondsWalked(InTheHall("max_ticks: 300")), 1e-9);
  EXPECT_NEAR(Get(run, "time_spent"), static_cast<double>(run.ticks - 300) / 60, 1e-9);
  EXPECT_EQ(Get(run, "work_searches"), 0) << "its one search came before";
}

TEST(Score, WalkingCountsAsTheFloorCostsAndStandingAsAtMostOne) {
  const std::string floor =
      "events { set_cost { min {} max { x: 32 y: 9 } cost: 3 } } max_ticks: 300";
  const reports::RunResult walking = InTheHall(floor);
  const double walked = SecondsWalked(walking);
  EXPECT_NEAR(Get(walking, "time_spent"), 3 * walked + (5 - walked), 1e-6);
  const std::string shut = "world.bodies[0].absent=false";
  EXPECT_NEAR(Get(InTheHall(floor, {shut}), "time_spent"), 5, 1e-9);
  EXPECT_NEAR(Get(InTheHall(floor, {shut, "events[0].set_cost.cost=0.5"}), "time_spent"), 2.5,
              1e-9);
}

TEST(Score, ACollisionMakesATripUnsafeButNotTheNext) {
  const reports::RunResult run = InTheHall(R"(
    navigation { strategy: "none" no_guard: true }
    events { tick: 10 spawn: "crate" }
    events { tick: 1000 set_goal { agent: "a" goal { x: 30.5 y: 8.5 } } })");
  EXPECT_EQ(Get(run, "collisions"), 1);
  EXPECT_DOUBLE_EQ(Get(run, "progress"), 14 + 2);
  EXPECT_DOUBLE_EQ(Get(run, "safe_progress"), 2);
}

TEST(Score, AnAgentThatAMovingBodyShovesIsStruck) {
  const reports::RunResult run = InTheHall(R"(
    events { tick: 90 move { body: "ram" to { x: 8 y: 4.5 z: 1 } duration_ticks: 20 } })");
  EXPECT_EQ(Get(run, "struck"), 1);
  EXPECT_EQ(Get(run, "collisions"), 0);
  EXPECT_DOUBLE_EQ(Get(run, "progress"), 14);
  EXPECT_EQ(Get(run, "score"), 0);
}

TEST(Score, IsUndefinedWithoutATripThoughScriptedAgentsAreStruck) {
  const reports::RunResult run = RunText(R"(
    max_ticks: 120
    world {
      bodies { name: "lift" box { x: 2 y: 2 z: 0.2 } position { z: 0.1 } motion: KINEMATIC velocity { x: 0.2 z: 0.5 } }
      bodies { name: "ram" box { x: 1 y: 1 z: 2 } position { x: 5 y: 1.5 z: 1 } motion: KINEMATIC velocity { y: -1 } }
    }
    agents { name: "rider" start { z: 0.2 } script {} }
    agents { name: "victim" start { x: 5 } script {} }
    agents { name: "hound" start { x: 5 y: -30 } chase: "victim" })");
  EXPECT_EQ(Get(run, "struck"), 1);
  EXPECT_EQ(Get(run, "time_spent"), 0);
  EXPECT_EQ(run.metrics.Get("score"), std::nullopt);
  EXPECT_EQ(run.metrics.Get("efficiency"), std::nullopt);
}

TEST(Score, StoppingShortOfADearGoalGainsNothing) {
  const reports::RunResult run = RunText(R"(
    world { grid { rows: "........w" costs { key: "w" value: 100 } } }
    agents { name: "a" start { x: 0.5 y: 0.5 } goal { x: 8.5 y: 0.5 } }
    events { tick: 300 set_goal { agent: "a" goal { x: 0.5 y: 0.5 } } })");
  EXPECT_NEAR(Get(run, "progress"), 2 * (7.5 + 0.5 * 100) / 2, 1e-9);
  EXPECT_THAT(Get(run, "efficiency"), DoubleNear(1, 0.005));
}

TEST(Score, AFallIsPartOfTheReferenceTime) {
  const reports::RunResult run = RunText(R"(
    world {
      grid { open { columns: 40 rows: 10 } cell_size: 0.5 }
      bodies { name: "block" box { x: 5 y: 5 z: 3 } position { x: 2.5 y: 2.5 z: 1.5 } }
    }
    profiles { name: "p" max_drop: 4 }
    agents { name: "a" profile: "p" start { x: 1.25 y: 2.25 z: 3 } goal { x: 11.25 y: 2.25 } })");
  EXPECT_THAT(Get(run, "efficiency"), DoubleNear(1, 0.03));
}

TEST(Score, AContenderIsCreditedWhereTheScenariosOwnProfileCannotStand) {
  // The climber is on top of the block at tick 600.
  const auto efficiency = [](const std::string& setting) {
    const scenarios::Scenario scenario = ScenarioOf(R"(
      world {
        grid { open { columns: 60 rows: 40 } cell_size: 0.5 }
        bodies { name: "block" box { x: 16 y: 16 z: 1.2 } position { x: 15 y: 8 z: 0.6 } }
      }
      profiles { name: "p" }
      agents { name: "a" profile: "p" start { x: 2.25 y: 2.25 } goal { x: 27.25 y: 2.25 } })",
                                                    {setting});
    return Get(Finish(**Simulation::Create(scenario, {0, "corridor:profiles[0].climbing={}"})),
               "efficiency");
  };
  const double whole = efficiency("max_ticks=3600");
  EXPECT_GT(whole, 1.5);
  EXPECT_NEAR(efficiency("max_ticks=600"), whole, 0.1);
  EXPECT_NEAR(efficiency("warmup_ticks=600"), whole, 0.1);
}

constexpr std::string_view kStillCrowd = R"(
  max_ticks: 600 tick_rate_hz: 20
  world { grid { generate { width: 40 length: 28 warehouse {} } cell_size: 0.5 } }
  profiles { name: "p" }
  crowds { count: 30 profile: "p" on_arrival: NEW_GOAL }
  navigation { ghost_agents: true })";

TEST(Score, EfficiencyIsNearOneInAStillWorld) {
  const std::vector<std::vector<std::string>> worlds = {
      {},
      {"profiles[0].turn_cost=0.5"},
      {"world.grid={generate { width: 24 length: 24 maze { loops: 0.2 } }}"},
      {"world.grid={rows: ['....~~~~........__..', '....~~~~...#....__..', '.#..~~~~...#....__..',"
       "'.#..~~~~...#....__..', '.#.........#....__..', '....~~~~........__..',"
       "'....~~~~~~~~~~..__..', '____________________', '....~~~~~~~~~~......']"
       "costs { key: '~' value: 4 } costs { key: '_' value: 0.5 }}"},
      {"world.grid={open { columns: 48 rows: 16 } cell_size: 0.5}", "profiles[0].slope_cost=3",
       "world.bodies[0]={name: 'step' box { x: 6 y: 8 z: 0.3 } position { x: 12 y: 4 z: 0.15 }}"},
      {"world.grid={open { columns: 48 rows: 24 } cell_size: 0.5}", "crowds[0].count=4",
       "profiles[0].climbing.cost_factor=2",
       "world.bodies[0]={name: 'fence' box { x: 0.3 y: 12 z: 0.8 } position { x: 12.25 y: 6 z: 0.4 "
       "}}"}};
  for (std::vector<std::string> overrides : worlds) {
    overrides.emplace_back();
    for (const nav::PlannerInfo& planner : nav::Planners()) {
      // `navmesh` does not weigh turns, and its efficiency rightly shows that.
      if (overrides.front().starts_with("profiles[0].turn_cost") && !planner.optimal) continue;
      overrides.back() = std::format("navigation.planner={}", planner.name);
      const reports::RunResult run = RunText(kStillCrowd, overrides);
      EXPECT_THAT(Get(run, "efficiency"), DoubleNear(1, 0.03)) << testing::PrintToString(overrides);
      EXPECT_EQ(Get(run, "links_crossed") > 0, overrides.size() == 5);
    }
  }
}

// From any point to `goal`, by the slow twin. Walks cost the same both ways.
double SlowCost(const nav::NavMap& map, const Vec3& from, const Vec3& goal) {
  std::vector<nav::Location> places = nav::StandableLocations(map);
  std::iter_swap(places.begin(), std::ranges::find(places, map.Locate(0, goal).value()));
  const std::vector<double> costs = CheapestCosts(map, places);
  nav::Sweeper sweeper;
  double least = kInfinity;
  for (size_t i = 0; i < places.size(); ++i)
    least = std::min(
        least,
        costs[i] +
            sweeper.Price(map, 0, {from, map.StandingPoint(0, places[i])}).value_or(kInfinity));
  return least;
}

TEST(Score, AgreesWithACalculationFromTheAgentsPositions) {
  const scenarios::Scenario scenario = ScenarioOf(R"(
    max_ticks: 500 tick_rate_hz: 20 seed: 4
    world { grid { generate { width: 18 length: 12 random { density: 0.12 } } } }
    crowds { count: 4 on_arrival: NEW_GOAL }
    churn { obstacles_per_second: 3 keep_connected: true }
    navigation { ghost_agents: true strategy: "none" })");
  const std::unique_ptr<Simulation> simulation = Start(scenario);
  const nav::Roster& roster = simulation->navigator().roster();
  const World& world = simulation->world();
  std::vector<std::pair<Vec3, Vec3>> trips(4);
  for (nav::AgentId id = 0; id < 4; ++id) trips[id] = {roster[id].body.feet, roster[id].goal};
  double metres = 0;
  while (!simulation->finished()) {
    simulation->Step();
    for (nav::AgentId id = 0; id < 4; ++id) {
      auto& [start, goal] = trips[id];
      if (Distance(roster[id].body.feet, goal) > nav::kArrivalRadius) continue;
      metres += SlowCost(world.first_map(), start, goal);
      start = std::exchange(goal, roster[id].goal);
    }
  }
  for (nav::AgentId id = 0; id < 4; ++id) {
    const auto& [start, goal] = trips[id];
    const double left =
        SlowCost(world.map(), roster[id].body.feet, goal) / SlowCost(world.map(), start, goal);
    metres += SlowCost(world.first_map(), start, goal) * std::clamp(1 - left, 0.0, 1.0);
  }
  const double efficiency = metres / 2 / (4 * 25);
  EXPECT_LT(efficiency, 0.97) << "churn was to cost something";
  EXPECT_NEAR(Get(simulation->Report(), "efficiency"), efficiency, 0.005);
}

}  // namespace
}  // namespace foothold::sim
