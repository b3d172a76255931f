#include <gmock/gmock.h>

#include <filesystem>
#include <format>
#include <map>

#include "sim/replay/explain/explainer.h"
#include "sim/replay/explain/explanation.h"
#include "tests/sim/replay/workspace.h"

namespace foothold::sim {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Explaining : public Workspace {
 protected:
  // Returns the run's result.
  json Record(const std::string& scenario, const std::string& options = "") {
    folder.Write("s.txtpb", scenario);
    return FineJson("run s.txtpb --trace t " + options);
  }
  json At(Tick tick) { return FineJson(std::format("explain t --agent a --tick {}", tick)); }
  std::string WordsAt(Tick tick) {
    return Fine(std::format("explain t --agent a --tick {}", tick));
  }

  // The first of a kind.
  json Find(const std::string& key, const std::string& value) {
    const json history = FineJson("explain t --agent a");
    for (const json& happening : history["happenings"]) {
      if (happening.value(key, "") == value) return happening;
    }
    ADD_FAILURE() << value << " never happens: " << Fine("explain t --agent a");
    return {{"tick", 0}};
  }
};

TEST_F(Explaining, AReplanFromTheChangeToTheNewPath) {
  Record(kClosingDoor, "--shadow none");
  const json why = At(60);
  EXPECT_EQ(why["changes"],
            json::parse(R"([{"what": "appeared", "source": "event", "event": 0, "body": "door",
                                            "cells": [[6, 1]], "cells_in_region": 1}])"));
  EXPECT_EQ(why["path"]["stamp"]["map_version"], 0);
  EXPECT_EQ(why["versions"]["map_version"], 1);
  EXPECT_EQ(why["new_path"]["stamp"]["map_version"], 1);
  EXPECT_EQ(why["revalidation"], "broken");
  // The cell begins at x = 6, and the footprint's radius is 0.33.
  EXPECT_NEAR(why["oracle"]["hazard_place"]["x"].get<double>(), 5.67, 0.001);
  EXPECT_EQ(why["oracle"]["episode"]["flagged_at"], 60);
  EXPECT_EQ(why["oracle"]["episode"]["judgements"][1]["outcome"], "lapsed");
  EXPECT_THAT(
      WordsAt(60),
      HasSubstr("replanned at tick 60: its path was flagged, and revalidation found it invalid."));
  EXPECT_THAT(WordsAt(59), HasSubstr("did not replan at tick 59: the map did not change"));
}

TEST_F(Explaining, AMissWithTheOutcomeThatComesLater) {
  Record(kClosingDoor, "--strategy none");
  const Tick stop = Find("kind", "stopped")["tick"];
  const json episode = At(61)["oracle"]["episode"];
  EXPECT_EQ(episode["since"], 60);
  EXPECT_EQ(episode["ended_at"], stop);
  EXPECT_EQ(episode["outcome"], "missed");
  EXPECT_THAT(WordsAt(stop + 1),
              HasSubstr(std::format("at tick {} it was stopped at an obstacle", stop)));
}

TEST_F(Explaining, WhenTheAgentCouldFirstHaveKnown) {
  Record(kClosingDoor, "--set knowledge.delay_seconds=0.5");
  EXPECT_EQ(Find("kind", "became_invalid")["tick"], 60);
  EXPECT_EQ(Find("kind", "became_known")["tick"], 90);
  EXPECT_EQ(At(70)["oracle"]["episode"]["known_at"], 90);
  EXPECT_EQ(At(70)["belief"]["hazard"], nullptr);
  EXPECT_THAT(WordsAt(70), HasSubstr("the hazard on its path is not yet on the believed map"));
  EXPECT_THAT(WordsAt(70), HasSubstr("could first have known at tick 90, 30 ticks after"));

  Record(kClosingDoor, "--set knowledge.delay_seconds=60");
  const Tick stop = Find("kind", "stopped")["tick"];
  EXPECT_EQ(At(61)["oracle"]["episode"]["outcome"], "sensor_miss");
  EXPECT_THAT(WordsAt(stop), HasSubstr("Missed by the sensor"));

  Record(kClosingDoor, "--set knowledge.loss=1");
  EXPECT_THAT(WordsAt(60), HasSubstr("a notice was lost"));
}

