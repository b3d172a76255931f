// Which goals are reached, and what an agent does when its goal cannot be.
#include <gmock/gmock.h>

#include <format>
#include <string>

#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

// One agent sets out from (1, 3), on a floor of 12 x 6 m.
std::string GoalScenario(const std::string& bodies, const Vec3& goal, double cell_size = 0.25) {
  return std::format(
      "max_ticks: 900 audit {{}} world {{ grid {{ open {{ columns: {} rows: {} }} cell_size: {} }} "
      "{} }} "
      "agents {{ name: 'a' start {{ x: 1 y: 3 }} goal {{ x: {} y: {} z: {} }} }} ",
      12 / cell_size, 6 / cell_size, cell_size, bodies, goal.x, goal.y, goal.z);
}

std::string FenceAt(double x) {
  return std::format(
      "bodies {{ name: 'fence{0}' box {{ x: 0.2 y: 6 z: 2 }} position {{ x: {0} y: 3 z: 1 }} }}",
      x);
}

TEST(Goal, IsReachedWhereverTheBodyFits) {
  // Two steps lead up to a stage, whose far corner is at (8, 4).
  const std::string stage = R"(
      bodies { name: "step" box { x: 1 y: 3 z: 0.3 } position { x: 4.5 y: 2.5 z: 0.15 } }
      bodies { name: "stage" box { x: 3 y: 3 z: 0.6 } position { x: 6.5 y: 2.5 z: 0.3 } })";
  for (const double cell_size : {0.125, 0.25, 0.5, 1.0}) {
    for (const Vec3& goal : {Vec3{7.95, 2.5, 0.6}, Vec3{7.9, 3.9, 0.6}, Vec3{8.335, 2.5, 0},
                             Vec3{6, 2.5, 2.3}, Vec3{11.9, 0.1, 0}}) {
      const std::string text = GoalScenario(stage, goal, cell_size);
      const reports::RunResult run = RunText(text);
      EXPECT_EQ(Get(run, "arrived"), 1) << text;
      EXPECT_EQ(Get(run, "guard_stops") + Get(run, "collisions") + Get(run, "replans"), 0) << text;
    }
  }
}

TEST(Goal, NoPathSaysWhetherTheStartTheGoalOrTheWayIsToBlame) {
  const auto reason = [](const std::string& text, const std::vector<std::string>& overrides = {}) {
    return RunText(text, overrides).agents.at("a").no_path;
  };
  EXPECT_EQ(reason(GoalScenario(FenceAt(6), {4, 3, 0})), "");
  EXPECT_EQ(reason(GoalScenario(FenceAt(6), {9, 3, 0})), "no_way");
  EXPECT_EQ(reason(GoalScenario(FenceAt(6), {5.8, 3, 0})), "goal");
  EXPECT_EQ(reason(GoalScenario("", {9, 3, 1.9})), "goal");
  // The reason follows the world.
  EXPECT_EQ(reason(GoalScenario(FenceAt(6) + FenceAt(9), {9, 3, 0}) +
                   "events { tick: 9 remove: 'fence9' }"),
            "no_way");
  // The slot is wider than the body, but not than its skin.
  EXPECT_EQ(reason(GoalScenario(FenceAt(0.59) + FenceAt(1.41), {9, 3, 0})), "start");
}

TEST(PartialPaths, LeadAsNearAsEachChangeAllows) {
  const std::string text =
      GoalScenario(FenceAt(4) + FenceAt(8), {11, 3, 0}) + "navigation { partial_paths: true } ";
  const auto end_x = [&](const std::string& events) {
    const reports::RunResult run = RunText(text + events);
    EXPECT_EQ(run.agents.at("a").no_path, run.agents.at("a").arrived ? "" : "no_way");
    return run.agents.at("a").position.x;
  };
  EXPECT_NEAR(end_x(""), 3.45, 0.13);
  EXPECT_NEAR(end_x("events { tick: 300 remove: 'fence4' }"), 7.45, 0.13);
  EXPECT_NEAR(end_x("events { tick: 300 remove: 'fence4' } events { tick: 600 remove: 'fence8' }"),
              11, 0.1);
  ExpectSavingChangesNothing(ScenarioOf(text + "events { tick: 30 remove: 'fence4' }"), 13);
}

TEST(PartialPaths, AreGivenUpAsSoonAsAWayOpens) {
  // The nearest place is at the fence, but the gate that opens is behind the agent.
  const reports::RunResult run = RunText(
      GoalScenario(R"(bodies { name: "fence" box { x: 10 y: 0.2 z: 2 } position { x: 7 y: 4 z: 1 } }
                      bodies { name: "gate" box { x: 2 y: 0.2 z: 2 } position { x: 1 y: 4 z: 1 } })",
                   {11, 5, 0}) +
      "navigation { partial_paths: true } events { tick: 30 remove: 'gate' }");
  EXPECT_EQ(Get(run, "arrived"), 1);
  EXPECT_LT(Get(run, "distance"), 14);
}

}  // namespace
}  // namespace foothold::sim
