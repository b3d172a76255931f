#include "scenarios/loading/portable_names.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "tests/support/files.h"

namespace foothold::scenarios {
namespace {

TEST(PortableNames, KeepAWayOnlyWhereItHidesTheUsersFolders) {
  const auto portable = [](const std::string& folder, const std::string& file) {
    Scenario scenario = {.folder = folder};
    scenario.spec.mutable_world()->set_mjcf_file(file);
    return MakePortable(scenario, "/home/ann/game").original_names.begin()->first;
  };
  EXPECT_EQ(portable("levels", "levels/../art/m.xml"), "../art/m.xml");
  EXPECT_EQ(portable("levels", "art/m.xml"), "../art/m.xml");
  EXPECT_EQ(portable("", "/home/ann/game/art/m.xml"), "art/m.xml");
  EXPECT_EQ(portable("/opt/library", "art/m.xml"), "outside/1/m.xml");
  EXPECT_EQ(portable("/home/shared", "art/m.xml"), "outside/1/m.xml");
  EXPECT_EQ(portable("", "../../../data/m.xml"), "outside/1/m.xml");
  EXPECT_EQ(portable("/", "/home/ann/game/m.xml"), "outside/1/m.xml");
}

TEST(PortableNames, ASavedScenarioFindsItsFilesByRelativeNames) {
  const ScratchFolder folder;
  folder.Write("maps/a.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
  const Scenario scenario =
      *LoadScenario(folder.Write("s.txtpb", "world { grid { file: 'maps/a.map' } }"));
  const std::string text = TextForFolder(scenario, folder.path() / "results/a");
  EXPECT_THAT(text, testing::HasSubstr("file: \"../../maps/a.map\""));
  EXPECT_TRUE(LoadScenario(folder.Write("results/a/s.txtpb", text)).ok());
}

}  // namespace
}  // namespace foothold::scenarios
