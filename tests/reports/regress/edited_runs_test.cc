#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "reports/regress/edits.h"
#include "reports/regress/outcomes.h"

namespace foothold::reports::regress {
namespace {

// The codes of what is clearly worse, for runs that differ in `metric` alone.
std::string ClearlyWorse(Metric metric, const std::vector<double>& before,
                         const std::vector<double>& now, const OutcomeTest& test = {0.05}) {
  std::vector<RunResult> runs(before.size() + now.size());
  SeedRuns seeds;
  for (size_t i = 0; i < runs.size(); ++i) {
    const double value = i < before.size() ? before[i] : now[i - before.size()];
    runs[i].metrics.Set("agents", 10);
    runs[i].metrics.Set(metric, value);
    if (metric == Metric("arrived")) runs[i].metrics.Set("arrival_rate", value / 10);
    (i < before.size() ? seeds.before : seeds.now).push_back(&runs[i]);
  }
  std::string codes;
  for (const Worsening& worsening : FindWorsenings(seeds, test))
    codes += worsening.clear ? worsening.code : "";
  return codes;
}

TEST(EditedOutcomesTest, TripsMayGrowByTheToleranceInSeconds) {
  constexpr Metric kTicks = "mean_ticks_to_arrive";
  EXPECT_EQ(ClearlyWorse(kTicks, {100}, {105}), "");
  EXPECT_EQ(ClearlyWorse(kTicks, {100}, {106}), "outcome.longer_trips");
  EXPECT_EQ(ClearlyWorse(kTicks, {100, 200, 300}, {106, 212, 318}), "outcome.longer_trips");
  EXPECT_EQ(ClearlyWorse(kTicks, {100}, {200}, {0.05, /*tick_length_ratio=*/0.5}), "");
}

// The falls are 2, 2, 3 and 5: their mean is 3, and t is 4.24. With 3, 3, 4 and 6 it is 5.66.
// Student's one-sided 1% point for three degrees of freedom is 4.541, and the 0.5% point 5.841.
TEST(EditedOutcomesTest, AFallMustPassAOneSidedPairedTest) {
  EXPECT_EQ(ClearlyWorse("arrived", {10, 9, 10, 9}, {8, 7, 7, 4}), "");
  EXPECT_EQ(ClearlyWorse("arrived", {10, 9, 10, 9}, {7, 6, 6, 3}), "outcome.fewer_arrivals");
  EXPECT_EQ(ClearlyWorse("arrived", {10, 9, 10, 9}, {7, 6, 6, 3}, {.subjects = 2}), "");
}

TEST(EditedOutcomesTest, OneCollisionFailsOnlyWhereThereWasNone) {
  EXPECT_EQ(ClearlyWorse("collisions", {0, 0, 0}, {0, 1, 0}), "outcome.new_collision");
  EXPECT_EQ(ClearlyWorse("collisions", {2, 0, 1}, {1, 3, 0}), "");
}

// The codes of all that is worse, for one seed on which only the crowds' regions differ.
std::string WorseWithRegions(const std::vector<CrowdFloor>& before,
                             const std::vector<CrowdFloor>& now, int links_before = 0) {
  RunResult old_run;
  RunResult new_run;
  old_run.metrics.Set("links_crossed", links_before);
  new_run.metrics.Set("links_crossed", 0);
  SeedRuns seeds = {{&old_run}, {&new_run}};
  if (!before.empty()) seeds.details_before[0].crowds = before;
  seeds.details_now[0].crowds = now;
  std::string codes;
  for (const Worsening& worsening : FindWorsenings(seeds, {})) codes += worsening.code;
  return codes;
}

TEST(EditedOutcomesTest, ARegionMayLoseATenthOrFourSquareMetres) {
  constexpr const char* kSmaller = "outcome.smaller_region";
  EXPECT_EQ(WorseWithRegions({{100}}, {{90}}), "");
  EXPECT_EQ(WorseWithRegions({{100}}, {{89}}), kSmaller);
  EXPECT_EQ(WorseWithRegions({{100}}, {{95}}, /*links_before=*/1), kSmaller);
  EXPECT_EQ(WorseWithRegions({{20}}, {{16}}), "");
  EXPECT_EQ(WorseWithRegions({{100}}, {{100, 900, /*confined=*/true}}), kSmaller);
  EXPECT_EQ(WorseWithRegions({{100}, {20}}, {{20}, {100}}), "");
  EXPECT_EQ(WorseWithRegions({{100}, {20}}, {{20}}), "");
  EXPECT_EQ(WorseWithRegions({{100}}, {{20}, {100}}), "");
  EXPECT_EQ(WorseWithRegions({}, {{95, 100}}), "");
  EXPECT_EQ(WorseWithRegions({}, {{50, 100}}), kOutcomeUnknown);
}

TEST(EditedOutcomesTest, AMeanOverOtherAgentsProvesNothing) {
  EXPECT_EQ(ClearlyWorse("mean_ticks_to_arrive", {100}, {200}, {.other_named_agents = true}), "");
}

TEST(EditedOutcomesTest, SeedsThatFailedAreNotCounted) {
  const RunResult fine;
  const RunResult failed = {.status = RunStatus::kFailed};
  EXPECT_EQ(SeedsCompared({{&fine, &fine, &failed, &fine}, {&fine, &failed, &fine, &fine}}), 2);
  EXPECT_EQ(SeedsCompared({{&fine}, {&fine, &failed, &fine}}), 2);
}

// Trips that are longer by exactly the tolerance are the hardest case. The baseline has ten seeds,
// or one as an older release's has.
TEST(EditedOutcomesTest, NoiseAloneSeldomFails) {
  constexpr int kTrials = 1500;
  std::seed_seq seed = {1};
  std::mt19937_64 random(seed);
  std::lognormal_distribution<double> ticks(5, 0.3);
  for (const size_t old_seeds : {10, 1}) {
    int alarms = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      std::vector<double> before(old_seeds);
      std::vector<double> now(10);
      for (double& value : before) value = ticks(random);
      for (double& value : now) value = 1.05 * ticks(random);
      alarms += ClearlyWorse("mean_ticks_to_arrive", before, now).empty() ? 0 : 1;
    }
    EXPECT_NEAR(alarms, kTrials * kFalseWorsenings, 3 * std::sqrt(kTrials * kFalseWorsenings));
  }
}

ScenarioRecord LevelWith(const std::string& text, const std::vector<std::string>& defaults = {}) {
  return {.file = "levels/a.txtpb", .resolved = text, .inputs = Inputs{defaults}};
}

TEST(InputChangesTest, AnItemThatIsInsertedMovesNoOther) {
  const std::string door = "bodies {\n name: \"door\"\n tag: 1\n}\n";
  const InputChanges changes =
      FindInputChanges(LevelWith(door + "seed: 1\n"),
                       LevelWith("bodies {\n name: \"lamp: {\"\n tag: 2\n}\n" + door));
  EXPECT_TRUE(changes.edited);
  EXPECT_EQ(EditsInWords(changes.edits), "levels/a.txtpb: bodies[lamp: {] added, seed 1 removed");
}

TEST(InputChangesTest, AnotherOrderOfItemsIsAnEdit) {
  const std::string ann = "agents {\n name: \"ann\"\n}\n";
  const std::string bob = "agents {\n name: \"bob\"\n}\n";
  const InputChanges changes = FindInputChanges(LevelWith(ann + bob), LevelWith(bob + ann));
  EXPECT_TRUE(changes.edited);
  EXPECT_EQ(EditsInWords(changes.edits), "levels/a.txtpb: agents order ann, bob → bob, ann");

  ScenarioRecord before = LevelWith("a: 1\n");
  ScenarioRecord now = before;
  before.inputs = Inputs{.files = {{"c.json", 1, R"({"actions": [{"id": "a"}, {"id": "b"}]})"}}};
  now.inputs = Inputs{.files = {{"c.json", 2, R"({"actions": [{"id": "b"}, {"id": "a"}]})"}}};
  EXPECT_EQ(EditsInWords(FindInputChanges(before, now).edits),
            "levels/c.json: actions order a, b → b, a");
}

TEST(InputChangesTest, ADefaultThatTheProgramChangedIsNamedButIsNoEdit) {
  const InputChanges changes =
      FindInputChanges(LevelWith("a: 1\n", {"a"}), LevelWith("a: 2\nb: 3\n", {"a", "b"}));
  EXPECT_FALSE(changes.edited);
  EXPECT_EQ(EditsInWords(changes.edits), "the defaults: a 1 → 2");
  EXPECT_TRUE(FindInputChanges(LevelWith("a: 1\n"), LevelWith("a: 2\n", {"a"})).edited);
}

TEST(InputChangesTest, AFileWithoutTextIsNamedByItsDigest) {
  ScenarioRecord before = LevelWith("a: 1\n");
  ScenarioRecord now = before;
  before.inputs = Inputs{.files = {{"../maps/a.map", 1}, {"same.map", 5}}};
  now.inputs = Inputs{.files = {{"../maps/a.map", 2}, {"same.map", 5}}};
  EXPECT_EQ(EditsInWords(FindInputChanges(before, now).edits), "maps/a.map");
}

}  // namespace
}  // namespace foothold::reports::regress
