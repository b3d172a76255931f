#include "reports/study/analysis/analysis.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "reports/study/prose.h"
#include "reports/text.h"
#include "tests/reports/study/sample_study.h"

namespace foothold::reports {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<double> MeansAlong(const Curve& curve, size_t strategy) {
  std::vector<double> means;
  means.reserve(curve.slices.size());
  for (const Slice& slice : curve.slices)
    means.push_back(slice.Mean(strategy, "missed").mean.value_or(-1));
  return means;
}

std::string FindingOf(const StudyRuns& study) {
  return Join(StudyFinding(AnalyseStudy(study)), " ");
}

TEST(StudyFindingTest, NamesWhoIsBetterWorseAndLevel) {
  StudyRuns study =
      LevelStudy({.strategies = {"base", "same", "bad", "good"}, .scenarios = {"a", "b"}});
  EXPECT_EQ(FindingOf(study), "On misses, there is no clear difference from the baseline 'base'.");
  Plant(study, "missed",
        [](const RunPlace& at) { return std::vector{10, 10, 30, 4}[at.strategy]; });
  EXPECT_EQ(
      FindingOf(study),
      "On misses, 'good' is clearly better than the baseline 'base'. With 'good' the difference is "
      "-6 [-6, -6], "
      "from the baseline's 10. On misses, 'bad' is clearly worse. No clear difference: 'same'.");
  EXPECT_THAT(StudyNotes(AnalyseStudy(study)), ElementsAre(HasSubstr("up to 25.9% of seeds")));
}

TEST(StudyFindingTest, AWinnerThatArrivesLessIsNotPraisedPlainly) {
  StudyRuns study = LevelStudy({});
  Plant(study, "missed", [](const RunPlace& at) { return at.strategy == 0 ? 10 : 0; });
  Plant(study, "arrival_rate", [](const RunPlace& at) { return at.strategy == 0 ? 1 : 0.1; });
  EXPECT_THAT(
      FindingOf(study),
      HasSubstr("but not without fewer arrivals. Agents arrive clearly less often with 'other'."));
}

TEST(StudyFindingTest, AWinIsToldWithItsPrice) {
  StudyRuns study = LevelStudy({.strategies = {"base", "blind", "a", "b", "c"}});
  study.primary_metric = Metric("false_alarms");
  Plant(study, "false_alarms", [](const RunPlace& at) { return at.strategy == 0 ? 50 : 0; });
  Plant(study, "missed", [](const RunPlace& at) { return at.strategy == 1 ? 9 : 0; });
  EXPECT_THAT(FindingOf(study),
              testing::StartsWith("On false alarms, 4 strategies, led by 'a', are clearly better"));
  EXPECT_THAT(FindingOf(study),
              testing::EndsWith(
                  "Also better: 'b', 'c' and 'blind'. But 'blind' is clearly worse on misses."));
}

TEST(StudyFindingTest, ClaimsNothingWithoutEvidence) {
  EXPECT_THAT(FindingOf(LevelStudy({.seeds = 1})), HasSubstr("One seed cannot"));
  EXPECT_THAT(FindingOf(LevelStudy({.strategies = {"a"}})), HasSubstr("nothing to compare"));
  StudyRuns study = LevelStudy({.seeds = 2});
  for (RunResult& run : study.conditions[0].runs.shadow_runs) run = {.status = RunStatus::kMissing};
  study.conditions[0].runs.closed_loop[0][0].status = RunStatus::kCrashed;
  EXPECT_THAT(
      FindingOf(study),
      testing::StartsWith(
          "With 3 of 6 runs failed or missing: no strategy can be compared with the baseline "
          "'base' on misses. 1 of 6 runs failed and is left out of the statistics. 2 of 6 runs are "
          "missing."));
}

TEST(StudyAnalysisTest, CrashingInTheHardConditionDoesNotPay) {
  StudyRuns study = LevelStudy(
      {.strategies = {"base", "fragile", "sturdy"}, .scenarios = {"easy", "fair", "hard"}});
  study.primary_metric = Metric("guard_stops");
  Plant(study, "guard_stops", [](const RunPlace& at) {
    return at.condition.family == "hard" ? (at.strategy == 2 ? 700 : 1000) : 10;
  });
  for (RunResult& run : study.conditions[2].runs.closed_loop[1]) run.status = RunStatus::kTimedOut;
  const StudyAnalysis analysis = AnalyseStudy(study);
  for (const size_t strategy : {0, 1, 2})
    EXPECT_EQ(analysis.overall.Mean(strategy, "guard_stops").mean, 10);
  EXPECT_TRUE(EqualOnEverySeed(analysis.overall.Lead(1, "guard_stops")));
  EXPECT_EQ(analysis.overall.Lead(2, "guard_stops").estimate.mean, -100);
  EXPECT_THAT(GapsInMeans(analysis, analysis.overall, analysis.tested), HasSubstr("20 of 30 runs"));
  EXPECT_THAT(GapsInPairs(analysis, "guard_stops"), HasSubstr("20 for 'fragile'."));
  EXPECT_EQ(GapsInPairs(analysis, "missed"), "");
  EXPECT_EQ(analysis.families[2].Mean(0, "guard_stops").mean, 1000);
  EXPECT_THAT(GapsInMeans(analysis, analysis.families[2], analysis.tested),
              HasSubstr("'fragile' is left out"));
}

TEST(StudyAnalysisTest, OneConditionGivesTheNumbersOfAComparison) {
  StudyRuns study = LevelStudy({});
  RandomStream random(1, "one");
  PlantNoise(study, random);
  const Comparison comparison = Analyse(study.conditions[0].runs);
  const StudyAnalysis analysis = AnalyseStudy(study);
  EXPECT_EQ(analysis.overall.Mean(1, "missed"), comparison.Mean(1, "missed"));
  EXPECT_EQ(analysis.overall.Lead(1, "trips"), comparison.criteria[0].differences[1][0]);
}

TEST(StudyAnalysisTest, AMissingRunIsNoDefeatInAComparison) {
  StudyRuns study = LevelStudy({});
  study.conditions[0].runs.closed_loop[0][3].status = RunStatus::kMissing;
  const Comparison comparison = Analyse(study.conditions[0].runs);
  EXPECT_EQ(comparison.ranking[1].rank, 1);
  EXPECT_THAT(Finding(comparison), testing::Contains("1 of 30 runs is missing."));
}

TEST(StudyAnalysisTest, TheFrontKeepsTiesAndDropsWhatIsBeaten) {
  const auto means = [](const Sample& values) {
    std::vector<Estimate> estimates;
    for (const std::optional<double>& value : values) estimates.push_back({1, value});
    return estimates;
  };
  EXPECT_THAT(ParetoFront(means({1, 1, 1, 5, 6, 0, std::nullopt}), means({4, 4, 5, 0, 0, 9, 0})),
              ElementsAre(true, true, false, true, false, true, false));
}

class CurveTest : public testing::Test {
 protected:
  CurveTest() {
    Plant(study_, "missed", [](const RunPlace& at) { return at.Level(0) + 100 * at.Level(1); });
  }

