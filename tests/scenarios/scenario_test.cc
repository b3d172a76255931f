#include "scenarios/scenario.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tests/scenarios/helpers.h"
#include "tests/support/files.h"

namespace foothold::scenarios {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kMap = "type octile\nheight 2\nwidth 3\nmap\n.TW\nG.S\n";

TEST(Scenario, FillsInTheDefaults) {
  const v1::Scenario spec =
      FromText("world { grid { generate { random {} } cell_size: 0.5 } } churn {}")->spec;
  EXPECT_EQ(spec.name(), "s");
  EXPECT_EQ(spec.max_ticks(), 3600);
  EXPECT_EQ(spec.navigation().strategy(), "corridor");
  EXPECT_EQ(spec.navigation().expansions_per_tick(), 20'000);
  EXPECT_EQ(spec.world().grid().generate().random().obstacle_size(), 0.5);
  EXPECT_FALSE(spec.world().grid().generate().has_seed());
  EXPECT_EQ(spec.churn().size_cells(), 1);
  EXPECT_EQ(spec.churn().mix().block(), 1);
}

TEST(Scenario, KeepsAZeroThatWasGivenAndAddsNoParts) {
  const Scenario scenario = *FromText("navigation { cooldown_ticks: 0 }");
  EXPECT_EQ(scenario.spec.navigation().cooldown_ticks(), 0);
  EXPECT_FALSE(scenario.spec.has_churn());
  EXPECT_FALSE(BuildGrid(scenario, 0).has_value());
}

TEST(Scenario, CompletesProfiles) {
  const Scenario scenario =
      *FromText("profiles { name: 'low' height: 0.75 } profiles { name: 'wide' radius: 1.5 }");
  EXPECT_EQ(ProfileNamed(scenario, "").height(), 1.8);
  EXPECT_EQ(ProfileNamed(scenario, "").step_height(), 0.35);
  EXPECT_EQ(ProfileNamed(scenario, "low").step_height(), 0.25);
  EXPECT_EQ(ProfileNamed(scenario, "low").radius(), 0.3);
  EXPECT_EQ(ProfileNamed(scenario, "wide").height(), 3);
}

TEST(Scenario, KnowsWhereEachFieldCameFrom) {
  const Scenario scenario = *FromText(
      "agents { name: 'a' }\nagents {\n name: 'b'\n start {\n x: 1 } }", {"agents[0].goal={x: 2}"});
  EXPECT_EQ(scenario.Place("agents[1].start"), "s.txtpb:4: agents[1].start");
  EXPECT_EQ(scenario.Place("agents[1].goal"), "s.txtpb:2: agents[1].goal");
  EXPECT_EQ(scenario.Place("agents[0].name"), "s.txtpb:1: agents[0].name");
  EXPECT_EQ(scenario.Place("agents[0].goal"), "--set agents[0].goal={x: 2}");
  EXPECT_EQ(scenario.Place("navigation.strategy"), "s.txtpb: navigation.strategy");
}

TEST(Scenario, BuildsAnOpenGrid) {
  const GridMap grid =
      *BuildGrid(*FromText("world { grid { open { columns: 3 rows: 2 } cell_size: 2 } }"), 0);
  EXPECT_THAT(Picture(grid), ElementsAre("...", "..."));
  EXPECT_EQ(grid.cell_size, 2);
}

TEST(Scenario, LoadsAMapAndQueriesRelativeToItself) {
  const ScratchFolder folder;
  folder.Write("mäps/a b.MAP", kMap);
  folder.Write("mäps/a.scen", "version 1\n0 a.map 3 2 0 0 2 1 3\n");
  const Scenario scenario = *LoadScenario(folder.Write("in/My run.TxtPb", R"(
      world { grid { file: "../mäps/a b.MAP" cell_size: 0.5 costs { key: "S" value: 4 } } }
      crowds { count: 1 }
      crowds { count: 1 scen_file: "../mäps/a.scen" })"));
  EXPECT_EQ(scenario.spec.name(), "My run");
  EXPECT_TRUE(fs::exists(scenario.spec.world().grid().file()));
  EXPECT_THAT(BuildGrid(scenario, 0)->cells, ElementsAre(1, 0, 0, 1, 1, 4));
  EXPECT_EQ(BuildGrid(scenario, 0)->cell_size, 0.5);
  EXPECT_FALSE(scenario.is_ros_map);
  ASSERT_EQ(scenario.crowd_queries.size(), 2);
  EXPECT_TRUE(scenario.crowd_queries[0].empty());
  EXPECT_EQ(scenario.crowd_queries[1].at(0).goal, (GridCell{2, 1}));
}

TEST(Scenario, TakesARosMapsOwnFrame) {
  const Scenario scenario = *ParseScenario(
      "world { grid { file: 'small.yaml' cell_size: 2 } } crowds { scen_file: 'small.scen' }",
      Format::kText, "s", "fuzz/corpus/scenario");
  EXPECT_TRUE(scenario.is_ros_map);
  EXPECT_EQ(scenario.spec.world().grid().cell_size(), 0.05);
  EXPECT_EQ(BuildGrid(scenario, 0)->origin, (Vec2{-1.5, 2}));
  EXPECT_EQ(scenario.crowd_queries[0].at(0).goal, (GridCell{2, 1}));
}

TEST(Scenario, RefusesFilesThatAreMissingOrDoNotFit) {
  const ScratchFolder folder;
  folder.Write("arena.map", kMap);
  folder.Write("big.scen", "version 1\n0 a.map 4 2 0 0 2 1 3\n");
  const auto fault = [&](std::string_view text) {
    return Fault(ParseScenario(text, Format::kText, "s", folder.path()));
  };
  EXPECT_EQ(fault("\nworld { grid { file: 'arean.map' } }"),
            "[file.missing] s:2: world.grid.file: " + (folder.path() / "arean.map").string() +
                ": no such file; did you mean 'arena.map'?");
  EXPECT_THAT(fault("world { mjcf_file: '.' }"), HasSubstr("is a folder"));
  EXPECT_THAT(fault("world { grid { file: 'big.scen' } }"), HasSubstr("[file.unknown_format]"));
  EXPECT_THAT(fault("world { grid { file: 'arena.map' } } crowds { scen_file: 'big.scen' }"),
              HasSubstr("is for a map of 4 x 2 cells, but the grid has 3 x 2"));
  EXPECT_THAT(fault("crowds { scen_file: 'big.scen' }"),
              HasSubstr("needs the world to have a grid"));
  EXPECT_THAT(Fault(LoadScenario(folder.path() / "arena.map")), HasSubstr("ends in .txtpb"));
}

TEST(Scenario, HasOneCanonicalTextForEveryEncoding) {
  const ScratchFolder folder;
  folder.Write("model.xml", "");
  folder.Write("ledge.json", Contents("tests/acceptance/ledge.json"));
  const auto canonical = [&](const fs::path& name, const std::string& bytes) {
    return CanonicalText(*LoadScenario(folder.Write(name, bytes)));
  };
  const std::string text = canonical("a.txtpb", Contents("fuzz/corpus/scenario/everything.txtpb"));
  EXPECT_THAT(text, HasSubstr("mjcf_file: \"model.xml\""));
  EXPECT_LT(text.find("key: \"S\""), text.find("key: \"W\""));
  EXPECT_LT(text.find("key: \"W\""), text.find("key: \"~\""));
  EXPECT_EQ(canonical("a.binpb", Contents("fuzz/corpus/scenario/everything.binpb")), text);
  EXPECT_EQ(canonical("b.pbtxt", text), text);
}

TEST(Scenario, TakesAnOverridesFileFromTheCurrentDirectory) {
  const std::vector<std::string> overrides = {"world.grid.file=fuzz/corpus/scenario/small.map"};
  const std::string text = CanonicalText(
      *ParseScenario("world { grid { rows: '.' } }", Format::kText, "s", "tests", overrides));
  EXPECT_THAT(text, HasSubstr("file: \"../fuzz/corpus/scenario/small.map\""));
  EXPECT_EQ(CanonicalText(*ParseScenario(text, Format::kText, "s", "tests")), text);
}

}  // namespace
}  // namespace foothold::scenarios
