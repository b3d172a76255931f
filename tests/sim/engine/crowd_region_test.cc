#include "sim/engine/agents/crowd_region.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <format>
#include <string>
#include <utility>
#include <vector>

#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

// A row of rooms of 3 by 3 cells. `between` is the middle cell of each wall between two.
std::string RowOfRooms(int rooms, char between, double cell_size) {
  std::string side = "#";
  std::string middle = "#";
  for (int room = 0; room < rooms; ++room) {
    side += "...#";
    middle += std::format("...{}", room + 1 < rooms ? between : '#');
  }
  return std::format(
      "world {{ grid {{ cell_size: {0} rows: ['{1}', '{2}', '{3}', '{2}', '{1}'] }} }}", cell_size,
      std::string(side.size(), '#'), side, middle);
}

std::string WhyConfined(const std::string& text) {
  const scenarios::Scenario scenario = ScenarioOf(text);
  const std::vector<Error> errors = ConfinedCrowds(scenario, Start(scenario)->world());
  return errors.empty() ? "" : errors.front().ToString();
}

TEST(CrowdConfinement, IsLessThanAQuarterOfWhatAPointReaches) {
  // A body of radius 0.2 fits the doors of 0.5 m, and one of 0.4 does not.
  const auto rooms = [](int count, char between, double radius) {
    std::string text = RowOfRooms(count, between, 0.5);
    // Two more columns give a wide body two places to stand in the first room.
    for (size_t at = 0; (at = text.find("'#", at)) != std::string::npos; at += 2)
      text.insert(at + 2, 2, text[at + 2]);
    return text +
           std::format(" profiles {{ name: 'p' radius: {} }} crowds {{ count: 1 profile: 'p' }}",
                       radius);
  };
  // The first room has 15 cells, and each other has 9 and a door.
  EXPECT_THAT(WhyConfined(rooms(5, '.', 0.4)), IsEmpty());
  EXPECT_THAT(
      WhyConfined(rooms(6, '.', 0.4)),
      HasSubstr("crowds[0]: the crowd is shut into 3.75 m², less than a quarter of the 16.25 m²"));
  EXPECT_THAT(WhyConfined(rooms(6, '.', 0.4)), HasSubstr("Crowd.near"));
  EXPECT_THAT(WhyConfined(rooms(6, '.', 0.2)), IsEmpty());
  EXPECT_THAT(WhyConfined(rooms(20, '#', 0.4)), IsEmpty());
}

TEST(CrowdConfinement, CountsTheFloorUnderTheBodyInANarrowCorridor) {
  // Of its 16 rows of cells, the body's centre can be on two.
  EXPECT_THAT(WhyConfined("world { grid { open { columns: 100 rows: 16 } cell_size: 0.05 } } "
                          "crowds { count: 1 }"),
              IsEmpty());
}

TEST(CrowdConfinement, SeesALowDoorButNoFloorUnderOrOnARaisedDeck) {
  const std::string hall = "crowds { count: 1 } world { grid { open { columns: 20 rows: 4 } } ";
  EXPECT_THAT(WhyConfined(hall + "bodies { name: 'deck' box { x: 17 y: 4 z: 0.2 } "
                                 "position { x: 11.5 y: 2 z: 1.1 } } }"),
              IsEmpty());
  std::string lintels;
  for (const double x : {3.5, 7.5, 11.5, 15.5, 19.5}) {
    lintels += std::format(
        "bodies {{ name: '{0}' box {{ x: 1 y: 4 z: 2 }} position {{ x: {0} y: 2 z: 2.5 }} }}", x);
  }
  EXPECT_THAT(WhyConfined(hall + lintels + "}"), HasSubstr("shut into 12 m²"));
}

TEST(CrowdNear, ChoosesTheRegionThatHoldsIt) {
  const std::string rooms = RowOfRooms(6, '#', 1);
  for (const int room : {0, 3, 5}) {
    const scenarios::Scenario scenario = ScenarioOf(
        rooms + std::format(" crowds {{ count: 4 on_arrival: NEW_GOAL near {{ x: {} y: 1.1 }} }}",
                            4 * room + 1.1));
    const auto simulation = Start(scenario);
    EXPECT_EQ(simulation->scenario_agents().places().size(), 9);
    for (const Place& place : simulation->scenario_agents().places())
      EXPECT_NEAR(place.point.x, 4 * room + 2.5, 1);
  }

  // Beside a wall, where the body does not fit, and on a floor that does not touch the ground.
  const scenarios::Scenario roof = ScenarioOf(R"(
      world { bodies { name: "house" box { x: 4 y: 4 z: 3 } position { x: 20 z: 1.5 } } }
      crowds { count: 3 near { x: 18.1 y: 1.9 z: 3 } })");
  const auto simulation = Start(roof);
  for (const Place& place : simulation->scenario_agents().places()) EXPECT_EQ(place.point.z, 3);
}

TEST(CrowdNear, MustBeWhereTheBodyCanStand) {
  const std::string rooms = RowOfRooms(2, '#', 1) + " profiles { name: 'wide' radius: 1.6 }";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"near { x: 90 }", "crowds[0].near: (90, 0, 0) is outside the grid"},
      {"near { x: 4.5 y: 2 }", "is inside a wall"},
      {"near { x: 2 y: 2 z: 2 }", "there is one at z = 0"},
      {"near { x: 2 y: 2 } profile: 'wide'", "has no room around it for a body of radius 1.6"},
      {"near { x: nan }", "must be a finite number"},
  };
  for (const auto& [fields, complaint] : cases)
    EXPECT_THAT(Refusal(std::format("{} crowds {{ count: 1 {} }}", rooms, fields)),
                HasSubstr(complaint));
}

TEST(CrowdConfinement, NoScenarioOfTheLibraryHasIt) {
  for (const auto& entry : std::filesystem::directory_iterator("scenarios/library")) {
    if (entry.is_directory()) continue;
    const scenarios::Scenario scenario = *scenarios::LoadScenario(entry.path());
    if (scenario.spec.crowds().empty()) continue;
    EXPECT_THAT(ConfinedCrowds(scenario, Start(scenario)->world()), IsEmpty()) << entry.path();
  }
}

}  // namespace
}  // namespace foothold::sim
