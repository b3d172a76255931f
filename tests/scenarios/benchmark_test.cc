#include "scenarios/maps/benchmark.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <variant>

#include "scenarios/loading/check_file.h"
#include "tests/scenarios/helpers.h"
#include "tests/support/files.h"

namespace foothold::scenarios {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class BenchmarkFiles : public testing::Test {
 protected:
  BenchmarkFiles() {
    folder_.Write("my arena.map", "type octile\nheight 2\nwidth 3\nmap\n.TW\nG.S\n");
    folder_.Write("p.patch", "type patch\npatches 1\npatch 0\nheight 1\nwidth 2\nmap\n@.\n");
  }

  Result<Benchmark> Load(const std::string& scen) const {
    return LoadBenchmark(folder_.Write("a.scen", scen));
  }
  Result<Benchmark> LoadDynamic(const std::string& commands) const {
    return Load("version 2\nheight 2\nwidth 3\ncost 1 octile\npatch p.patch\ncommands\n" +
                commands);
  }
  Result<CheckedFile> Check(const std::string& name, const std::string& text) const {
    return CheckFile(folder_.Write(name, text));
  }

  ScratchFolder folder_;
};

TEST_F(BenchmarkFiles, ReadsMovingAiQueriesWithTheirMap) {
  const Benchmark benchmark = *Load(
      "Version 1.0\r\n\r\n0\tmaps/dao/my arena.map\t3\t2\t0\t1.0\t2\t1\t2.5  \r\n"
      "7 C:\\maps\\my arena.map 3 2 1 0 0 0 -1");
  EXPECT_THAT(Picture(benchmark.map), ElementsAre(".##", "..."));
  ASSERT_EQ(benchmark.commands.size(), 2);
  const auto& first = std::get<Query>(benchmark.commands[0]);
  EXPECT_EQ(first.start, (GridCell{0, 1}));
  EXPECT_EQ(first.goal, (GridCell{2, 1}));
  EXPECT_EQ(first.length, 2.5);
  EXPECT_EQ(first.line, 3);
  EXPECT_EQ(std::get<Query>(benchmark.commands[1]).length, -1);
}

TEST_F(BenchmarkFiles, TakesAnotherMapOfTheRightSize) {
  const std::filesystem::path map = folder_.path() / "my arena.map";
  EXPECT_THAT(Fault(Load("version 1\n0 x.map 3 2 0 0 1 1 2")), HasSubstr("x.map: no such file"));
  EXPECT_EQ(Fault(LoadBenchmark(folder_.path() / "a.scen", map)), "ok");
  EXPECT_THAT(Fault(Load("version 1\n0 my arena.map 2 3 0 0 1 1 2")), HasSubstr("[map.mismatch]"));
}

TEST_F(BenchmarkFiles, ReadsQueriesWithoutAVersionOrASize) {
  for (const char* scen : {"0 my arena.map 3 2 0 1 2 1 2", "0 my arena.map 0 1 2 1 2",
                           "version 0\n0 maps/my arena.map 0 1 2 1 2"}) {
    const Benchmark benchmark = *Load(scen);
    EXPECT_EQ(benchmark.map.columns, 3);
    const auto& query = std::get<Query>(benchmark.commands.at(0));
    EXPECT_EQ(query.start, (GridCell{0, 1})) << scen;
    EXPECT_EQ(query.goal, (GridCell{2, 1})) << scen;
  }
  EXPECT_THAT(Fault(Load("0 my arena.map 0 1 3 1 2")), HasSubstr("of at least 4 x 2 cells, but"));
}

TEST_F(BenchmarkFiles, FindsAPatchFileOrMapInTheFolderThatIsNamed) {
  folder_.Write("sub/p.patch", "type patch\npatches 1\npatch 0\nheight 1\nwidth 2\nmap\n.@\n");
  const auto patch = [&](const std::string& name) {
    return Picture(Load("version 2\nheight 2\nwidth 3\ncost 1 octile\npatch " + name + "\ncommands")
                       ->patches.at(0));
  };
  EXPECT_THAT(patch("sub/p.patch"), ElementsAre(".#"));
  EXPECT_THAT(patch("sub\\p.patch"), ElementsAre(".#"));
  EXPECT_THAT(patch("on/the/authors/machine/p.patch"), ElementsAre("#."));
  folder_.Write("maps/far.map", "type octile\nheight 1\nwidth 1\nmap\n.\n");
  EXPECT_EQ(Fault(Load("version 1\n0 maps/far.map 1 1 0 0 0 0 0")), "ok");
}

TEST_F(BenchmarkFiles, ReadsSmallLettersAsTerrainUnlessTheyHaveACost) {
  const std::string map = folder_.Write("a.map", "type octile\nheight 1\nwidth 5\nmap\ngsotw\n");
  const auto picture = [&](const std::string& costs) {
    return Picture(*FromText("world { grid { file: '" + map + "' " + costs + " } }")->drawn_grid);
  };
  EXPECT_THAT(picture(""), ElementsAre("..###"));
  EXPECT_THAT(picture("costs { key: 't' value: 2 } costs { key: 'W' value: 3 }"),
              ElementsAre("..#~~"));
}

TEST_F(BenchmarkFiles, RefusesBrokenQueries) {
  const auto fault = [&](const std::string& line) { return Fault(Load("version 1\n" + line)); };
  EXPECT_THAT(fault("0 m 3 2 0 2 1 1 2"),
              EndsWith("a.scen:2: y must be a whole number from 0 to 1, not '2'"));
  EXPECT_THAT(fault("0 m 3 2 0 0 1 1"), HasSubstr("expected 9 columns"));
  EXPECT_THAT(fault("0 m 3 2 0 0 1 1 1,41"), HasSubstr("not '1,41'"));
  EXPECT_THAT(fault("0 m 3 2 0 0 1 1 nan"), HasSubstr("not 'nan'"));
  EXPECT_THAT(fault("0 m 3 2 0 0 1 1 2\n0 n 3 2 0 0 1 1 2"), HasSubstr(":3: this query is on 'n'"));
  EXPECT_THAT(fault(""), HasSubstr("expected a query, found the end of the file"));
  EXPECT_THAT(Fault(Load("version 3")), HasSubstr("expected 'version 1' or 'version 2'"));
}

TEST_F(BenchmarkFiles, ReadsDynamicCommandsInOrder) {
  const Benchmark benchmark = *LoadDynamic("Q 0 0 0 2 0 2\np 1 0 1 1\nQ 1 0 0 1 1 -1\n");
  EXPECT_THAT(Picture(benchmark.map), ElementsAre("...", "..."));
  EXPECT_THAT(Picture(benchmark.patches.at(0)), ElementsAre("#."));
  ASSERT_EQ(benchmark.commands.size(), 3);
  EXPECT_EQ(std::get<PatchPlacement>(benchmark.commands[1]).corner, (GridCell{1, 1}));
  EXPECT_EQ(std::get<Query>(benchmark.commands[2]).line, 9);

  EXPECT_THAT(Fault(LoadDynamic("P 0 1 0 0")), HasSubstr("a.scen:7: there is no patch 1"));
  EXPECT_THAT(Fault(LoadDynamic("P 0 0 2 0")), HasSubstr("extends beyond the 3 x 2 map"));
  EXPECT_THAT(Fault(LoadDynamic("R 0 0 2 0")), HasSubstr("expected 'Q bucket"));
}

TEST_F(BenchmarkFiles, ReadsAnUntidyMapLikeATidyOne) {
  const CheckedFile file =
      *Check("A.MAP", "\uFEFFTYPE\tOctile \r\nWidth  2.0\r\nheight 2\r\nMAP\r\n.S \r\n\r\n@T");
  EXPECT_EQ(file.summary, "Moving AI map: 2 x 2 cells of 1 m, 2 of them floor");
  EXPECT_EQ(file.canonical, "type octile\nheight 2\nwidth 2\nmap\n.S\n@T\n");
}

TEST_F(BenchmarkFiles, RefusesBrokenMaps) {
  const auto fault = [&](const std::string& rows) {
    return Fault(Check("a.map", "type octile\nheight 2\nwidth 2\nmap\n" + rows));
  };
  EXPECT_THAT(fault("..\n..."),
              EndsWith("a.map:6: ragged map: this row has 3 cells, but the map is 2 wide"));
  EXPECT_THAT(fault("..\n.x"), HasSubstr("a.map:6: unknown map character 'x' at position 2"));
  EXPECT_THAT(fault(".."), HasSubstr("the map ends after 1 row, but its height is 2"));
  EXPECT_THAT(fault("..\n..\n.."), HasSubstr("a.map:7: the map has more rows"));
  EXPECT_THAT(Fault(Check("a.map", "type octile-corner\n")), HasSubstr("expected 'type octile'"));
  EXPECT_THAT(Fault(Check("a.map", "type octile\nheight 99999999999\n")),
              HasSubstr("[limit.exceeded]"));
  EXPECT_THAT(Fault(Check("a.patch", "type patch\npatches 1\npatch 1\n")), HasSubstr("'patch 0'"));
  EXPECT_THAT(Fault(Check("a.txtpb", "")), EndsWith("a.txtpb: is empty"));
  EXPECT_THAT(Fault(Check("a.png", "")), HasSubstr("[file.unknown_format]"));
}

TEST(CheckFile, RecognisesEachKind) {
  const auto check = [](const std::string& name) {
    return *CheckFile("fuzz/corpus/scenario/" + name);
  };
  EXPECT_EQ(check("small.scen").summary,
            "Moving AI benchmark: 1 query on 3 x 2 cells of 'small.map'");
  EXPECT_EQ(check("dynamic.scen").summary,
            "GPPC dynamic benchmark: 2 queries on 3 x 2 cells, with 1 change");
  EXPECT_EQ(check("small.patch").summary, "GPPC patch file: 1 patch");
  EXPECT_EQ(check("small.yaml").summary, "ROS map: 3 x 2 cells of 0.05 m, 5 of them floor");
  EXPECT_EQ(check("warehouse.json").scenario->spec.max_ticks(), 600);
  for (const std::string name : {"small.scen", "dynamic.scen", "small.patch", "small.yaml"}) {
    EXPECT_EQ(check(name).canonical, Contents("fuzz/corpus/scenario/" + name));
  }
}

TEST(PublicBenchmarks, LoadWithTheirPublishedCounts) {
  SKIP_WITHOUT_PUBLIC_MAPS();
  for (const auto& [name, commands] : {std::pair{"arena.map.scen", 160},
                                       {"den520d.map.scen", 888},
                                       {"AR0011SR.map.scen", 1280},
                                       {"32room_000.map.scen", 2130},
                                       {"maze512-32-0.map.scen", 6170},
                                       {"Berlin_1_256.map.scen", 910},
                                       {"room-64-64-8-even-1.scen", 310},
                                       {"warehouse-10-20-10-2-1-even-1.scen", 450},
                                       {"dynamic/dao_arena2.scen", 2000 + 439}}) {
    const Benchmark benchmark = *LoadBenchmark(PublicMaps() / name);
    EXPECT_EQ(benchmark.commands.size(), commands) << name;
    // Were x and y swapped, many would fall on walls.
    EXPECT_TRUE(std::ranges::all_of(benchmark.commands, [&](const BenchmarkCommand& command) {
      const auto* query = std::get_if<Query>(&command);
      return query == nullptr || benchmark.map.IsFloor(query->goal.column, query->goal.row);
    })) << name;
  }
}

}  // namespace
}  // namespace foothold::scenarios
