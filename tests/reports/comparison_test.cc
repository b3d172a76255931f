#include "reports/comparison.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "reports/comparison_table.h"
#include "reports/findings.h"
#include "reports/summary.h"
#include "reports/text.h"
#include "runtime/core/random.h"
#include "tests/reports/sample_runs.h"

namespace foothold::reports {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// "1 a, 2 b (trips)".
std::string Ranks(const Comparison& comparison) {
  std::vector<std::string> places;
  for (const Place& place : comparison.ranking) {
    places.push_back(std::to_string(place.rank) + " " + comparison.runs.strategies[place.strategy]);
    for (const Setback& setback : place.setbacks)
      places.back() += " (" + SetbackLabel(setback) + ")";
  }
  return Join(places, ", ");
}

std::vector<double> Always(double value) { return std::vector(10, value); }

TEST(RankingTest, EachCriterionDecidesOnlyWhatEarlierOnesLeaveLevel) {
  ComparisonRuns runs = LevelRuns({"slow", "crashes", "blind", "jumpy", "good", "fine"}, 10);
  SetValues(runs, 0, "trips", Always(90));
  SetValues(runs, 1, "collisions", Always(2));
  SetValues(runs, 2, "missed", Always(3));
  SetValues(runs, 3, "false_alarms", Always(1e6));
  EXPECT_EQ(Ranks(Analyse(runs)),
            "1 fine, 1 good, 3 jumpy (false alarms), 4 blind (misses), 5 crashes (collisions), 6 "
            "slow (trips)");
  EXPECT_EQ(Ranks(Analyse(runs, "false_alarms")),
            "1 fine, 1 good, 3 blind (misses), 4 crashes (collisions), 5 slow (trips), 6 jumpy "
            "(false alarms)");
  EXPECT_THAT(Finding(Analyse(runs)),
              ElementsAre("'fine' and 'good' share first place of 6 strategies, with no clear "
                          "difference between them over 10 seeds.",
                          "Next is 'jumpy', behind on false alarms."));
}

TEST(RankingTest, DetectionComesFromTheShadowRunsAndOutcomesFromTheClosedLoop) {
  ComparisonRuns runs = LevelRuns({"a", "b"}, 10);
  for (RunResult& run : runs.closed_loop[1]) run.metrics.Set("missed", 50);
  for (RunResult& run : runs.shadow_runs) {
    run.shadow["a"].Set("missed", 4);
    run.shadow["b"].Set("trips", 0);
  }
  EXPECT_EQ(Ranks(Analyse(runs)), "1 b, 2 a (misses)");
}

TEST(RankingTest, ANoisyStrategyDoesNotTieTheBestToTheWorst) {
  ComparisonRuns runs = LevelRuns({"best", "noisy", "worst"}, 10);
  SetValues(runs, 1, "trips", {60, 130, 60, 130, 60, 130, 60, 130, 60, 130});
  SetValues(runs, 2, "trips", Always(90));
  EXPECT_EQ(Ranks(Analyse(runs)), "1 best, 1 noisy, 3 worst (trips)");
}

TEST(RankingTest, FailingOnTheHardSeedsDoesNotPay) {
  ComparisonRuns runs = LevelRuns({"fragile", "sturdy"}, 10);
  SetValues(runs, 0, "trips", Always(200));
  runs.closed_loop[0][4].status = RunStatus::kFailed;
  runs.closed_loop[0][4].failures = {"permits never exceed workers"};
  runs.closed_loop[1][0].status = RunStatus::kExpectationFailed;
  const Comparison comparison = Analyse(runs);
  EXPECT_EQ(Ranks(comparison), "1 sturdy, 2 fragile (failed runs)");
  EXPECT_EQ(comparison.criteria[0].differences[0][1].estimate.count, 9);
  EXPECT_EQ(comparison.Mean(1, "trips").count, 10);
  const std::string table = ComparisonTable(comparison);
  EXPECT_LT(table.find("permits never"), table.find("expectation_failed"));
  EXPECT_LT(table.find("expectation_failed"), table.find("arrival rate"));
}

TEST(RankingTest, AnUndefinedMetricDoesNotWin) {
  ComparisonRuns runs = LevelRuns({"blind", "late"}, 10);
  SetValues(runs, 1, "mean_delay_ticks", Always(30));
  for (RunResult& run : runs.shadow_runs) run.shadow["blind"] = {};
  EXPECT_EQ(Ranks(Analyse(runs, "mean_delay_ticks")),
            "1 late, 2 blind (mean delay ticks (undefined))");
}

TEST(RankingTest, RanksNeverContradictThePairs) {
  RandomStream random(1, "ranks");
  for (int trial = 0; trial < 15; ++trial) {
    ComparisonRuns runs = LevelRuns({"a", "b", "c", "d", "e", "f"}, 6);
    for (size_t strategy = 0; strategy < 6; ++strategy) {
      for (const Metric metric : {Metric("trips"), Metric("missed")}) {
        std::vector<double> values(6, random.Uniform(0, 3));
        for (double& value : values) value += random.Uniform(0, 2);
        SetValues(runs, strategy, metric, values);
      }
    }
    const Comparison comparison = Analyse(runs);
    const Criterion& trips = comparison.criteria[0];
    for (const Place& a : comparison.ranking) {
      EXPECT_EQ(a.setbacks.empty(), a.rank == 1);
      for (const Place& b : comparison.ranking) {
        const auto differ = [&](const Criterion& c) {
          return c.differences[a.strategy][b.strategy].clear;
        };
        EXPECT_FALSE(a.rank == b.rank && std::ranges::any_of(comparison.criteria, differ));
        EXPECT_FALSE(a.rank > b.rank && differ(trips) && trips.Favours(a.strategy, b.strategy));
      }
    }
  }
}

TEST(ComparisonTest, TheOrderOfStrategiesChangesNothing) {
  ComparisonRuns runs = WarehouseRuns();
  const Json summary = ComparisonToJson(Analyse(runs));
  std::ranges::reverse(runs.strategies);
  std::ranges::reverse(runs.closed_loop);
  EXPECT_EQ(ComparisonToJson(Analyse(runs)), summary);
}

TEST(FindingTest, ClaimsNoWinnerWithoutEvidence) {
  EXPECT_THAT(Finding(Analyse(LevelRuns({"a", "b"}, 10))),
              ElementsAre(HasSubstr("the 2 strategies show no clear difference")));
  EXPECT_THAT(Finding(Analyse(LevelRuns({"a"}, 10))), ElementsAre(HasSubstr("nothing to rank")));

  ComparisonRuns runs = LevelRuns({"a", "b"}, 1);
  SetValues(runs, 1, "trips", {1e6});
  EXPECT_EQ(Ranks(Analyse(runs)), "1 b, 1 a");
  EXPECT_THAT(Finding(Analyse(runs)), ElementsAre(HasSubstr("One seed cannot")));
  for (const size_t strategy : {0, 1}) SetValues(runs, strategy, "invalidations", {0});
  EXPECT_THAT(Finding(Analyse(runs)).back(), HasSubstr("No path became invalid"));

  runs.shadow_runs[0] = runs.closed_loop[0][0] =
      runs.closed_loop[1][0] = {.status = RunStatus::kFailed};
  EXPECT_THAT(Finding(Analyse(runs)),
              ElementsAre(HasSubstr("no winner"), HasSubstr("3 of 3 runs failed")));
  EXPECT_THAT(ComparisonTable(Analyse(runs)), HasSubstr("no seed to compare on"));
}

TEST(ComparisonTableTest, ExplainsEachVerdictThatItsIntervalSeemsToContradict) {
  ComparisonRuns runs = LevelRuns({"a", "b"}, 10);
  SetValues(runs, 1, "missed", {30, 200, 50, 80, 40, 3500, 60, 45, 120, 70});
  EXPECT_THAT(ComparisonTable(Analyse(runs)),
              ContainsRegex(R"(\[-.*clearly worse\*\*.*\*\* The same strategy is ahead)"));
  runs = LevelRuns({"a", "b"}, 2);
  SetValues(runs, 1, "missed", {1, 1});
  EXPECT_THAT(
      ComparisonTable(Analyse(runs)),
      ContainsRegex(R"(\[\+1, \+1\] +no clear difference\*.*\* The interval leaves out 0)"));
}

TEST(ComparisonTableTest, BoundsACountOfZeroByTheStrategyWithFewestRuns) {
  ComparisonRuns runs = LevelRuns({"a", "b"}, 10);
  for (int seed = 0; seed < 7; ++seed) runs.closed_loop[1][seed].status = RunStatus::kFailed;
  // 1 - 0.05^(1/3).
  EXPECT_THAT(ComparisonTable(Analyse(runs)), HasSubstr("63.2%"));
}

TEST(ComparisonTableTest, FitsTheTerminalAndShowsTimeOnlyWhenMeasured) {
  ComparisonRuns runs = WarehouseRuns();
  EXPECT_THAT(ComparisonTable(Analyse(runs)), Not(HasSubstr("CPU")));
  runs.cpu_seconds.assign(9, Always(0.125));
  runs.scenario = "red\x1b[31m";
  for (const Metric rank_by : {Metric("trips"), Metric("trips_per_agent_minute")}) {
    const std::string table = ComparisonTable(Analyse(runs, rank_by));
    EXPECT_THAT(table, ContainsRegex("CPU s.* 0.125"));
    EXPECT_THAT(table, HasSubstr("up to 25.9% of runs"));
    EXPECT_THAT(table, Not(HasSubstr("\x1b")));
    std::istringstream lines(table);
    for (std::string line; std::getline(lines, line);) EXPECT_LE(DisplayWidth(line), 100) << line;
  }
}

}  // namespace
}  // namespace foothold::reports