TEST_F(Explaining, AWaitForAMovingBody) {
  Record(R"(
    world { grid { open { columns: 56 rows: 96 } cell_size: 0.25 }
      bodies { name: "trolley" box { x: 1 y: 3 z: 1.5 } position { x: 7 y: 3.25 z: 0.75 } motion: KINEMATIC velocity { y: 1.5 } } }
    agents { name: "a" start { x: 1 y: 7 } goal { x: 13 y: 7 } })");
  const Tick refused = Find("fate", "closed_by_motion")["tick"];
  EXPECT_EQ(Find("kind", "began_to_wait")["tick"], refused);
  EXPECT_THAT(WordsAt(refused + 1), HasSubstr("it waits for the hazard on its path to go"));
  // The agent would touch the trolley at x = 6.17. It keeps a cell and up to 0.2 m from there.
  // Its path swings wide, and then runs along X.
  const json waypoint = At(10)["path"]["waypoints"][1]["position"];
  const Vec3 corner = {waypoint["x"].get<double>(), waypoint["y"].get<double>(), 0};
  const double first_leg = Distance(corner, Vec3{1, 7, 0});
  EXPECT_NEAR(corner.x + At(10)["guard"]["yields_at"].get<double>() - first_leg, 5.82, 0.11);
}

TEST_F(Explaining, EachStrategysRegion) {
  // The door closes behind the agent, which is then at x = 9.4.
  const auto at_late_door = [&](const std::string& strategy) {
    Record(kClosingDoor, "--set 'events[0].tick=240' --strategy " + strategy);
    return At(240);
  };
  const std::map<std::string, bool> flags = {{"world", true},
                                             {"chunk:size=4", true},
                                             {"cell", true},
                                             {"centerline", true},
                                             {"corridor", false},
                                             {"lookahead:size=2", false},
                                             {"lookahead:size=16", true},
                                             {"none", false}};
  for (const auto& [strategy, flagged] : flags) {
    const json why = at_late_door(strategy);
    EXPECT_EQ(why["strategy"]["flagged"], flagged) << strategy;
    EXPECT_EQ(why["dependency"]["changed"], flagged) << strategy;
    EXPECT_EQ(why["revalidation"], flagged ? "valid" : "none") << strategy;
  }
  EXPECT_EQ(at_late_door("cell")["dependency"]["cells"].size(), 11);
  EXPECT_EQ(at_late_door("chunk:size=8")["dependency"]["cells"],
            json::parse(R"([{"min": [0, 0], "max": [7, 5]}, {"min": [8, 0], "max": [12, 5]}])"));
}

TEST_F(Explaining, WhereARequestStands) {
  Record(kClosingDoor + "events { tick: 5 set_goal { agent: 'a' goal { x: 10.5 y: 1.5 } } }",
         "--set navigation.min_latency_ticks=10");
  EXPECT_EQ(At(2)["request"]["state"], "in_flight");
  EXPECT_THAT(WordsAt(10), HasSubstr("was discarded, since the goal had changed"));
  EXPECT_THAT(WordsAt(12), HasSubstr("cooling down until tick 15"));
  EXPECT_THAT(WordsAt(15), HasSubstr("at tick 5 it got a new goal"));

  Record(kClosingDoor, "--set navigation.min_latency_ticks=70");
  EXPECT_EQ(Find("fate", "no_longer_clear")["tick"], 70);
  Record(kClosingDoor, "--set navigation.expansions_per_search=4");
  EXPECT_EQ(Find("fate", "out_of_budget")["expansions"], 4);
  Record(kClosingDoor, "--strategy periodic:seconds=0.5 --set navigation.response=replan");
  EXPECT_EQ(Find("fate", "kept_old_path")["tick"], 30);
  Record(kClosingDoor, "--set 'world.grid.rows[4]=#.###########' --set max_ticks=90");
  EXPECT_EQ(At(80)["request"]["state"], "no_path");
  Record("agents { name: 'first' start { x: 1.5 y: 4.5 } goal { x: 5.5 y: 4.5 } }" + kClosingDoor,
         "--set navigation.starts_per_tick=1");
  EXPECT_EQ(At(0)["request"]["state"], "queued");
}

