#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/scenarios/helpers.h"

namespace foothold::scenarios {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view kBase = R"(
  world { grid { rows: ".~" costs { key: "~" value: 2 } } }
  agents { name: "a" goal { x: 1 } }
  crowds { count: 5 }
  churn { obstacles_per_second: 1 size_cells: 2 }
  navigation { shadow: "world" workers: 3 })";

v1::Scenario With(const std::vector<std::string>& overrides) {
  return FromText(kBase, overrides)->spec;
}

std::string FaultWith(const std::string& assignment) {
  return Fault(FromText(kBase, {assignment}));
}

TEST(Override, SetsEachKindOfValue) {
  const v1::Scenario spec =
      With({"navigation.workers=1", "navigation.workers = 2.0", "crowds[0].on_arrival=new_goal",
            "navigation.strategy=chunk:size=8", "description='a, b'", "navigation.no_guard=true",
            "agents[0].start.x=-1.5"});
  EXPECT_EQ(spec.navigation().workers(), 2);
  EXPECT_EQ(spec.crowds(0).on_arrival(), v1::Crowd::NEW_GOAL);
  EXPECT_EQ(spec.navigation().strategy(), "chunk:size=8");
  EXPECT_EQ(spec.description(), "a, b");
  EXPECT_TRUE(spec.navigation().no_guard());
  EXPECT_EQ(spec.agents(0).start().x(), -1.5);
}

TEST(Override, ReplacesAListOrOneItem) {
  const auto shadows = [](const std::string& tail) {
    return With({"navigation.shadow" + tail}).navigation().shadow();
  };
  EXPECT_THAT(shadows("=cell, chunk:size=8"), ElementsAre("cell", "chunk:size=8"));
  EXPECT_THAT(shadows("=[cell,none]"), ElementsAre("cell", "none"));
  EXPECT_THAT(shadows(R"(=["a,b", 'c'])"), ElementsAre("a,b", "c"));
  EXPECT_THAT(shadows("[0]=cell"), ElementsAre("cell"));
  EXPECT_THAT(shadows("[1]=cell"), ElementsAre("world", "cell"));
  EXPECT_THAT(shadows("="), IsEmpty());
}

TEST(Override, ReplacesWholeMessages) {
  EXPECT_EQ(With({"navigation={no_guard: true}"}).navigation().workers(), 8);
  EXPECT_EQ(With({"agents[0].goal=y: 2"}).agents(0).goal().x(), 0);
  EXPECT_EQ(With({"crowds=[{count: 1}, {count: 7}]"}).crowds(1).count(), 7);
  EXPECT_EQ(With({"crowds=count: 7"}).crowds(0).count(), 7);
  EXPECT_EQ(With({"crowds[1].count=9"}).crowds_size(), 2);
  EXPECT_FALSE(With({"churn="}).has_churn());
}

TEST(Override, SetsAMapsEntry) {
  const Scenario scenario = *FromText(
      kBase, {"world.grid.costs[~]=4", R"(world.grid.costs["]"]=5)", "world.grid.rows=~]"});
  EXPECT_THAT(BuildGrid(scenario, 0)->cells, ElementsAre(4, 5));
  EXPECT_EQ(scenario.spec.world().grid().costs_size(), 2);
}

TEST(Override, ClearsWhatTheFieldExcludes) {
  const v1::Scenario spec =
      With({"world.grid.generate.maze.loops=0.5", "churn.size_m=1", "crowds[0].agents_per_100_m2=2",
            "agents[0].script={}", "churn.obstacles_per_second_per_100_m2=3"});
  EXPECT_THAT(spec.world().grid().rows(), IsEmpty());
  EXPECT_FALSE(spec.churn().has_size_cells());
  EXPECT_EQ(spec.churn().obstacles_per_second(), 0);
  EXPECT_EQ(spec.crowds(0).count(), 0);
  EXPECT_FALSE(spec.agents(0).has_goal());
}

TEST(Override, AppliesBeforeValidation) {
  EXPECT_EQ(Fault(FromText("navigation { workers: 0 }", {"navigation.workers=1"})), "ok");
  EXPECT_EQ(FaultWith("navigation.workers=0"),
            "[scenario.invalid_value] --set navigation.workers=0: must be from 1 to 1024, not 0");
  EXPECT_THAT(FaultWith("navigation={workers: 0}"),
              HasSubstr("--set navigation={workers: 0}: navigation.workers: must be from"));
}

TEST(Override, SaysWhatIsWrong) {
  EXPECT_EQ(FaultWith("navigation.wrokers=2"),
            "[scenario.unknown_field] --set navigation.wrokers=2: navigation: unknown field "
            "'wrokers'; did you mean 'workers'?");
  EXPECT_THAT(FaultWith("navigation.response=replam"), HasSubstr("did you mean 'REPLAN'?"));
  EXPECT_THAT(FaultWith("navigation.workers"), HasSubstr("expected PATH=VALUE"));
  EXPECT_THAT(FaultWith("navigation.workers="), HasSubstr("must be a whole number, not ''"));
  EXPECT_THAT(FaultWith("crowds.count=1"), HasSubstr("as in crowds[0]"));
  EXPECT_THAT(FaultWith("crowds[2].count=1"), HasSubstr("'crowds' has 1 item"));
  EXPECT_THAT(FaultWith("seed[0]=1"), HasSubstr("'seed' is not a list"));
  EXPECT_THAT(FaultWith("seed.x=1"), HasSubstr("'seed' has no fields"));
  EXPECT_THAT(FaultWith("churn.size_m=nan"), HasSubstr("must be a finite number, not NaN"));
}

}  // namespace
}  // namespace foothold::scenarios
