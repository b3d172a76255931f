#include "sim/soak/shrink.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "sim/soak/reduce.h"
#include "tests/sim/cli/program.h"
#include "tests/sim/engine/run_text.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

// The guard stops somebody at the gate. All else is beside the point.
constexpr std::string_view kHaystack = R"(
  seed: 5 max_ticks: 400 tick_rate_hz: 30
  world {
    grid { generate { width: 12 length: 12 random { density: 0.08 } } }
    bodies { name: "pebble" sphere_radius: 0.05 position { x: 1.013 y: 1.027 } }
    bodies { name: "gate" box { x: 0.213 y: 12.4 z: 2.05 } position { x: 6.04 y: 6.01 z: 1.02 } absent: true }
  }
  profiles { name: "quick" speed: 3.7 turn_cost: 0.13 }
  crowds { count: 6 profile: "quick" }
  events { tick: 7 set_cost { max { x: 2 y: 2 } cost: 3 } }
  events { tick: 9 spawn: "gate" }
  navigation { strategy: "none" ghost_agents: true shadow: ["cell", "world"] workers: 3 }
  expect { value: "metrics.collisions" max: 0 }
  expect { value: "metrics.guard_stops" min: 0 max: 0 })";

TEST(Reduce, KeepsOnlyWhatIsInteresting) {
  v1::Scenario spec = ScenarioOf(kHaystack).spec;
  for (int i = 0; i < 50; ++i) spec.add_events()->set_tick(100 + i);
  const IsInteresting has_all = [&] {
    const auto has_tick = [&](uint32_t tick) {
      return std::any_of(spec.events().begin(), spec.events().end(),
                         [&](const v1::Event& event) { return event.tick() == tick; });
    };
    return has_tick(107) && has_tick(131) && spec.max_ticks() >= 5 && spec.profiles_size() == 1 &&
           spec.profiles(0).speed() > 3.2;
  };
  while (RemoveParts(spec, has_all) || SimplifyNumbers(spec, has_all)) {
  }
  EXPECT_EQ(ScenarioText(spec),
            "max_ticks: 5\nprofiles { speed: 4 }\nevents { tick: 107 }\nevents { tick: 131 }\n");
}

TEST(Shrink, LeavesOneAgentOneBodyAndTheBoundThatFailed) {
  const ScratchFolder folder;
  const std::string file = folder.Write("haystack.txtpb", kHaystack);
  const Outcome outcome = Foothold({"shrink", file});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string small = folder.path() / "haystack.shrunk.txtpb";
  EXPECT_THAT(outcome.out, testing::EndsWith("  foothold run " + small + "\n"));
  EXPECT_EQ(Contents(file), kHaystack);

  SCOPED_TRACE(Contents(small));
  const v1::Scenario spec = scenarios::LoadScenario(small)->spec;
  EXPECT_EQ(spec.agents_size(), 1);
  EXPECT_EQ(spec.crowds_size(), 0);
  EXPECT_LE(spec.world().bodies_size(), 1);
  EXPECT_LT(spec.max_ticks(), 100);
  EXPECT_THAT(Contents(small),
              testing::EndsWith("\nexpect { value: \"metrics.guard_stops\" max: 0 }\n"));
  const Outcome rerun = Foothold({"run", small});
  EXPECT_EQ(rerun.status, 1);
  EXPECT_THAT(rerun.err, testing::HasSubstr("metrics.guard_stops is 1, expected at most 0"));
}

TEST(Shrink, KeepsTheInvariantAndNotAnEasierFailure) {
  const scenarios::Scenario scenario =
      ScenarioOf(kHaystack, {"audit.patience_ticks=3", "navigation.min_latency_ticks=9"});
  const Shrunk shrunk = **Shrink(scenario);
  EXPECT_EQ(shrunk.failure.kind, "all_arrive");
  EXPECT_EQ(shrunk.spec.expect_size(), 0);
  EXPECT_EQ(shrunk.spec.agents_size() + shrunk.spec.world().bodies_size(), 1);
  EXPECT_EQ(Try(ScenarioOf(ScenarioText(shrunk.spec)))->failure->message, shrunk.failure.message);
  EXPECT_EQ(ScenarioText((*Shrink(scenario))->spec), ScenarioText(shrunk.spec));
}

TEST(Shrink, NeverTradesAWrongValueForAMissingOne) {
  const Shrunk shrunk = **Shrink(ScenarioOf(R"(
    agents { name: "a" start { x: 5.5 } } agents { name: "b" } max_ticks: 100
    expect { value: "agents.a.distance" min: 1 })"));
  EXPECT_EQ(shrunk.failure.message, "agents.a.distance is 0, expected at least 1");
  EXPECT_EQ(shrunk.spec.agents_size(), 1);
}

TEST(Shrink, CropsAndClearsAGridDownToTheWallThatMatters) {
  const Shrunk shrunk = **Shrink(ScenarioOf(R"(
    world { grid { rows: ["#..#..#.#.", "..#...#...", "......#..#", "#.....#...", "..#...#...", ".#...##.#."] } }
    agents { name: "a" start { x: 5.5 y: 2.5 } goal { x: 7.5 y: 2.5 } } max_ticks: 100
    expect { value: "metrics.no_path_expansions" max: 0 })"));
  EXPECT_THAT(shrunk.spec.world().grid().rows(),
              testing::AllOf(testing::SizeIs(testing::Le(3)), testing::Contains(".#."),
                             testing::Each(".#.")));
}

TEST(Shrink, RefusesWhatPassesAndSettlesWhenTimeRunsOut) {
  const ScratchFolder folder;
  const std::string out = folder.path() / "small.txtpb";
  const Outcome outcome = Foothold({"shrink", "--seed", "17", "--out", out});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("seed_17/scenario.txtpb: does not fail"));
  EXPECT_FALSE(std::filesystem::exists(out));

  const Shrunk hurried = **Shrink(ScenarioOf(kHaystack), [] { return true; });
  EXPECT_FALSE(hurried.complete);
  EXPECT_EQ(Try(ScenarioOf(ScenarioText(hurried.spec)))->failure->kind,
            "expected metrics.guard_stops");
}

}  // namespace
}  // namespace foothold::sim
