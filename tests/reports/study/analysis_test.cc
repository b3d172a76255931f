#include "reports/study/analysis/analysis.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "reports/format/text.h"
#include "reports/store/result_writer.h"
#include "reports/study/prose.h"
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

TEST(StudyFindingTest, NamesTheWinnerItsDrawbacksAndWhoBeatsTheBaseline) {
  StudyRuns study =
      LevelStudy({.strategies = {"base", "same", "bad", "good"}, .scenarios = {"a", "b"}});
  Plant(study, "missed",
        [](const RunPlace& at) { return std::vector{10, 10, 30, 4}[at.strategy]; });
  Plant(study, "arrival_rate", [](const RunPlace& at) { return at.strategy == 3 ? 0.1 : 1; });
  EXPECT_EQ(FindingOf(study),
            "'good' ranks first of 4 contenders on misses, with 4, ahead of 'base' by 6 (95% "
            "interval 6 to 6). 'good' is clearly worse than 'base' on arrival rate. Against the "
            "baseline 'base', 'good' is clearly better, and 'bad' is clearly worse.");
  EXPECT_THAT(StudyNotes(AnalyseStudy(study)), ElementsAre(HasSubstr("up to 25.9% of seeds")));
}

TEST(StudyFindingTest, WithOneContenderTheLevelsAreCompared) {
  StudyRuns study = LevelStudy({.strategies = {"corridor"},
                                .scenarios = {"a", "b"},
                                .factors = {{"planner", {"astar", "jps"}}},
                                .seeds = 3});
  // The seeds and the scenarios differ far more than the levels, which only pairing can see past.
  Plant(study, "missed", [](const RunPlace& at) {
    const auto seed = static_cast<double>(at.seed);
    return 500 * seed + (at.condition.family == "a" ? 100 : 900) - at.Level(0) * (9 + seed);
  });
  // The differences are 9, 10 and 11, and Student's quantile is 4.303.
  EXPECT_THAT(FindingOf(study),
              testing::EndsWith("It is better at planner=jps than at planner=astar, by 10 (95% "
                                "interval 7.52 to 12.5)."));
}

TEST(StudyFindingTest, SaysWhereOnlyACombinationOfFactorsChangesTheWinner) {
  StudyRuns study = LevelStudy({.strategies = {"base", "niche", "poor"},
                                .factors = {{"rate", {"1", "8"}}, {"crowd", {"10", "40"}}}});
  Plant(study, "missed", [](const RunPlace& at) {
    if (at.strategy != 1) return at.strategy == 0 ? 10 : 99;
    return at.condition.levels == Levels{1, 1} ? 7 : 30;
  });
  const StudyAnalysis analysis = AnalyseStudy(study);
  for (const Curve& curve : analysis.curves) EXPECT_THAT(curve.crossovers, IsEmpty());
  EXPECT_EQ(analysis.local_winners.size(), 4);
  ASSERT_EQ(ClearUpsets(analysis).size(), 1);
  EXPECT_THAT(FindingOf(study),
              HasSubstr("At rate=8, crowd=40, 'niche' ranks first, ahead of 'base' by 3 ("));
}

TEST(StudyAnalysisTest, CrashingInTheHardConditionDoesNotPayOrChangeTheOthersMeans) {
  StudyRuns study = LevelStudy(
      {.strategies = {"base", "fragile", "sturdy"}, .scenarios = {"easy", "fair", "hard"}});
  study.primary_metric = Metric("guard_stops");
  Plant(study, "guard_stops", [](const RunPlace& at) {
    return at.condition.family == "hard" ? (at.strategy == 2 ? 700 : 1000) : 10;
  });
  for (RunResult& run : study.conditions[2].runs.closed_loop[1]) run.status = RunStatus::kTimedOut;
  const StudyAnalysis analysis = AnalyseStudy(study);
  EXPECT_THAT(analysis.order, ElementsAre(2, 0, 1));
  EXPECT_EQ(analysis.GapAbove(2), Gap::kFailedRuns);
  EXPECT_EQ(analysis.overall.Mean(0, "guard_stops").mean, 340);
  EXPECT_TRUE(EqualOnEverySeed(analysis.overall.Lead(1, "guard_stops")));
  EXPECT_EQ(analysis.overall.Lead(2, "guard_stops").estimate.mean, -100);
  EXPECT_THAT(GapsInMeans(analysis, analysis.overall, analysis.tested),
              HasSubstr("of 30 runs only those with a value count: 20 for 'fragile'"));
  EXPECT_THAT(GapsInPairs(analysis, "guard_stops"), HasSubstr("20 for 'fragile'."));
  EXPECT_EQ(GapsInPairs(analysis, "missed"), "");
}

TEST(StudyAnalysisTest, ASweepOfOneConditionGivesTheNumbersOfAComparison) {
  StudyRuns study = LevelStudy({.strategies = {"a", "b", "c"}});
  RandomStream random(1, "one");
  PlantNoise(study, random);
  const StudyRuns comparison = StudyOfComparison(study.conditions[0].runs, study.primary_metric);
  const StudyAnalysis compared = AnalyseStudy(comparison);
  const StudyAnalysis swept = AnalyseStudy(study);
  EXPECT_EQ(swept.order, compared.order);
  EXPECT_EQ(swept.Between(1, 2, "trips").difference, compared.Between(1, 2, "trips").difference);
}

