// Whole runs in which paths climb.
#include <gmock/gmock.h>

#include <set>
#include <string>
#include <vector>

#include "sim/engine/agents/scenario_agents.h"
#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

using testing::ElementsAre;

scenarios::Scenario LibraryScenario(const std::string& name,
                                    const std::vector<std::string>& overrides = {}) {
  return *scenarios::LoadScenario("scenarios/library/" + name + ".txtpb", overrides);
}

constexpr const char* kHouseWithLadder = R"pb(
  max_ticks: 1500
  world {
    grid {
      open { columns: 64 rows: 48 }
      cell_size: 0.25
    }
    bodies {
      name: "house"
      box { x: 8 y: 12 z: 3 }
      position { x: 12 y: 6 z: 1.5 }
    }
    bodies {
      name: "ladder"
      box { x: 0.6 y: 0.1 z: 3 }
      position { x: 8.05 y: 6.125 z: 1.5 }
      yaw_degrees: -90
    }
    anchor_graphs { name: "ladder" body: "ladder" file: "scenarios/library/anchors/ladder.json" }
  }
  profiles {
    name: "climber"
    # The default jump would reach the roof.
    climbing { document { key: "jumpSpeed" value: "6.5" } }
  }
  agents {
    name: "a"
    profile: "climber"
    start { x: 5.625 y: 6.125 }
    goal { x: 14 y: 6 z: 3 }
  }
)pb";

// By tick 170 it is on the ladder.
reports::RunResult RunAtLadder(const std::string& more) { return RunText(kHouseWithLadder + more); }

TEST(ClimbingPaths, ShowTheirActionsAndEventsInTheResult) {
  const reports::RunResult run = RunAtLadder("");
  const reports::AgentResult& agent = run.agents.at("a");
  EXPECT_EQ(agent.actions.size(), 9);
  EXPECT_EQ(agent.actions.front(), "ladder_mount");
  EXPECT_EQ(agent.actions.back(), "ladder_dismount");
  EXPECT_EQ(agent.events.back(), "completed");
  EXPECT_EQ(agent.phase, "completed");
  EXPECT_LT(Get(run, "waiting_ticks"), 3) << "to climb is not to wait";
}

TEST(ClimbingPaths, AreInvalidatedByAReloadAndScoredForEachStrategy) {
  const reports::RunResult run = RunAtLadder(R"pb(
    events {
      tick: 20
      reload_graph { graph: "ladder" file: "scenarios/library/anchors/ladder.json" }
    }
    navigation {
      strategy: "none"
      shadow: [ "world", "chunk", "cell", "corridor", "always" ]
    }
  )pb");
  EXPECT_EQ(Get(run, "broken_link_episodes"), 1);
  EXPECT_EQ(Get(run, "missed"), 1);
  EXPECT_EQ(Get(run, "guard_stops"), 1);
  EXPECT_EQ(Get(run, "arrived"), 1);
  for (const auto& [name, scores] : run.shadow)
    EXPECT_EQ(scores.Get("detected_at_once"), 1) << name;
}

TEST(ClimbingPaths, GoOnToTheTopWhenTheProfileOrTheGoalChangesOnTheWay) {
  const reports::RunResult walker = RunAtLadder(R"pb(
    profiles { name: "walker" }
    events {
      tick: 170
      set_profile { agent: "a" profile: "walker" }
    }
  )pb");
  EXPECT_EQ(Get(walker, "arrived"), 1);
  EXPECT_EQ(Get(walker, "links_failed"), 0);

  const reports::RunResult recalled = RunAtLadder(R"pb(
    events {
      tick: 170
      set_goal {
        agent: "a"
        goal { x: 2 y: 2 }
      }
    }
  )pb");
  EXPECT_EQ(Get(recalled, "arrived"), 1);
  EXPECT_EQ(Get(recalled, "links_crossed"), 2);
}

TEST(ClimbingPaths, WaitForAScriptedClimberToLetGo) {
  for (const char* ghosts : {"true", "false"}) {
    const reports::RunResult run =
        RunAtLadder(std::string(R"pb(
                      agents {
                        name: "player"
                        profile: "climber"
                        start { x: 7.5 y: 6.125 }
                        script {
                          steps { anchor { graph: "ladder" node: "ladder.rung.4" } }
                          steps { tick: 400 press: DROP }
                          steps {
                            tick: 450
                            walk { y: 2 }
                          }
                          steps {
                            tick: 540
                            walk {}
                          }
                        }
                      }
                    )pb") +
                    "navigation { ghost_agents: " + ghosts + " }");
    EXPECT_EQ(Get(run, "arrived"), 1) << ghosts;
    EXPECT_GT(Get(run, "link_waiting_ticks"), 300) << ghosts;
    EXPECT_EQ(Get(run, "invalidations") + Get(run, "collisions") + Get(run, "links_failed"), 0)
        << ghosts;
  }
}

TEST(ClimbingPaths, JoinACrowdsPlacesOnAllFloorsThatCanBeReachedAndLeft) {
  const auto floors_of_crowd = [](const std::vector<std::string>& overrides) {
    const scenarios::Scenario scenario =
        ScenarioOf(std::string(kHouseWithLadder) + R"pb(crowds { count: 20 profile: "climber" })pb",
                   overrides);
    const std::unique_ptr<Simulation> simulation = Start(scenario);
    std::set<double> floors;
    for (const Place& place : simulation->scenario_agents().places().subspan(2))
      floors.insert(place.point.z);
    return floors;
  };
  EXPECT_THAT(floors_of_crowd({}), ElementsAre(0, 3));
  EXPECT_THAT(floors_of_crowd({"world.bodies[1].absent=true"}), ElementsAre(0));
}

TEST(ClimbingPaths, AreTheSameAfterSavingAndRestoring) {
  ExpectSavingChangesNothing(LibraryScenario("ledge_breaks"), 13);
  ExpectSavingChangesNothing(LibraryScenario("moving_platform"), 29);
  ExpectSavingChangesNothing(
      LibraryScenario("ladder_queue", {"max_ticks=700", "navigation.ghost_agents=true"}), 37);
  ExpectSavingChangesNothing(
      LibraryScenario("building", {"max_ticks=800", "navigation.planner=dstar_lite",
                                   "navigation.expansions_per_tick=500"}),
      151);
}

TEST(ClimbingPaths, InABuildingAreJudgedSoundlyAndTouchNobody) {
  const scenarios::Scenario scenario =
      LibraryScenario("building", {"max_ticks=1500", "navigation.strategy=none"});
  const reports::RunResult run = Finish(**Simulation::Create(
      scenario, {3, "none", {"world", "chunk", "cell", "corridor", "always"}}));
  EXPECT_GT(Get(run, "broken_link_episodes"), 10);
  EXPECT_GT(Get(run, "missed"), 0);
  EXPECT_EQ(Get(run, "collisions"), 0);
  for (const auto& [name, scores] : run.shadow)
    EXPECT_EQ(scores.Get("detected_at_once"), Get(run, "invalidations")) << name;
}

}  // namespace
}  // namespace foothold::sim