TEST_F(Explaining, WhatMadeEachChange) {
  Record(kClosingDoor +
         R"(events { tick: 20 set_cost { min { x: 4 y: 4 } max { x: 6 y: 5 } cost: 3 } }
                           events { tick: 70 move { body: "door" to { x: 8.5 y: 1.5 z: 1 } } }
                           events { tick: 80 remove: "door" })");
  EXPECT_THAT(WordsAt(20),
              HasSubstr("The cost changed, by events[1]: 2 cells from (4, 4) to (5, 4)."));
  EXPECT_THAT(WordsAt(20), HasSubstr("no change lay in its dependency region"));
  EXPECT_THAT(WordsAt(70),
              HasSubstr("Body 'door' moved, by events[2]: 2 cells from (6, 1) to (8, 1)."));
  EXPECT_THAT(WordsAt(80), HasSubstr("Body 'door' was removed, by events[3]: cell (8, 1)."));
  Record(kClosingDoor + "max_ticks: 5 churn { obstacles_per_second: 300 }");
  EXPECT_THAT(WordsAt(0), HasSubstr("A body appeared, by churn"));
}

// The oracle and the scheduler count the same things in their own way.
TEST_F(Explaining, TheHistoriesOfACrowdAddUpToItsMetrics) {
  const json metrics = Record(R"(
    max_ticks: 1200
    world { grid { generate { width: 20 length: 20 rooms { room_size: 6 door_width: 2 } } } }
    crowds { count: 4 on_arrival: NEW_GOAL }
    churn { obstacles_per_second: 15 mean_lifetime_seconds: 1.5 keep_connected: true }
    navigation { strategy: "periodic" min_latency_ticks: 3 })")["metrics"];
  const std::unique_ptr<Recording> trace = *OpenRecording(folder.path() / "t");
  std::map<std::string, int> counts;
  for (int i = 0; i < 4; ++i) {
    const json history = json::parse(HistoryJson(*HistoryOf(*trace, std::format("crowd0_{}", i))));
    for (const json& it : history["happenings"])
      ++counts[it.value("outcome", it["kind"].get<std::string>())];
  }
  const std::map<std::string, std::string> kinds = {{"invalidations", "became_invalid"},
                                                    {"false_alarms", "false_alarm"},
                                                    {"missed", "missed"},
                                                    {"searches", "search_begun"},
                                                    {"trips", "arrived"}};
  for (const auto& [metric, kind] : kinds) {
    EXPECT_GT(counts[kind], 0) << kind;
    EXPECT_EQ(metrics[metric], counts[kind]) << kind;
  }
  EXPECT_EQ(metrics["revalidations"], counts["revalidated"] + counts["found_broken"]);
}

TEST_F(Explaining, WhyAClimbWasRefusedOrChosen) {
  Fine("run '" + std::filesystem::absolute("tests/acceptance/climbing/low_ceiling.txtpb").string() +
       "' --trace t");
  EXPECT_EQ(Find("kind", "climb_refused")["tick"], 5);
  const json refused = At(5)["climbing"]["attempts"].at(0);
  EXPECT_EQ(refused["probe"]["verdicts"]["mantle"], "clearance_blocked");
  EXPECT_THAT(WordsAt(5), HasSubstr("Agent a was refused a climb at tick 5: " +
                                    refused["refusal"].get<std::string>()));
  EXPECT_THAT(WordsAt(5), HasSubstr("clearance_blocked: mantle"));
  EXPECT_THAT(WordsAt(4), HasSubstr("did not try to climb"));

  const json probe =
      FineJson("explain t --agent control --tick 5")["climbing"]["attempts"].at(0)["probe"];
  EXPECT_EQ(probe["chosen"], "mantle");
  int64_t sum = 0;
  const json cost = probe["candidates"].at(0)["cost"];
  for (const auto& [name, value] : cost.items()) sum += name == "total" ? 0 : value.get<int64_t>();
  EXPECT_EQ(cost["total"], sum);
  EXPECT_THAT(Fine("explain t --agent control"), HasSubstr("mantle: completed"));
}