TEST(StudyAnalysisTest, AmongVeryManyContendersEachIsStillPairedWithItsNeighbourAndTheBaseline) {
  StudyShape shape{.strategies = {}, .seeds = 2};
  for (int i = 0; i < 60; ++i) shape.strategies.push_back(std::to_string(i));
  StudyRuns study = LevelStudy(shape);
  study.baseline = 55;
  Plant(study, "missed", [](const RunPlace& at) { return at.strategy; });
  const StudyAnalysis analysis = AnalyseStudy(study);
  EXPECT_EQ(analysis.Between(59, 58, "missed").difference.estimate.mean, 1);
  EXPECT_EQ(analysis.Between(0, 59, "missed").difference.estimate.mean, -59);
  EXPECT_EQ(analysis.overall.Lead(7, "missed").estimate.mean, -48);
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
  EXPECT_THAT(analysis.curves[0].axis.numbers, ElementsAre(0.5, 2, 10));
  EXPECT_THAT(MeansAlong(analysis.curves[0], 0), ElementsAre(102, 101, 100));
  EXPECT_THAT(MeansAlong(analysis.curves[1], 0), ElementsAre(1, 101, 201));
}

TEST_F(CurveTest, AnExclusionDoesNotBendIt) {
  Exclude([](const Levels& levels) { return levels == Levels{0, 2}; });
  const StudyAnalysis analysis = AnalyseStudy(study_);
  EXPECT_THAT(MeansAlong(analysis.curves[0], 0), ElementsAre(52, 51, 50));
  EXPECT_EQ(analysis.curves[0].axis.left_out, 1);
}

TEST_F(CurveTest, FailuresAtOneLevelDoNotBendIt) {
  for (RunResult& run : study_.conditions[2].runs.shadow_runs) run.status = RunStatus::kCrashed;
  const StudyAnalysis analysis = AnalyseStudy(study_);
  EXPECT_THAT(MeansAlong(analysis.curves[0], 0), ElementsAre(52, 51, 50));
  EXPECT_THAT(GapsInCurve(analysis, analysis.curves[0], "missed"), HasSubstr("120 of 180 runs"));
}

TEST_F(CurveTest, SaysWhenItCannotBeBalanced) {
  Exclude([](const Levels& levels) { return levels[0] == levels[1]; });
  const StudyAnalysis analysis = AnalyseStudy(study_);
  EXPECT_THAT(GapsInCurve(analysis, analysis.curves[0], "missed"), HasSubstr("Unbalanced"));
}

TEST_F(CurveTest, LinkedFactorsMoveTogether) {
  Exclude([](const Levels& levels) { return levels[0] != levels[1]; });
  const StudyAnalysis analysis = AnalyseStudy(study_);
  EXPECT_THAT(analysis.curves[0].axis.linked, ElementsAre(1));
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
  EXPECT_EQ(StudyFinding(analysis).back(), "Some contenders change places with rate.");
}

// The hardest case: one strategy truly leads at one level, so a single false lead would do.
TEST(CrossoverTest, CurvesThatOnlyMeetSeldomGiveOne) {
  constexpr int kTrials = 1000;
  RandomStream random(1, "meeting");
  double errors = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector grids(2, std::vector(6, Grid{Sample(10)}));
    for (std::vector<Grid>& points : grids) {
      for (Grid& grid : points) std::ranges::generate(grid[0], [&] { return DrawNormal(random); });
    }
    for (std::optional<double>& value : grids[0][0][0]) *value += 50;
    errors += FindCrossovers("missed", grids, Levels{0, 1}, Sampling::kRandom).empty() ? 0 : 1;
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

TEST_F(TuningTest, AFailureRulesALevelOutUnlessItIsPartOfTheScore) {
  study_.conditions[0].tuning.closed_loop[0][0].status = RunStatus::kCrashed;
  EXPECT_THAT(Chosen(), ElementsAre(1, 1));
  Plant(study_, "score", [](const RunPlace& at) { return at.Level(0) == 0 ? 1 : 0.9; });
  EXPECT_EQ(Tune(study_, "score").chosen[0][0], 0);  // 15 / 16 is still the best.
  study_.conditions[0].tuning.closed_loop[0][1].status = RunStatus::kCrashed;
  EXPECT_EQ(Tune(study_, "score").chosen[0][0], 1);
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
  EXPECT_THAT(FindingOf(study_), testing::Not(HasSubstr("leave out")));
}

TEST_F(TuningTest, NamesTheConditionsThatNoChoiceCovers) {
  std::erase_if(study_.conditions, [](const Condition& condition) {
    return (condition.levels[0] == 2) != (condition.levels[1] == 1);
  });
  Plant(study_, "missed", [](const RunPlace&) { return 1; });
  EXPECT_THAT(FindingOf(study_), HasSubstr("its tuned level is excluded: (maze, rate=2)."));
}

TEST_F(TuningTest, SaysWhenTheChosenLevelsHaveDifferentShadowRuns) {
  EXPECT_THAT(StudyMethod(AnalyseStudy(study_))[0], HasSubstr("judge the same paths"));
  study_.conditions[4].runs.shadow_runs[3].state_hash ^= 1;  // Nobody chose the size 16.
  EXPECT_TRUE(AnalyseStudy(study_).same_paths);
  study_.conditions[0].runs.shadow_runs[3].state_hash ^= 1;
  EXPECT_THAT(StudyMethod(AnalyseStudy(study_))[0], testing::Not(HasSubstr("the same paths")));
  EXPECT_THAT(FindingOf(study_), HasSubstr("did not all judge the same paths"));
}

TEST(StudyFindingTest, ADifferenceInAShareIsInPoints) {
  StudyRuns study = LevelStudy({});
  study.primary_metric = Metric("arrival_rate");
  Plant(study, "arrival_rate", [](const RunPlace& at) { return at.strategy == 0 ? 0.5 : 0.75; });
  EXPECT_THAT(FindingOf(study),
              HasSubstr("with 75.0%, ahead of 'base' by 25 points (95% interval 25 to 25)"));
}

}  // namespace
}  // namespace foothold::reports
