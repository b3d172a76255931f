// Solid agents among one another. The contact audit, which shares no code with the traffic, counts
// the collisions.
#include <gmock/gmock.h>

#include <format>
#include <string>

#include "tests/sim/engine/run_text.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using reports::RunResult;

// A map drawn in metres, with cells of 1 / `parts` m.
std::string Map(std::initializer_list<std::string_view> rows, int parts = 1) {
  std::string text = std::format("max_ticks: 3600 world {{ grid {{ cell_size: {}", 1.0 / parts);
  for (const std::string_view row : rows) {
    std::string fine;
    for (const char cell : row) fine.append(parts, cell);
    for (int i = 0; i < parts; ++i) text += std::format(" rows: '{}'", fine);
  }
  return text + " } }\n";
}

std::string Agent(std::string_view name, const Vec3& start, std::string_view rest = "") {
  return std::format("agents {{ name: '{}' start {{ x: {} y: {} z: {} }} {} }}\n", name, start.x,
                     start.y, start.z, rest);
}

std::string Walker(std::string_view name, const Vec3& start, const Vec3& goal,
                   std::string_view profile = "") {
  return Agent(
      name, start,
      std::format("goal {{ x: {} y: {} z: {} }} profile: '{}'", goal.x, goal.y, goal.z, profile));
}

// Keeps a run going until `tick`.
std::string Until(int tick) {
  return std::format("events {{ tick: {} set_cost {{ min {{}} max {{}} cost: 1 }} }}\n", tick);
}

// Expects that all arrive untouched, and that nobody took another agent for a change of the map.
RunResult RunSmoothly(const std::string& text, const std::vector<std::string>& overrides = {}) {
  RunResult run = RunText(text, overrides);
  EXPECT_EQ(Get(run, "arrival_rate"), 1);
  EXPECT_EQ(Get(run, "collisions"), 0);
  EXPECT_EQ(Get(run, "guard_stops"), 0);
  EXPECT_EQ(Get(run, "invalidations"), 0);
  return run;
}

const std::initializer_list<std::string_view> kDoor = {".....#.....", ".....#.....", "...........",
                                                       ".....#.....", ".....#....."};
const std::initializer_list<std::string_view> kAisle = {"....##########....", "....##########....",
                                                        "..................", "....##########....",
                                                        "....##########...."};
const std::initializer_list<std::string_view> kTwoDoors = {
    ".....#.....", "...........", ".....#.....", ".....#.....", ".....#.....",
    ".....#.....", ".....#.....", ".....#.....", "..........."};
constexpr std::string_view kField =
    "max_ticks: 1200 world { grid { open { columns: 15 rows: 15 } } }";

std::string HeadOn(double west, double east, double y) {
  return Walker("a", {west, y}, {east, y}) + Walker("b", {east, y}, {west, y});
}

// Four on each side of the aisle, which exchange places.
std::string Queues() {
  std::string text;
  for (int i = 0; i < 4; ++i) {
    text += Walker(std::format("w{}", i), {3.5 - i, 2.5}, {17.5 - i, 2.5});
    text += Walker(std::format("e{}", i), {14.5 + i, 2.5}, {0.5 + i, 2.5});
  }
  return text;
}

TEST(Traffic, HeadOnInADoorwayAtAnyCellSize) {
  for (const int parts : {1, 2, 4, 20}) {
    SCOPED_TRACE(parts);
    const RunResult run = RunSmoothly(Map(kDoor, parts) + HeadOn(1.5, 9.5, 2.5));
    EXPECT_EQ(Get(run, "replans"), 0);
    EXPECT_LT(run.ticks, 240 + 240);  // 8 m at 2 m/s, and four seconds.
  }
}

TEST(Traffic, HeadOnInAnAisleTheOlderOrderGoesFirst) {
  for (const int parts : {1, 4, 20}) {
    SCOPED_TRACE(parts);
    const RunResult run = RunSmoothly(Map(kAisle, parts) + HeadOn(1.5, 16.5, 2.5));
    EXPECT_NEAR(run.agents.at("a").distance, 15, 0.5);
    EXPECT_GT(run.agents.at("b").distance, 15 + 2 * 3);
    EXPECT_EQ(Get(run, "replans"), 0);
  }
}

TEST(Traffic, QueuesOnBothSidesGetThrough) {
  for (const int parts : {1, 2, 4, 10}) {
    SCOPED_TRACE(parts);
    EXPECT_GE(Get(RunSmoothly(Map(kAisle, parts) + Queues()), "ways_given"), 4);
  }
}

