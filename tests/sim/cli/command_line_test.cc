#include "sim/cli/command_line.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "foothold/nav/planner.h"
#include "tests/sim/cli/program.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string kDoor = "tests/acceptance/navigation/door_closes.txtpb";
const std::string kWarehouse = "scenarios/library/warehouse.txtpb";

std::vector<std::string> ScenariosIn(const std::filesystem::path& folder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".txtpb") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

class ScenarioFile : public testing::TestWithParam<std::string> {};

TEST_P(ScenarioFile, MeetsItsExpectationsWithEveryPlanner) {
  for (const nav::PlannerInfo& planner : nav::Planners()) {
    const Outcome run =
        Foothold({"run", GetParam(), "--set", "navigation.planner=" + std::string(planner.name)});
    EXPECT_EQ(run.status, 0) << planner.name << ": " << run.err;
  }
  EXPECT_THAT(Contents(GetParam()), HasSubstr("expect {"));
}

std::string NameOf(const testing::TestParamInfo<std::string>& file) {
  return std::filesystem::path(file.param).stem();
}
INSTANTIATE_TEST_SUITE_P(Acceptance, ScenarioFile,
                         testing::ValuesIn(ScenariosIn(FOOTHOLD_ROOT
                                                       "/tests/acceptance/navigation")),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(ClimbingAcceptance, ScenarioFile,
                         testing::ValuesIn(ScenariosIn(FOOTHOLD_ROOT "/tests/acceptance/climbing")),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(LevelAcceptance, ScenarioFile,
                         testing::ValuesIn(ScenariosIn(FOOTHOLD_ROOT "/tests/acceptance/levels")),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(MovingAcceptance, ScenarioFile,
                         testing::ValuesIn(ScenariosIn(FOOTHOLD_ROOT "/tests/acceptance/moving")),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(Library, ScenarioFile,
                         testing::ValuesIn(ScenariosIn(FOOTHOLD_ROOT "/scenarios/library")),
                         NameOf);

TEST(Run, PrintsTheSameJsonEveryTime) {
  const Outcome run = Foothold({"run", kDoor, "--json", "--seed", "010", "--shadow",
                                "chunk:size=8,lookahead:metres=2,size=4"});
  EXPECT_EQ(run.out, Foothold({"run", kDoor, "--json", "--seed=10", "--shadow", "chunk:size=8",
                               "--shadow", "lookahead:metres=2,size=4"})
                         .out);
  const json result = json::parse(run.out);
  EXPECT_EQ(result["seed"], "10");
  EXPECT_EQ(result["shadow"].size(), 4);
  EXPECT_EQ(result["shadow"]["chunk:size=8"]["detected_at_once"], 1);
  EXPECT_EQ(result["agents"]["a"]["arrived"], true);
}

TEST(Run, AFailedExpectationStillPrintsTheResult) {
  const Outcome run = Foothold({"run", kDoor, "--strategy", "none", "--json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(json::parse(run.out)["metrics"]["guard_stops"], 1);
  EXPECT_THAT(run.err, HasSubstr("metrics.guard_stops is 1"));
}

TEST(CommandLine, BadInputNamesThePlaceAndTheCause) {
  const ScratchFolder folder;
  int count = 0;
  const auto file = [&](std::string_view text) -> std::string {
    return folder.Write(std::to_string(++count) + ".txtpb", text);
  };
  folder.Write("ragged.map", "type octile\nheight 2\nwidth 3\nmap\n...\n..\n");
  const std::vector<std::pair<std::vector<std::string>, std::vector<std::string>>> cases = {
      {{"run", file("name: 'x'\nmax_tiks: 5")}, {"1.txtpb:2", "did you mean 'max_ticks'?"}},
      {{"compare", file("world { grid { file: 'gone.map' } }")}, {"2.txtpb:1", "gone.map"}},
      {{"check", file("world { grid { file: 'ragged.map' } }")}, {"ragged.map:6"}},
      {{"check",
        file("world { grid { rows: '#.' } }\nagents { name: 'a' start { x: 0.5 y: 0.5 } }")},
       {"4.txtpb:2: agents[0].start", "inside a wall"}},
      {{"compare", file("navigation { strategy: 'cel' }")},
       {"5.txtpb:1: navigation.strategy", "did you mean 'cell'?"}},
      {{"run", file("agents { name: 'a' start { x: nan } }")}, {"agents[0].start.x", "NaN"}},
      {{"run", "nowhere.txtpb"}, {"nowhere.txtpb"}},
      {{"run", kDoor, "--strategy", "wrld"}, {"--strategy", "did you mean 'world'?"}},
      {{"run", kDoor, "--set", "navigation.workers=0"}, {"--set", "navigation.workers"}},
      {{"run", kDoor, "--seed", "-1"}, {"--seed", "whole number"}},
      {{"run", kDoor, "--jsno"}, {"did you mean '--json'?"}},
      {{"compare", kDoor, "--strategies", "cell,cell"}, {"--strategies", "twice"}},
      {{"compare", kDoor, "--rank-by", "mised"}, {"--rank-by", "did you mean 'missed'?"}},
      {{"compare", kDoor, "--out", kDoor + "/below"},
       {"door_closes.txtpb: cannot create the folder"}},
      {{"comprae", kDoor}, {"did you mean 'compare'?"}},
      {{"list", "stategies"}, {"did you mean 'strategies'?"}},
  };
  for (const auto& [arguments, parts] : cases) {
    const Outcome outcome = Foothold(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    for (const std::string& part : parts) EXPECT_THAT(outcome.err, HasSubstr(part));
  }
}

TEST(CommandLine, HelpVersionAndListsGoToStandardOutput) {
  EXPECT_THAT(Foothold({"--help"}).out, HasSubstr("compare"));
  EXPECT_THAT(Foothold({"compare", "--help"}).out, HasSubstr("--rank-by"));
  EXPECT_THAT(Foothold({"--version"}).out, HasSubstr("MuJoCo 3.12"));
  EXPECT_THAT(Foothold({"list"}).out,
              testing::AllOf(HasSubstr("corridor"), HasSubstr("astar"), HasSubstr("false_alarms")));
  EXPECT_THAT(Foothold({"check", kDoor, "--canonical"}).out, HasSubstr("tick_rate_hz: 60"));
}

TEST(Compare, RanksTrulyAndTheSameWithAnyNumberOfJobs) {
  const ScratchFolder folder;
  const auto compare = [&](const std::string& jobs) {
    return Foothold({"compare", kWarehouse, "--strategies", "none,world,corridor", "--seeds", "4",
                     "--set", "max_ticks=450", "--set", "tick_rate_hz=15", "--jobs", jobs, "--out",
                     folder.path() / jobs});
  };
  const Outcome alone = compare("1");
  ASSERT_EQ(alone.status, 0) << alone.err;
  EXPECT_THAT(alone.out, HasSubstr("'corridor' ranks first"));
  EXPECT_EQ(compare("3").out, alone.out);
  for (const char* name :
       {"runs.csv", "shadow.csv", "summary.json", "manifest.json", "report.html"}) {
    EXPECT_EQ(Contents(folder.path() / "1" / name), Contents(folder.path() / "3" / name)) << name;
  }
  // A row of the comparison is the run that `run` makes, also for the driver of the shadow runs.
  for (const std::string strategy : {"none", "world"}) {
    const json run =
        json::parse(Foothold({"run", kWarehouse, "--strategy", strategy, "--seed", "3", "--set",
                              "max_ticks=450", "--set", "tick_rate_hz=15", "--json"})
                        .out);
    EXPECT_THAT(
        Contents(folder.path() / "1/runs.csv"),
        HasSubstr("warehouse," + strategy + ",3,ok," + run["state_hash"].get<std::string>()));
  }
}

TEST(Compare, TimesRunsOnlyWhenAsked) {
  const ScratchFolder folder;
  EXPECT_THAT(Foothold({"compare", kDoor, "--seeds", "2", "--time", "--out", folder.path()}).out,
              HasSubstr("CPU"));
  EXPECT_THAT(Contents(folder.path() / "timings.csv"), HasSubstr("corridor"));
}

TEST(Compare, SaysWhenSeedsAreNoEvidence) {
  const ScratchFolder folder;
  const Outcome outcome =
      Foothold({"compare", kDoor, "--strategies", "none,cell", "--out", folder.path()});
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("the very same runs"),
                                          testing::Not(HasSubstr("confidence"))));
}

TEST(Run, SaysWhenAPlannerFellBackOrAnAgentIsStranded) {
  EXPECT_THAT(Foothold({"run", "scenarios/library/weighted_terrain.txtpb", "--set",
                        "navigation.planner=jps"})
                  .err,
              HasSubstr("jps fell back"));
  EXPECT_THAT(
      Foothold({"run", kDoor, "--set", "agents[0].goal.z=2"}).err,
      HasSubstr("1 agent ended with no path, because the body does not fit at the goal: 'a'"));
  EXPECT_EQ(Foothold({"run", kDoor}).err, "");
}

TEST(Run, NamesJammedAgentsAndWhereTheyStand) {
  const ScratchFolder folder;
  const std::string corridor = folder.Write("corridor.txtpb", R"(
    max_ticks: 900 world { grid { rows: "....." } }
    agents { name: "a" start { x: 0.5 y: 0.5 } goal { x: 4.5 y: 0.5 } }
    agents { name: "keeper" start { x: 2.5 y: 0.5 } script {} })");
  const Outcome run = Foothold({"run", corridor});
  EXPECT_THAT(run.err, HasSubstr("1 agent ended jammed"));
  EXPECT_THAT(run.err, HasSubstr("'a' at (1.88, 0.50, 0.00)"));  // Two radii and a gap short.
  EXPECT_THAT(run.out, HasSubstr("no, jammed"));
  EXPECT_THAT(Foothold({"run", corridor, "--json"}).out, HasSubstr("\"jammed\": true"));
}

TEST(Plan, FollowsPatchesAndReportsWhatDisagrees) {
  const ScratchFolder folder;
  folder.Write("wall.patch", "type patch\npatches 1\npatch 0\nheight 2\nwidth 1\nmap\n@\n@\n");
  const std::string scen = folder.Write(
      "moving.scen",
      "version 2\nheight 3\nwidth 3\ncost 1 octile\npatch wall.patch\ncommands\n"
      "Q 0 0 0 2 0 2\nP 1 0 1 0\nQ 1 0 0 2 0 5\nQ 1 1 0 2 0 1\nP 2 0 1 1\nQ 2 0 0 2 0 -1\n");
  const Outcome outcome = Foothold({"plan", scen, "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(json::parse(outcome.out)["costs"], json({2, 6, -1, -1}));
  EXPECT_EQ(json::parse(outcome.out)["mismatches"], 1);
  EXPECT_THAT(outcome.err,
              testing::AllOf(HasSubstr("moving.scen:9: the file says 5"),
                             HasSubstr("moving.scen:10: the query starts or ends on a wall")));
}

TEST(PublicMaps, PlanMatchesTheStatedLengths) {
  SKIP_WITHOUT_PUBLIC_MAPS();
  // The 512 x 512 maps take a minute.
  for (const char* name : {"arena.map.scen", "den520d.map.scen", "room-64-64-8-even-1.scen",
                           "warehouse-10-20-10-2-1-even-1.scen", "dynamic/dao_arena2.scen"}) {
    const Outcome outcome = Foothold({"plan", PublicMaps() / name, "--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(json::parse(outcome.out)["blocked"], 0);
  }
}

TEST(PublicMaps, SoundStrategiesAreSoundAndCenterlineIsNot) {
  SKIP_WITHOUT_PUBLIC_MAPS();
  const ScratchFolder folder;
  const std::string scenario = folder.Write("real.txtpb", R"(
    max_ticks: 240 tick_rate_hz: 15
    profiles { name: "wide" radius: 0.55 }
    crowds { count: 200 profile: "wide" on_arrival: NEW_GOAL }
    churn { obstacles_per_second: 20 size_m: 0.2 }
    navigation { ghost_agents: true strategy: "none" shadow: ["world", "chunk", "cell", "corridor", "always", "centerline"] })");
  for (const char* map : {"den520d.map", "ros/depot.yaml"}) {
    const Outcome outcome = Foothold(
        {"run", scenario, "--json", "--set", "world.grid.file=" + (PublicMaps() / map).string()});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const json result = json::parse(outcome.out);
    EXPECT_EQ(result["metrics"]["collisions"], 0);
    EXPECT_GT(result["shadow"]["centerline"]["missed"], 0) << map;
    for (const auto& [name, score] : result["shadow"].items()) {
      EXPECT_EQ(score["detected_at_once"] == score["invalidations"], name != "centerline")
          << map << ", " << name;
    }
  }
}

}  // namespace
}  // namespace foothold::sim
