#include "reports/study/analysis/pooling.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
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

TEST(PoolingTest, GapsGiveThePseudoValuesOfTheJackknife) {
  const Grid grid = {{1, 5, 2, 8}, {998, 1002, 970, kGap}, {kGap, 3, kGap, 40}};
  const auto mean_without = [&](size_t seed) {
    double sum = 0;
    for (Sample setting : grid) {
      if (seed < setting.size()) setting[seed].reset();
      sum += *MeanOf(setting);
    }
    return sum / 3;
  };
  const Pooled pooled = Pool(grid);
  for (size_t seed = 0; seed < 4; ++seed)
    EXPECT_NEAR(*pooled.by_seed[seed], 4 * mean_without(4) - 3 * mean_without(seed), 1e-9);
  EXPECT_NEAR(*MeanOf(pooled.by_seed), mean_without(4), 1e-9);
  EXPECT_EQ(pooled.by_seed.measured_seeds, 2);
  EXPECT_EQ(Pool({Sample(3)}).by_seed, Sample(3));
}

TEST(PoolingTest, IntervalsCoverAbout95PercentWithSharedSeedsAndGaps) {
  constexpr int kTrials = 1000;
  for (const auto& [loss, skewed] : {std::pair(0.0, false), {0.2, false}, {0.2, true}}) {
    RandomStream random(1, "pooled");
    double covered = 0;
    for (int trial = 0; trial < kTrials; ++trial)
      covered +=
          EstimateMean(Pool(DrawGrid(random, loss, skewed)).by_seed).interval->Holds(250) ? 1 : 0;
    EXPECT_NEAR(covered / kTrials, 0.955, 0.03) << loss << skewed;
    RecordProperty(testing::PrintToString(std::pair(loss, skewed)),
                   std::to_string(covered / kTrials));
  }
}

TEST(PoolingTest, NoiseIsClearAtMostOnceInTwentyAmongStrategiesWithGaps) {
  constexpr int kTrials = 2000;
  RandomStream random(1, "pooled noise");
  double errors = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Grid baseline = DrawGrid(random, 0.1, false);
    std::vector<Sample> family(8);
    for (Sample& sample : family)
      sample = Pool(Minus(DrawGrid(random, 0.1, false), baseline)).by_seed;
    errors += std::ranges::any_of(TestDifferences(family), &Difference::clear) ? 1 : 0;
  }
  EXPECT_LE(errors / kTrials, kAlpha);
  RecordProperty("errors", std::to_string(errors / kTrials));
}

TEST(PoolingTest, FiveSeedsOfTenCountAsFive) {
  const auto p_of = [](Sample wins) {
    wins.resize(10);
    return PValueOf(Pool({Sample(10, 0.0), wins}).by_seed);
  };
  EXPECT_EQ(p_of(Sample(5, 0.5)), 0.0625);  // The sign test, on five seeds.
  const Sample single_seeds = Pool({{1, kGap}, {kGap, 5}}).by_seed;
  EXPECT_EQ(EstimateMean(single_seeds), (Estimate{2, 3}));
  EXPECT_EQ(PValueOf(single_seeds), 1);
}

// The worst case: all the noise is in the setting that lacks seeds.
TEST(PoolingTest, TestsAndIntervalsErrOnTheSafeSideWhenASettingHasHalfTheSeeds) {
  constexpr int kTrials = 4000;
  for (const auto& [own, all] : {std::pair<size_t, size_t>(5, 10), {2, 4}}) {
    RandomStream random(1, "half");
    double clear = 0;
    double covered = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      Grid grid = {Sample(all, 0.0), Sample(all)};
      for (size_t seed = 0; seed < own; ++seed) grid[1][seed] = DrawNormal(random);
      const Sample differences = Minus(Pool(grid).by_seed, Sample(all, 0.0));
      clear += PValueOf(differences) <= kAlpha ? 1 : 0;
      covered += EstimateMean(differences).interval->Holds(0) ? 1 : 0;
    }
    EXPECT_LE(clear / kTrials, kAlpha) << own;
    EXPECT_NEAR(covered / kTrials, 0.965, 0.015) << own;
    RecordProperty("of_" + std::to_string(all),
                   testing::PrintToString(std::pair(clear / kTrials, covered / kTrials)));
  }
}

}  // namespace
}  // namespace foothold::reports