TEST(Traffic, MeetingsInTheOpenCostLittle) {
  const std::string crossing = Walker("c", {7.5, 1.5}, {7.5, 13.5});
  for (const std::string& agents :
       {HeadOn(1.5, 13.5, 7.5), Walker("a", {1.5, 7.5}, {13.5, 7.5}) + crossing,
        HeadOn(1.5, 13.5, 7.5) + crossing + Walker("d", {7.5, 13.5}, {7.5, 1.5})}) {
    const std::string text = std::string(kField) + agents;
    const RunResult run = RunSmoothly(text);
    const Tick ghost_ticks = RunText(text, {"navigation.ghost_agents=true"}).ticks;
    EXPECT_GT(run.ticks, ghost_ticks);
    // A second for each of the others, at most.
    EXPECT_LT(run.ticks, ghost_ticks + 60 * (Get(run, "agents") - 1)) << agents;
  }
}

TEST(Traffic, AnAgentInADoorwayStepsAsideAndGoesBack) {
  for (const std::string& keeper :
       {Walker("keeper", {6.5, 2.5}, {5.5, 2.5}), Agent("keeper", {5.5, 2.5})}) {
    const RunResult run =
        RunSmoothly(Map(kDoor) + keeper + Walker("a", {0.5, 2.5}, {10.5, 2.5}) + Until(700));
    EXPECT_GT(run.agents.at("keeper").distance, 2.5);
    EXPECT_LE(Distance(run.agents.at("keeper").position, Vec3{5.5, 2.5, 0}), 0.1);
  }
}

TEST(Traffic, AnAgentComesOutOfADeadEndToLetAnotherIn) {
  const RunResult run = RunSmoothly(
      Map({"....######", "..........", "....######"}) + Walker("near", {5.5, 1.5}, {6.5, 1.5}) +
      Walker("middle", {3.5, 1.5}, {8.5, 1.5}) + Walker("far", {0.5, 1.5}, {9.5, 1.5}));
  EXPECT_GT(run.agents.at("near").distance, 3);
}

// Four agents must change their order in a dead end, far from the only siding.
const std::initializer_list<std::string_view> kSiding = {"............", "###.########",
                                                         "###.########"};
std::string Reversal() {
  return Walker("a", {9.5, 0.5}, {11.5, 0.5}) + Walker("b", {10.5, 0.5}, {10.5, 0.5}) +
         Walker("c", {11.5, 0.5}, {0.5, 0.5}) + Walker("d", {8.5, 0.5}, {10.5, 0.5});
}

TEST(Traffic, AgentsSwapPlacesAtAJunctionFarFromWhereTheyMeet) {
  for (const int parts : {1, 3, 4, 10}) {
    SCOPED_TRACE(parts);
    const RunResult run = RunSmoothly(Map(kSiding, parts) + Reversal(), {"max_ticks=7200"});
    EXPECT_GT(Get(run, "joint_plans"), 0);
    EXPECT_EQ(Get(run, "jammed"), 0);
  }
}

TEST(Traffic, AgentsThatFitSideBySidePassInAnAisleOfOneCell) {
  const std::string text = Map({"........."}) + Walker("a", {0.5, 0.5}, {8.5, 0.5}, "first") +
                           Walker("b", {8.5, 0.5}, {0.5, 0.5}, "second") +
                           "profiles { name: 'second' radius: 0.1 }";
  // The bodies and their skins take 0.92 m of the aisle's 1 m, and then 1.12 m.
  RunSmoothly(text + "profiles { name: 'first' radius: 0.3 }");
  EXPECT_EQ(Get(RunText(text + "profiles { name: 'first' radius: 0.4 }"), "jammed"), 2);
}

TEST(Traffic, AgentsThatCannotPassAreJammed) {
  const std::string text =
      Map({".........", "####.####"}) + HeadOn(0.5, 8.5, 0.5) + Agent("rests", {4.5, 1.5});
  const RunResult run = RunText(text, {"max_ticks=1200", "agents[2].script={}"});
  EXPECT_EQ(Get(run, "jammed"), 2);
  EXPECT_EQ(Get(run, "collisions"), 0);
  EXPECT_TRUE(run.agents.at("a").jammed);
  EXPECT_FALSE(run.agents.at("rests").jammed);
  // The same agent makes room if it can be asked to.
  EXPECT_EQ(Get(RunSmoothly(text), "jammed"), 0);
}