  void Exclude(const std::function<bool(const Levels&)>& excluded) {
    std::erase_if(study_.conditions, [&](const Condition& c) { return excluded(c.levels); });
  }

  StudyRuns study_ =
      LevelStudy({.factors = {{"rate", {"10", "2", "0.5"}}, {"size", {"small", "mid", "big"}}}});
};

TEST_F(CurveTest, NumbersAreSortedAndWordsAreNot) {
  const StudyAnalysis analysis = AnalyseStudy(study_);
  EXPECT_THAT(analysis.curves[0].ladder.numbers, ElementsAre(0.5, 2, 10));
  EXPECT_THAT(MeansAlong(analysis.curves[0], 0), ElementsAre(102, 101, 100));
  EXPECT_THAT(MeansAlong(analysis.curves[1], 0), ElementsAre(1, 101, 201));
}

TEST_F(CurveTest, AnExclusionDoesNotBendIt) {
  Exclude([](const Levels& levels) { return levels == Levels{0, 2}; });
  const StudyAnalysis analysis = AnalyseStudy(study_);
  EXPECT_THAT(MeansAlong(analysis.curves[0], 0), ElementsAre(52, 51, 50));
  EXPECT_EQ(analysis.curves[0].ladder.left_out, 1);
}

TEST_F(CurveTest, FailuresAtOneLevelDoNotBendIt) {
  for (RunResult& run : study_.conditions[2].runs.shadow_runs) run.status = RunStatus::kCrashed;
  const StudyAnalysis analysis = AnalyseStudy(study_);
  EXPECT_THAT(MeansAlong(analysis.curves[0], 0), ElementsAre(52, 51, 50));
  EXPECT_THAT(GapsInCurve(analysis, analysis.curves[0], "missed"),
              HasSubstr("60 of each strategy's 90 runs"));
}

TEST_F(CurveTest, SaysWhenItCannotBeBalanced) {
  Exclude([](const Levels& levels) { return levels[0] == levels[1]; });
  const StudyAnalysis analysis = AnalyseStudy(study_);
  EXPECT_THAT(GapsInCurve(analysis, analysis.curves[0], "missed"), HasSubstr("Unbalanced"));
}

TEST_F(CurveTest, LinkedFactorsMoveTogether) {
  Exclude([](const Levels& levels) { return levels[0] != levels[1]; });
  const StudyAnalysis analysis = AnalyseStudy(study_);
  EXPECT_THAT(analysis.curves[0].ladder.linked, ElementsAre(1));
  EXPECT_THAT(analysis.curves[0].unbalanced, IsEmpty());
  EXPECT_THAT(MeansAlong(analysis.curves[0], 0), ElementsAre(202, 101, 0));
}

TEST(CrossoverTest, IsNamedBetweenTheNearestClearLevels) {
  StudyRuns study = LevelStudy({.strategies = {"flat", "rising", "awful"},
                                .factors = {{"rate", {"1", "2", "3", "4", "5"}}}});
  RandomStream random(1, "crossover");
  Plant(study, "missed", [&](const RunPlace& at) {
    return std::vector{30.0, 10 + 10 * at.Level(0), 99.0}[at.strategy] + DrawNormal(random);
  });
  const StudyAnalysis analysis = AnalyseStudy(study);
  ASSERT_EQ(analysis.curves[0].crossovers.size(), 1);
  EXPECT_EQ(
      CrossoverSentence(analysis, analysis.curves[0], analysis.curves[0].crossovers[0]),
      "On misses, 'rising' is clearly better than 'flat' at rate=2, and clearly worse at rate=4.");
  EXPECT_EQ(StudyFinding(analysis).back(), "Which strategy is better depends on rate.");
}

// The hardest case: one strategy truly leads at one level, so a single false lead would do.
TEST(CrossoverTest, CurvesThatOnlyMeetSeldomGiveOne) {
  constexpr int kTrials = 1000;
  RandomStream random(1, "meeting");
  double errors = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector samples(6, std::vector(2, Sample(10)));
    for (std::vector<Sample>& rung : samples) {
      for (Sample& sample : rung) std::ranges::generate(sample, [&] { return DrawNormal(random); });
    }
    for (std::optional<double>& value : samples[0][0]) *value += 50;
    errors +=
        FindCrossovers("missed", samples, Levels{0, 1}, IntervalMethod::kSkewness).empty() ? 0 : 1;
  }
  EXPECT_LE(errors / kTrials, kAlpha);
  RecordProperty("errors", std::to_string(errors / kTrials));
}

