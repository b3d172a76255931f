#include "reports/format/run_output.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <string>
#include <vector>

#include "reports/format/json.h"
#include "reports/format/text.h"
#include "reports/model/expectation.h"

namespace foothold::reports {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

RunResult DoorRun() {
  RunResult run{.scenario = "door",
                .strategy = "corridor",
                .seed = std::numeric_limits<uint64_t>::max(),
                .ticks = 561,
                .state_hash = 0xabc};
  run.metrics.Set("replans", 3);
  run.metrics.Set("expansions", 3e15);
  run.metrics.Set("distance", 0.1 + 0.2);
  run.shadow["lookahead:metres=2"].Set("missed", 7);
  run.shadow["lookahead:metres=2.5"].Set("missed", 1);
  run.agents["a"] = {
      .arrived = true, .position = {11.5, -0.0, 1e23}, .actions = {"grab", "shimmy"}};
  run.agents["a.position"] = {.distance = 2};
  return run;
}

std::string Outcome(const Expectation& expectation) {
  return Join(CheckExpectations(DoorRun(), {&expectation, 1}), "|");
}

TEST(RunJsonTest, WritesEachKindOfValueInItsFixedForm) {
  const std::string json = RunJson(DoorRun());
  for (const char* part :
       {R"("seed": "18446744073709551615",)", R"("state_hash": "0000000000000abc",)",
        R"("replans": 3,)", R"("expansions": 3000000000000000,)",
        R"("distance": 0.30000000000000004,)", R"("recall": null,)", R"("y": 0,)", R"("z": 1e+23)",
        R"("status": "ok",)", R"("failures": [],)"}) {
    EXPECT_THAT(json, HasSubstr(part));
  }
  EXPECT_THAT(json, StartsWith("{\n  \"agents\": {"));
  const Json parsed = Json::parse(json);
  EXPECT_EQ(parsed["metrics"].size(), kMetrics.size());
  EXPECT_TRUE(parsed["shadow"]["lookahead:metres=2"].contains("checks"));
  EXPECT_FALSE(parsed["shadow"]["lookahead:metres=2"].contains("trips"));
}

TEST(RunJsonTest, StaysValidWhateverTheNamesAndNumbers) {
  RunResult run{.scenario = "a\xff\"\n"};
  run.agents["\xc3"].cost = kInfinity;
  const Json parsed = Json::parse(RunJson(run));
  EXPECT_EQ(parsed["scenario"], "a\ufffd\"\n");
  EXPECT_TRUE(parsed["agents"].at("\ufffd").at("cost").is_null());
}

TEST(RunTextTest, ShowsExactCountsShadowsAndAgents) {
  const std::string text = RunText(DoorRun());
  EXPECT_THAT(text, ContainsRegex("expansions +3000000000000000\n"));
  EXPECT_THAT(text, ContainsRegex("\nlookahead:metres=2 +- +- +- +7 "));
  EXPECT_THAT(text, ContainsRegex("\na +yes "));
}

TEST(RunTextTest, AFailedRunLeadsWithItsReasonAndHasNoMetrics) {
  const std::string text = RunText({.status = RunStatus::kFailed, .failures = {"bad\x1b[2J"}});
  EXPECT_THAT(text, StartsWith("FAILED: bad\\x1b[2J\n"));
  EXPECT_THAT(text, Not(HasSubstr("searches")));
}

TEST(ExpectationTest, BoundsAreInclusive) {
  EXPECT_EQ(Outcome({"metrics.replans", 3, 3}), "");
  EXPECT_EQ(Outcome({"metrics.replans", {}, 1}), "metrics.replans is 3, expected at most 1");
  EXPECT_EQ(Outcome({"metrics.replans", 3.5}), "metrics.replans is 3, expected at least 3.5");
  EXPECT_EQ(Outcome({"metrics.replans", 0, 2}), "metrics.replans is 3, expected 0 to 2");
  EXPECT_EQ(Outcome({"metrics.replans", 0, 0, "3"}), "metrics.replans is 3, expected 0");
  EXPECT_THAT(Outcome({"agents.a.arrived", 1}), HasSubstr("need a number"));
}

TEST(ExpectationTest, EqualsTakesStringsBooleansNumbersAndLists) {
  const auto equals = [](const char* path, const char* text) {
    return Outcome({.value = path, .equals = text});
  };
  EXPECT_EQ(equals("agents.a.arrived", "true"), "");
  EXPECT_EQ(equals("agents.a.phase", "idle"), "");
  EXPECT_EQ(equals("agents.a.actions", "grab,shimmy"), "");
  EXPECT_EQ(equals("agents.a.events", ""), "");
  EXPECT_EQ(equals("ticks", "561.0"), "");
  EXPECT_EQ(equals("ticks", "561x"), "ticks is 561, expected 561x");
  EXPECT_EQ(equals("agents.a.actions", ""), R"(agents.a.actions is "grab,shimmy", expected "")");
  EXPECT_EQ(equals("metrics.recall", "null"), "metrics.recall is undefined in this run");
}

TEST(ExpectationTest, KeysMayHoldDots) {
  EXPECT_EQ(Outcome({"shadow.lookahead:metres=2.5.missed", 1, 1}), "");
  EXPECT_EQ(Outcome({"shadow.lookahead:metres=2.missed", 7, 7}), "");
  EXPECT_EQ(Outcome({"agents.a.position.x", 11.5, 11.5}), "");
  EXPECT_EQ(Outcome({"agents.a.position.distance", 2, 2}), "");
}

TEST(ExpectationTest, APathThatNamesNoValueFails) {
  EXPECT_EQ(Outcome({"metrics.replan", 0}),
            "metrics.replan names no value: metrics has no 'replan'; did you mean 'replans'?");
  EXPECT_THAT(Outcome({"metric.replans", 0}), HasSubstr("did you mean 'metrics.replans'?"));
  for (const char* path : {"", ".", "ticks.", "ticks.x", "metrics", "shadow.cell.missed"}) {
    EXPECT_THAT(Outcome({path, 0}), HasSubstr("names")) << path;
  }
}

}  // namespace
}  // namespace foothold::reports