TEST(Traffic, AgentsWithOneGoalAllArrive) {
  std::string text(kField);
  for (int i = 0; i < 8; ++i) text += Walker(std::format("a{}", i), {1.5 + i, 1.5}, {7.5, 7.5});
  RunSmoothly(text);
}

TEST(Traffic, AScriptedAgentIsWaitedForAndThenAvoided) {
  const std::string text = Map(kTwoDoors) + Walker("a", {1.5, 1.5}, {9.5, 1.5}) +
                           Agent("player", {5.5, 1.5}, "script {}");
  const RunResult run = RunSmoothly(text);
  EXPECT_EQ(run.agents.at("player").distance, 0);
  EXPECT_EQ(Get(run, "wait_timeouts"), 1);
  EXPECT_EQ(Get(run, "traffic_waiting_ticks"), 180);
  EXPECT_GT(run.agents.at("a").distance, 2 * 7);
  EXPECT_EQ(Get(RunSmoothly(text, {"navigation.wait_timeout_ticks=30"}), "mean_ticks_to_arrive"),
            Get(run, "mean_ticks_to_arrive") - 150);
}

TEST(Traffic, AnAgentThatIsStuckLetsOthersBy) {
  const RunResult run =
      RunText(Map({"##.####", "##.####", ".......", "##.####", "##.####"}) +
              Agent("player", {3.5, 2.5}, "script {}") + Walker("stuck", {1.5, 2.5}, {6.5, 2.5}) +
              Walker("b", {2.5, 0.5}, {2.5, 4.5}));
  EXPECT_FALSE(run.agents.at("stuck").arrived);
  EXPECT_TRUE(run.agents.at("b").arrived);
  EXPECT_EQ(Get(run, "collisions"), 0);
}

TEST(Traffic, AScriptedAgentStopsAtAnother) {
  for (const char* speed : {"2", "80"}) {
    const RunResult run = RunText(
        std::string(kField) + "profiles { name: 'quick' acceleration: 900 }" +
        Agent("player", {1.5, 7.5},
              std::format("profile: 'quick' script {{ steps {{ walk {{ x: {} }} }} }}", speed)) +
        Agent("rests", {9.5, 7.5}));
    EXPECT_NEAR(run.agents.at("player").position.x, 9.5 - 0.6, 0.03);
    EXPECT_EQ(Get(run, "collisions"), 0);
  }
}

TEST(Traffic, NobodyFallsIntoAnother) {
  for (const char* script : {"script {}", ""}) {
    const RunResult run = RunText(std::string(kField) + Agent("falls", {7.5, 7.6, 4}, script) +
                                  Agent("rests", {7.5, 7.5}));
    EXPECT_LT(run.agents.at("falls").position.z, 2.1);
    EXPECT_EQ(Get(run, "collisions"), 0);
  }
}

TEST(Traffic, AChaserCatchesItsQuarryWithoutPushingIt) {
  const RunResult run = RunSmoothly(Map(kDoor) + Agent("quarry", {5.5, 2.5}) +
                                    Agent("chaser", {0.5, 0.5}, "chase: 'quarry'"));
  EXPECT_EQ(run.agents.at("quarry").distance, 0);
}

TEST(Traffic, DifferentRadiiShareAnAisle) {
  const std::string text =
      Map({".....######.....", ".....######.....", "................", "................",
           ".....######.....", ".....######....."},
          4) +
      "profiles { name: 'cart' radius: 0.8 } profiles { name: 'cat' radius: 0.1 height: 0.4 }";
  for (const char* first : {"cart", "cat", ""}) {
    SCOPED_TRACE(first);
    RunSmoothly(text + Walker("a", {3, 3}, {14.5, 3}, first) +
                Walker("b", {13, 3}, {1.5, 3}, "cart") + Walker("c", {15, 3}, {1, 1}, "cat") +
                Walker("d", {1, 3}, {15, 5}));
  }
}

TEST(Traffic, ABridgeAndThePassageUnderItAreApart) {
  const std::string text =
      R"(max_ticks: 600 world {
           grid { open { columns: 11 rows: 11 } }
           bodies { name: "bridge" box { x: 11 y: 1 z: 0.2 } position { x: 5.5 y: 5.5 z: 2.1 } }
         })" +
      Walker("over", {1.5, 5.5, 2.2}, {9.5, 5.5, 2.2}) + Walker("under", {9.5, 5.5}, {1.5, 5.5}) +
      Agent("rests", {0.5, 5.5, 2.2});
  const RunResult run = RunSmoothly(text);
  EXPECT_EQ(run.ticks, RunText(text, {"navigation.ghost_agents=true"}).ticks);
  EXPECT_EQ(Get(run, "local_expansions"), 0);
  EXPECT_NEAR(run.agents.at("over").position.z, 2.2, 0.01);
}