class TuningTest : public testing::Test {
 protected:
  // The tuning seeds favour the size 4 for the first strategy and 8 for the second. The others
  // favour 16 for both.
  TuningTest() {
    Plant(study_, "missed", [](const RunPlace& at) {
      if (!at.tuning) return 30 - 10 * at.Level(0);
      return at.condition.levels[0] == at.strategy ? 1 : 2 + at.Level(0);
    });
  }

  std::vector<size_t> Chosen() const {
    const Tuning tuning = Tune(study_, "missed");
    return {tuning.chosen[0][0], tuning.chosen[1][0]};
  }

  StudyRuns study_ = LevelStudy(
      {.factors = {{"size", {"4", "8", "16"}, true}, {"rate", {"1", "2"}}}, .tuning_seeds = 8});
};

TEST_F(TuningTest, ChoosesOnSomeSeedsAndReportsOnTheOthers) {
  const StudyAnalysis analysis = AnalyseStudy(study_);
  EXPECT_THAT(analysis.tuning.reasons, testing::Each("best on misses"));
  EXPECT_EQ(analysis.overall.settings, 2);
  EXPECT_EQ(analysis.overall.Mean(0, "missed"), (Estimate{10, 30, Interval{30, 30}}));
  EXPECT_EQ(analysis.overall.Lead(1, "missed").estimate.mean, -10);
  EXPECT_THAT(MeansAlong(analysis.curves[0], 1), ElementsAre(30, 20, 10));
  EXPECT_THAT(MeansAlong(analysis.curves[1], 1), ElementsAre(20, 20));
}

