#include "reports/study/analysis/ranking.h"

#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "reports/format/text.h"
#include "reports/store/result_writer.h"
#include "reports/study/analysis/analysis.h"
#include "reports/study/prose.h"
#include "reports/study/report.h"
#include "tests/reports/sample_runs.h"
#include "tests/reports/study/sample_study.h"

namespace foothold::reports {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// "1 a, 2 b".
std::string Ranks(const ComparisonRuns& runs, std::optional<Metric> rank_by = std::nullopt) {
  const StudyRuns study = StudyOfComparison(runs, rank_by);
  std::vector<std::string> places;
  for (const Place& place : AnalyseStudy(study).ranking)
    places.push_back(std::format("{} {}", place.rank, runs.strategies[place.strategy]));
  return Join(places, ", ");
}

std::vector<std::string> Sentences(const ComparisonRuns& runs,
                                   std::optional<Metric> rank_by = std::nullopt) {
  const StudyRuns study = StudyOfComparison(runs, rank_by);
  return StudyFinding(AnalyseStudy(study));
}

std::string Printed(const ComparisonRuns& runs, std::optional<Metric> rank_by = std::nullopt) {
  const StudyRuns study = StudyOfComparison(runs, rank_by);
  return TerminalReport(AnalyseStudy(study));
}

std::vector<double> Always(double value) { return std::vector(10, value); }

TEST(RankingTest, TheMeanScoreAloneDecidesAndAnUnclearGapIsOnlyMarked) {
  ComparisonRuns runs = LevelRuns({"noisy", "steady", "twin", "worst"}, 10);
  SetValues(runs, 0, "score", {0.6, 1.1, 0.6, 1.1, 0.6, 1.1, 0.6, 1.1, 0.6, 1.1});
  for (const size_t strategy : {1, 2}) SetValues(runs, strategy, "score", Always(0.84));
  SetValues(runs, 3, "score", Always(0.5));
  SetValues(runs, 3, "trips", Always(1000));
  SetValues(runs, 0, "false_alarms", Always(1e6));
  EXPECT_EQ(Ranks(runs), "1 noisy, 2 steady, 2 twin, 4 worst");
  EXPECT_EQ(Ranks(runs, "trips"), "1 worst, 2 noisy, 2 steady, 2 twin");
  EXPECT_EQ(Ranks(runs, "false_alarms"), "1 steady, 1 twin, 1 worst, 4 noisy");
  EXPECT_THAT(RankOrder(runs, "trips"), ElementsAre(3, 0, 1, 2));
  EXPECT_THAT(
      Printed(runs),
      ContainsRegex("2  steady[^\n]* unclear\n +2  twin[^\n]* tie\n +4  worst[^\n]* clear\n"));
  // The standard error is 0.25 / 3, and Student's quantile is 2.262.
  EXPECT_EQ(Sentences(runs)[0],
            "'noisy' ranks first of 4 contenders on score, with 0.8500 at a work price of 100, "
            "ahead of 'steady' by 0.01 (95% interval -0.179 to 0.199), which is no clear "
            "difference.");
}

TEST(RankingTest, OnlyDetectionComesFromTheShadowRuns) {
  ComparisonRuns runs = LevelRuns({"a", "b"}, 10);
  for (RunResult& run : runs.closed_loop[1]) run.metrics.Set("missed", 50);
  for (RunResult& run : runs.closed_loop[0]) run.metrics.Set("checks", 4016);
  for (RunResult& run : runs.shadow_runs) {
    run.shadow["a"].Set("missed", 4);
    run.shadow["b"].Set("checks", 31'000);
  }
  EXPECT_EQ(Ranks(runs, "missed"), "1 b, 2 a");
  EXPECT_EQ(Ranks(runs, "checks"), "1 b, 2 a");
  EXPECT_THAT(Printed(runs), testing::AllOf(HasSubstr("4016"), Not(HasSubstr("31k"))));
  EXPECT_THAT(Printed(runs, "missed"), HasSubstr("misses (shadow)"));
}

TEST(RankingTest, AFailedRunScoresZeroAndAMissingOneNothing) {
  ComparisonRuns runs = LevelRuns({"fragile", "sturdy", "dead"}, 10);
  SetValues(runs, 0, "score", Always(1));
  SetValues(runs, 1, "score", Always(0.85));
  SetValues(runs, 0, "trips", Always(200));
  for (RunResult& run : runs.closed_loop[2]) run = {.status = RunStatus::kCrashed};
  runs.closed_loop[0][4] = {.status = RunStatus::kFailed, .failures = {"permits exceed workers"}};
  runs.closed_loop[0][5].status = RunStatus::kMissing;
  runs.closed_loop[1][0].status = RunStatus::kExpectationFailed;
  const StudyRuns study = StudyOfComparison(runs);
  const StudyAnalysis analysis = AnalyseStudy(study);
  EXPECT_EQ(analysis.overall.Mean(0, "score").mean, 8.0 / 9);
  EXPECT_EQ(analysis.overall.Mean(0, "trips").count, 8);
  EXPECT_EQ(analysis.overall.Mean(2, "score"), (Estimate{10, 0.0, Interval{0, 0}}));
  EXPECT_EQ(Ranks(runs), "1 fragile, 2 sturdy, 3 dead");
  EXPECT_EQ(Ranks(runs, "trips"), "1 sturdy, 2 fragile, 3 dead");
  const std::string text = Printed(runs);
  EXPECT_LT(text.find("permits exceed"), text.find("arrival rate"));
}

TEST(RankingTest, AnUndefinedMetricDoesNotWin) {
  ComparisonRuns runs = LevelRuns({"blind", "late"}, 10);
  runs.tick_rate_hz = 60;
  SetValues(runs, 1, "mean_delay_ticks", Always(30));
  for (RunResult& run : runs.shadow_runs) run.shadow["blind"] = {};
  EXPECT_EQ(Sentences(runs, "mean_delay_ticks")[0],
            "'late' ranks first of 2 contenders on delay, with 0.5 s, ahead of 'blind', which has "
            "no value.");
}

TEST(RankingTest, TripsStandInForAnUndefinedScoreAndTheFindingSaysWhy) {
  ComparisonRuns runs = LevelRuns({"a", "b"}, 3);
  for (const size_t strategy : {0, 1}) {
    for (RunResult& run : runs.closed_loop[strategy]) {
      run.metrics = {};
      run.metrics.Set("trips", strategy);
    }
  }
  EXPECT_EQ(Ranks(runs), "1 b, 2 a");
  EXPECT_THAT(Sentences(runs)[1], HasSubstr("a release that had no score, so trips are ranked"));
  SetValues(runs, 0, "time_spent", {0, 0, 0});
  runs.closed_loop[0][0].status = RunStatus::kFailed;  // Its 0 must not become the best score.
  EXPECT_EQ(Ranks(runs), "1 b, 2 a");
  EXPECT_THAT(Sentences(runs)[1], HasSubstr("the score is undefined and trips are ranked"));
}

// Scores with ties, failures and gaps, over two scenarios and a factor that may be tuned.
StudyRuns RandomStudy(RandomStream& random) {
  StudyRuns study = LevelStudy({.strategies = {"a", "b", "c", "d"},
                                .scenarios = {"x", "y"},
                                .factors = {{"size", {"1", "2"}, random.Chance(0.5)}},
                                .seeds = 1 + random.Below(4),
                                .tuning_seeds = 2});
  study.primary_metric = Metric("score");
  for (Condition& condition : study.conditions) {
    for (ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
      for (std::vector<RunResult>& row : runs->closed_loop) {
        const double loss = random.Chance(0.3) ? 0.6 : 0;
        for (RunResult& run : row) {
          SetScore(run, random.Between(7, 9), random.Between(10, 11), random.Between(0, 2) * 1e4);
          run.metrics.Set("trips", random.Between(0, 3));
          if (random.Chance(loss))
            run = {.status = random.Chance(0.5) ? RunStatus::kMissing : RunStatus::kFailed};
        }
      }
    }
  }
  return study;
}

StudyRuns WithOnly(StudyRuns study, const std::vector<size_t>& entered) {
  for (Condition& condition : study.conditions) {
    for (ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
      const ComparisonRuns all = *runs;
      runs->strategies.clear();
      runs->closed_loop.clear();
      for (const size_t strategy : entered) {
        runs->strategies.push_back(all.strategies[strategy]);
        runs->closed_loop.push_back(all.closed_loop[strategy]);
      }
    }
  }
  return study;
}

int RankOf(const StudyAnalysis& analysis, size_t strategy) {
  return analysis.ranking[analysis.PlaceOf(strategy)].rank;
}

TEST(RankingTest, NoMeanAndNoOrderDependsOnWhoElseIsEntered) {
  RandomStream random(1, "rivals");
  for (int trial = 0; trial < 40; ++trial) {
    StudyRuns study = RandomStudy(random);
    if (trial % 3 == 0) study.primary_metric = Metric("trips");
    const size_t a = random.Below(4);
    const size_t b = (a + 1 + random.Below(3)) % 4;
    const StudyRuns duel = WithOnly(study, {a, b});
    const StudyAnalysis all = AnalyseStudy(study);
    const StudyAnalysis two = AnalyseStudy(duel);
    for (const Metric metric : all.tested) {
      EXPECT_EQ(all.overall.Mean(a, metric), two.overall.Mean(0, metric)) << trial;
      EXPECT_EQ(all.Between(a, b, metric).difference.estimate,
                two.Between(0, 1, metric).difference.estimate);
      for (size_t point = 0; point < 2; ++point)
        EXPECT_EQ(all.curves[0].slices[point].Mean(b, metric),
                  two.curves[0].slices[point].Mean(1, metric));
    }
    EXPECT_TRUE((RankOf(all, a) <=> RankOf(all, b)) == (RankOf(two, 0) <=> RankOf(two, 1)))
        << trial;
    EXPECT_EQ(all.PlaceOf(a) < all.PlaceOf(b), two.leader() == 0) << trial;
  }
}

TEST(RankingTest, AContenderThatIsNoBetterOnAnySeedNeverRanksHigher) {
  RandomStream random(1, "dominance");
  int behind = 0;
  for (int trial = 0; trial < 60; ++trial) {
    StudyRuns study = RandomStudy(random);
    study.factors[0].tuned = false;  // Tuned levels would put the two in different runs.
    const auto loss = [&] { return random.Chance(0.1) ? random.Uniform() : 0; };
    for (Condition& condition : study.conditions) {
      condition.runs.closed_loop[0] = condition.runs.closed_loop[1];
      for (RunResult& run : condition.runs.closed_loop[0]) {
        if (!HasMetrics(run.status)) continue;
        const MetricValues own = run.metrics;
        SetScore(run, *own.Get("safe_progress") - loss(), *own.Get("time_spent") + loss(),
                 *own.Get("work") + loss());
        run.metrics.Set("trips", 1000);
        if (random.Chance(0.02)) run.status = RunStatus::kTimedOut;
      }
    }
    const StudyAnalysis analysis = AnalyseStudy(study);
    EXPECT_GE(RankOf(analysis, 0), RankOf(analysis, 1)) << trial;
    behind += RankOf(analysis, 0) > RankOf(analysis, 1) ? 1 : 0;
  }
  EXPECT_GT(behind, 30);
}

TEST(PriceTest, TheWinnerChangesWhereTheScoresCross) {
  ComparisonRuns runs = LevelRuns({"keen", "wasteful", "thrifty", "idle", "idle2"}, 2);
  for (size_t seed = 0; seed < 2; ++seed) {
    SetScore(runs.closed_loop[0][seed], 90, 100, 20'000);
    SetScore(runs.closed_loop[1][seed], 90, 100, 90'000);  // It ties only at a price of 0.
    SetScore(runs.closed_loop[2][seed], 80, 100, 10'000);
    for (const size_t idle : {3, 4}) SetScore(runs.closed_loop[idle][seed], 50, 100, 0);
  }
  const StudyRuns study = StudyOfComparison(runs);
  const StudyAnalysis analysis = AnalyseStudy(study);
  // 90 / (100 + 0.02 p) = 80 / (100 + 0.01 p) at 10000 / 7, and the latter is 0.5 at 6000.
  EXPECT_THAT(PriceSentence(analysis),
              testing::EndsWith("'keen' from 0 to 1,429, then 'thrifty' from 1,429 to 6,000, then "
                                "'idle' and 'idle2' from 6,000 to 10,000."));
  ASSERT_EQ(analysis.prices.prices[21], 100);
  EXPECT_DOUBLE_EQ(*analysis.prices.scores[21][1], *analysis.overall.Mean(1, "score").mean);
}

TEST(FindingTest, ClaimsNoMoreThanTheRunsShow) {
  EXPECT_THAT(Sentences(LevelRuns({"a", "b"}, 10))[0], HasSubstr("All 2 contenders tie on score"));
  EXPECT_THAT(Sentences(LevelRuns({"a"}, 10)), ElementsAre(HasSubstr("Only 'a' was run")));
  ComparisonRuns runs = LevelRuns({"a", "b"}, 1);
  SetValues(runs, 1, "score", {1});
  EXPECT_THAT(Sentences(runs)[0],
              HasSubstr("by 1 (one seed gives no interval), which is no clear"));
  for (const size_t strategy : {0, 1}) SetValues(runs, strategy, "invalidations", {0});
  EXPECT_THAT(Sentences(runs).back(), HasSubstr("No path became invalid"));
  runs.shadow_runs[0] = runs.closed_loop[0][0] =
      runs.closed_loop[1][0] = {.status = RunStatus::kFailed};
  EXPECT_THAT(Sentences(runs)[0], ContainsRegex("3 of 3 runs failed.*no winner"));
}

TEST(FindingTest, ADifferenceInAScenarioWithNothingRandomIsExact) {
  ComparisonRuns runs = LevelRuns({"slow", "fast"}, 2);
  SetValues(runs, 0, "score", {0.86, 0.86});
  SetValues(runs, 1, "score", {1, 1});
  EXPECT_THAT(Printed(runs), ContainsRegex(R"(\* The interval leaves.*no clear difference\*)"));
  for (std::vector<RunResult>* row :
       {&runs.closed_loop[0], &runs.closed_loop[1], &runs.shadow_runs})
    (*row)[1].state_hash = (*row)[0].state_hash;
  EXPECT_THAT(Printed(runs), ContainsRegex("clearly worse.*nothing in this scenario is drawn"));
}

TEST(TerminalReportTest, ScoresHaveEnoughDecimalsToShowAClearGap) {
  ComparisonRuns runs = LevelRuns({"a", "b"}, 10);
  SetValues(runs, 0, "score", Always(0.86892));
  SetValues(runs, 1, "score", Always(0.86891));
  EXPECT_THAT(Printed(runs), ContainsRegex("1  a +0.86892 .*2  b +0.86891 "));
}

TEST(TerminalReportTest, BoundsACountOfZeroByTheContenderWithFewestRuns) {
  ComparisonRuns runs = LevelRuns({"a", "b"}, 10);
  for (int seed = 0; seed < 7; ++seed) runs.closed_loop[1][seed].status = RunStatus::kFailed;
  EXPECT_THAT(Printed(runs), HasSubstr("63.2%"));  // 1 - 0.05^(1/3).
}

TEST(TerminalReportTest, FitsTheTerminalWithLongNamesRemarksAndTimes) {
  ComparisonRuns runs = WarehouseRuns();
  EXPECT_THAT(Printed(runs), Not(HasSubstr("CPU")));
  runs.cpu_seconds.assign(9, Always(0.125));
  runs.strategy_cpu_seconds.assign(9, Always(0.0625));
  runs.scenario = "red\x1b[31m";
  runs.strategies[1] = "periodic:response=REPLAN:planner=dstar_lite:cooldown_ticks=12";
  for (RunResult& run : runs.shadow_runs) run.shadow[runs.strategies[1]] = run.shadow["world"];
  runs.notes.resize(9);
  runs.notes[0].differences = {"no_guard=true"};
  runs.notes[2].work_is_lower_bound = true;
  SetValues(runs, 0, "struck", Always(12.5));
  EXPECT_THAT(Printed(runs), ContainsRegex(R"(rank  contender +score  efficiency  work \(ms\))"));
  for (const Metric rank_by :
       std::to_array<Metric>({"score", "max_tick_local_expansions", "mean_distance_left"})) {
    const std::string text = Printed(runs, rank_by);
    EXPECT_THAT(text, ContainsRegex("CPU s.* 0.125 +0.0625"));
    EXPECT_THAT(text, ContainsRegex(R"([0-9]  none \(no_guard=true\))"));
    EXPECT_THAT(text, ContainsRegex(R"([0-9]  chunk \(work is a lower bound\))"));
    EXPECT_THAT(text, Not(HasSubstr("\x1b")));
    for (const std::string_view line : absl::StrSplit(text, '\n'))
      EXPECT_LE(DisplayWidth(line), 100) << line;
  }
}

}  // namespace
}  // namespace foothold::reports