TEST_F(Explaining, AFallFromALinkAndTheSearchAfterIt) {
  const std::string scenario = std::filesystem::absolute("scenarios/library/ledge_breaks.txtpb");
  Fine("run '" + scenario + "' --trace t");
  std::map<std::string, Tick> first;
  const json history = FineJson("explain t --agent hanging");
  for (const json& it : history["happenings"]) first.emplace(it["kind"], it["tick"]);
  const auto words = [&](Tick tick) {
    return Fine(std::format("explain t --agent hanging --tick {}", tick));
  };
  EXPECT_EQ(first["link_failed"], 120);  // When the ledge is removed.
  EXPECT_THAT(words(120), HasSubstr("its link failed"));
  EXPECT_THAT(words(120), HasSubstr("(climbing."));
  EXPECT_THAT(words(130), HasSubstr("falling from one"));
  EXPECT_THAT(words(first["recovered"] + 1),
              HasSubstr("it found its footing, after a link had failed"));
}

TEST_F(Explaining, TheProbeOfALinkAndASearchAfterALongWait) {
  Record(R"(max_ticks: 400
      world { grid { open { columns: 9 rows: 1 } }
              bodies { name: "block" box { x: 3 y: 1 z: 1.4 } position { x: 7.5 y: 0.5 z: 0.7 } } }
      profiles { name: "climber" climbing {} }
      agents { name: "a" profile: "climber" start { x: 3.5 y: 0.5 } goal { x: 7.5 y: 0.5 z: 1.4 } })");
  EXPECT_THAT(WordsAt(Find("code", "started")["tick"]),
              HasSubstr("The link's next step chose mantle"));

  const std::string queue = std::filesystem::absolute("scenarios/library/ladder_queue.txtpb");
  Foothold("run '" + queue + "' --set max_ticks=300 --trace t");
  const json history = FineJson("explain t --agent up1")["happenings"];
  const auto timeout = std::ranges::find(history, json("waited_too_long"),
                                         [](const json& it) { return it["kind"]; });
  ASSERT_NE(timeout, history.end());
  EXPECT_THAT(
      Fine(std::format("explain t --agent up1 --tick {}", timeout->at("tick").get<Tick>() + 1)),
      HasSubstr("it had waited too long for a link"));
}

TEST_F(Explaining, TheLatestGoalIsTheCauseOfASearchThatWaited) {
  Record(
      R"(world { grid { open { columns: 9 rows: 3 } } } navigation { min_latency_ticks: 20 workers: 1 }
      agents { name: "b" start { x: 0.5 y: 2.5 } goal { x: 8.5 y: 2.5 } }
      agents { name: "a" start { x: 0.5 y: 0.5 } }
      events { tick: 2 set_goal { agent: "a" goal { x: 5.5 y: 0.5 } } }
      events { tick: 8 set_goal { agent: "a" goal { x: 7.5 y: 0.5 } } })");
  EXPECT_THAT(WordsAt(Find("kind", "search_begun")["tick"]),
              HasSubstr("at tick 8 it got a new goal"));
}

TEST_F(Explaining, RefusesAnAgentOrATickThatIsNotThere) {
  Record(kClosingDoor, "--set max_ticks=10 --set 'agents[0].name=walker'");
  ExpectRefusal("explain t --agent wlaker", 2, "did you mean 'walker'?");
  ExpectRefusal("explain t --agent walker --tick 10", 2, "has ticks 0 to 9");
}

}  // namespace
}  // namespace foothold::sim