TEST_F(TuningTest, PassesOverALevelThatFailsOrNeverArrives) {
  study_.conditions[0].tuning.closed_loop[0][0].status = RunStatus::kCrashed;
  Plant(study_, "arrival_rate",
        [](const RunPlace& at) { return at.strategy == 1 && at.Level(0) == 1 ? 0.3 : 1; });
  EXPECT_THAT(Chosen(), ElementsAre(1, 0));
}

TEST_F(TuningTest, BreaksATieOnWorkAndSaysWhenItHasNoRuns) {
  Plant(study_, "missed", [](const RunPlace&) { return 0; });
  Plant(study_, "checks",
        [](const RunPlace& at) { return at.strategy == 0 ? 9 - at.Level(0) : 5; });
  EXPECT_THAT(Chosen(), ElementsAre(2, 0));
  EXPECT_THAT(Tune(study_, "missed").reasons,
              ElementsAre("a tie, broken by checks", HasSubstr("the first is taken")));
  for (Condition& condition : study_.conditions) condition.tuning = {};
  EXPECT_THAT(Tune(study_, "missed").reasons, testing::Each(HasSubstr("not tuned")));
}

TEST_F(TuningTest, PrefersALevelThatEveryConditionHas) {
  study_.conditions.erase(study_.conditions.begin() + 1);  // The size 4 at the rate 2.
  EXPECT_THAT(Chosen(), ElementsAre(1, 1));
  EXPECT_EQ(AnalyseStudy(study_).overall.Find("missed")->differences[1].coverage.settings, 2);
  EXPECT_THAT(FindingOf(study_), testing::Not(HasSubstr("leaves out")));
}

TEST_F(TuningTest, NamesTheConditionsThatNoChoiceCovers) {
  std::erase_if(study_.conditions, [](const Condition& condition) {
    return (condition.levels[0] == 2) != (condition.levels[1] == 1);
  });
  Plant(study_, "missed", [](const RunPlace&) { return 1; });
  EXPECT_THAT(FindingOf(study_), HasSubstr("This leaves out 1 condition where a level that tuning "
                                           "chose is excluded: (maze, rate=2)."));
}

TEST_F(TuningTest, SaysWhenTheChosenLevelsHaveDifferentShadowRuns) {
  EXPECT_THAT(StudyMethod(AnalyseStudy(study_))[0], HasSubstr("judge the same paths"));
  study_.conditions[4].runs.shadow_runs[3].state_hash ^= 1;  // Nobody chose the size 16.
  EXPECT_TRUE(AnalyseStudy(study_).same_paths);
  study_.conditions[0].runs.shadow_runs[3].state_hash ^= 1;
  EXPECT_THAT(StudyMethod(AnalyseStudy(study_))[0], testing::Not(HasSubstr("the same paths")));
  EXPECT_THAT(FindingOf(study_), HasSubstr("did not all judge the same paths"));
}

TEST(StudyFindingTest, QuotesTheBaselineOverThePairsOfTheDifference) {
  StudyRuns study = LevelStudy({.strategies = {"base", "good", "patchy"}, .scenarios = {"a", "b"}});
  Plant(study, "missed", [](const RunPlace& at) -> std::optional<double> {
    const bool in_a = at.condition.family == "a";
    if (at.strategy == 0) return in_a ? 10 : 100;
    if (in_a != (at.strategy == 1)) return std::nullopt;
    return in_a ? 4 : 100;
  });
  EXPECT_THAT(FindingOf(study),
              HasSubstr("-6 [-6, -6], from the baseline's 10 in the same pairs of runs."));
}

TEST(StudyFindingTest, ADifferenceInAShareIsInPoints) {
  StudyRuns study = LevelStudy({});
  study.primary_metric = Metric("arrival_rate");
  Plant(study, "arrival_rate", [](const RunPlace& at) { return at.strategy == 0 ? 0.5 : 0.75; });
  EXPECT_THAT(FindingOf(study), HasSubstr("+25 points [+25, +25], from the baseline's 50.0%."));
}

}  // namespace
}  // namespace foothold::reports
