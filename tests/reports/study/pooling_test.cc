#include "reports/study/analysis/pooling.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "runtime/core/random.h"
#include "tests/reports/study/sample_study.h"

namespace foothold::reports {
namespace {

constexpr std::nullopt_t kGap = std::nullopt;

// Six settings with the means 0, 100, ... 500. A seed's luck is shared by all of them, the first
// two are the very same run, and the heavy ones lose a run with the chance `loss`.
Grid DrawGrid(RandomStream& random, double loss, bool skewed) {
  const auto noise = [&] { return skewed ? random.Exponential(1) - 1 : DrawNormal(random); };
  Grid grid(6, Sample(10));
  for (size_t seed = 0; seed < 10; ++seed) {
    const double luck = noise();
    for (size_t setting = 0; setting < grid.size(); ++setting) {
      const double value =
          100.0 * static_cast<double>(setting) + luck + (setting < 2 ? 0 : noise());
      if (setting < 3 || !random.Chance(loss)) grid[setting][seed] = value;
    }
  }
  return grid;
}

TEST(PoolingTest, AveragesWithinEachSeed) {
  const Pooled pooled = Pool({{1, 2, 3}, {3, 6, 9}});
  EXPECT_EQ(pooled.by_seed, (Sample{2, 4, 6}));
  EXPECT_EQ(pooled.coverage.values, 6);
}

TEST(PoolingTest, DifferencesThatCancelAreExactlyZero) {
  EXPECT_EQ(Pool({Sample(10, 0.1), Sample(10, 0.2), Sample(10, -0.3)}).by_seed, Sample(10, 0.0));
  EXPECT_EQ(EstimateMean({0.1, 0.2, -0.3}).mean, 0);
}

TEST(PoolingTest, ARepeatedRunIsNoMoreEvidence) {
  const Sample run = {1, 5, 2, 8};
  EXPECT_EQ(Pool(Grid(50, run)).by_seed, run);
}

TEST(PoolingTest, ASettingKeepsItsWeightAndItsErrorWhenItLosesSeeds) {
  const Pooled pooled = Pool({{0, 0, 0, 0}, {998, 1002, kGap, kGap}});
  EXPECT_NEAR(*MeanOf(pooled.by_seed), 500, 1e-9);
  EXPECT_EQ(pooled.coverage.fewest_seeds, 2);
  // The second setting's mean has a standard error of 2, so the pooled one's is 1.
  const Interval interval = *EstimateMean(pooled.by_seed, IntervalMethod::kSkewness).interval;
  EXPECT_NEAR(interval.high - 500, 3.18245, 1e-4);
}

TEST(PoolingTest, LeavesOutThinSettingsAndSaysSo) {
  const Pooled pooled = Pool({{1, 2, 3, 4, 5}, {99, 99, kGap, kGap, kGap}, Sample(5)});
  EXPECT_EQ(pooled.by_seed, (Sample{1, 2, 3, 4, 5}));
  EXPECT_EQ(pooled.coverage.settings, 1);
  EXPECT_EQ(Pool({Sample(3)}).by_seed, Sample(3));
}

TEST(PoolingTest, AStrategyThatMostlyFailsDoesNotEmptyTheOthers) {
  std::vector<Grid> grids = {{{1, 2, 3, 4}}, {{5, kGap, 7, 8}}, {{kGap, kGap, kGap, 9}}};
  KeepComparable(grids);
  EXPECT_EQ(grids, (std::vector<Grid>{{{1, kGap, 3, 4}}, {{5, kGap, 7, 8}}, {Sample(4)}}));
}

TEST(PoolingTest, IntervalsCoverAbout95PercentWithSharedSeedsAndGaps) {
  constexpr int kTrials = 600;
  for (const IntervalMethod method : {IntervalMethod::kBootstrap, IntervalMethod::kSkewness}) {
    for (const auto& [loss, skewed] : {std::pair(0.0, false), {0.2, false}, {0.2, true}}) {
      RandomStream random(1, "pooled");
      double covered = 0;
      for (int trial = 0; trial < kTrials;) {
        const Pooled pooled = Pool(DrawGrid(random, loss, skewed));
        if (pooled.coverage.settings < 6) continue;  // It then says that it is of other settings.
        covered += EstimateMean(pooled.by_seed, method).interval->Holds(250) ? 1 : 0;
        ++trial;
      }
      EXPECT_NEAR(covered / kTrials, 0.955, 0.03) << loss << skewed;
      RecordProperty(testing::PrintToString(std::tuple(static_cast<int>(method), loss, skewed)),
                     std::to_string(covered / kTrials));
    }
  }
}

TEST(PoolingTest, NoiseIsClearAboutOnceInTwentyAmongStrategiesWithGaps) {
  constexpr int kTrials = 2000;
  RandomStream random(1, "pooled noise");
  double errors = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Grid baseline = DrawGrid(random, 0.1, false);
    std::vector<Sample> family(8);
    for (Sample& sample : family)
      sample = Pool(Minus(DrawGrid(random, 0.1, false), baseline)).by_seed;
    errors +=
        std::ranges::any_of(TestDifferences(family, IntervalMethod::kSkewness), &Difference::clear)
            ? 1
            : 0;
  }
  EXPECT_NEAR(errors / kTrials, 0.045, 0.015);
  RecordProperty("errors", std::to_string(errors / kTrials));
}

}  // namespace
}  // namespace foothold::reports