TEST(Traffic, ALandingIsClearedBeforeADrop) {
  const RunResult run =
      RunSmoothly(R"(max_ticks: 600 profiles { name: "jumper" max_drop: 3 } world {
           grid { rows: "####..." rows: "......." rows: "####..." wall_height: 6 }
           bodies { name: "ledge" box { x: 3 y: 1 z: 2.5 } position { x: 1.5 y: 1.5 z: 1.25 } }
         })" + Walker("a", {1.5, 1.5, 2.5}, {6.5, 1.5}, "jumper") +
                  Agent("rests", {3.5, 1.5}));
  EXPECT_GT(run.agents.at("rests").distance, 1);
}

constexpr std::string_view kCrowdedRooms = R"(
  max_ticks: 7200
  world { grid { generate { width: 16 length: 16 rooms { room_size: 4 } } } }
  profiles { name: "slim" radius: 0.2 speed: 3 }
  crowds { count: 10 on_arrival: STAY }
  crowds { count: 10 profile: "slim" }
  churn { obstacles_per_second: 1 mean_lifetime_seconds: 2 })";

TEST(Traffic, OnRandomMapsAllArriveAndNoneCollides) {
  const std::vector<std::vector<std::string>> layouts = {
      {},
      {"world.grid.cell_size=0.25", "navigation.response=repair"},
      {"world.grid.generate.maze.loops=0.3", "navigation.strategy=none"},
      {"world.grid.generate.random.density=0.25", "navigation.min_latency_ticks=20"}};
  for (int seed = 0; seed < 12; ++seed) {
    std::vector<std::string> overrides = layouts[seed % layouts.size()];
    overrides.push_back(std::format("seed={}", seed));
    const RunResult run = RunText(kCrowdedRooms, overrides);
    EXPECT_EQ(Get(run, "arrived"), 20) << "seed " << seed;
    EXPECT_EQ(Get(run, "collisions"), 0) << "seed " << seed;
  }
}

TEST(Traffic, LocalSearchesKeepToTheirBudget) {
  const std::string text = Map(kAisle) + Queues();
  const double budget = Get(RunSmoothly(text), "max_tick_local_expansions") - 1;
  const RunResult run =
      RunSmoothly(text, {std::format("navigation.local_expansions_per_tick={}", budget)});
  EXPECT_LE(Get(run, "max_tick_local_expansions"), budget);

  const RunResult joint = RunSmoothly(
      Map(kSiding) + Reversal(), {"max_ticks=7200", "navigation.local_expansions_per_tick=30"});
  EXPECT_GT(Get(joint, "joint_plans"), 0);
  EXPECT_LE(Get(joint, "max_tick_local_expansions"), 30);
}

TEST(Traffic, SavingInMidManoeuvreChangesNothing) {
  ExpectSavingChangesNothing(ScenarioOf(Map(kAisle) + Queues()), 7);
  // The budget spreads each joint search over several saves.
  ExpectSavingChangesNothing(
      ScenarioOf(Map(kSiding) + Reversal(), {"navigation.local_expansions_per_tick=30"}), 7);
  ExpectSavingChangesNothing(
      ScenarioOf(kCrowdedRooms, {"max_ticks=600", "navigation.wait_timeout_ticks=30"}), 11);
}

TEST(Traffic, TwoHundredAgentsCrossThePublicMaps) {
  SKIP_WITHOUT_PUBLIC_MAPS();
  for (const char* map : {"warehouse-10-20-10-2-1.map", "room-64-64-8.map"}) {
    const RunResult run =
        RunText(std::format("seed: 1 max_ticks: 18000 world {{ grid {{ file: '{}' }} }}"
                            "crowds {{ count: 200 }} churn {{ obstacles_per_second: 2 }}",
                            std::filesystem::absolute(PublicMaps() / map).string()));
    EXPECT_EQ(Get(run, "arrived"), 200) << map;
    EXPECT_EQ(Get(run, "collisions"), 0) << map;
  }
}

}  // namespace
}  // namespace foothold::sim
