#include "reports/statistics.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/core/random.h"
#include "tests/reports/study/sample_study.h"

namespace foothold::reports {
namespace {

using testing::DoubleNear;
using testing::Pointwise;
using Draw = std::function<double(RandomStream&)>;

Sample DrawSample(RandomStream& random, const Draw& draw, size_t seeds = 10) {
  Sample sample(seeds);
  for (std::optional<double>& value : sample) value = draw(random);
  return sample;
}

Difference AgainstZero(const Sample& sample) {
  return PairedDifferences(std::vector{sample, Sample(sample.size(), 0.0)})[0][1];
}

double Coverage(const char* name, double mean, const Draw& draw,
                IntervalMethod method = IntervalMethod::kBootstrap, size_t seeds = 10) {
  constexpr int kTrials = 1500;
  RandomStream random(1, name);
  double covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    covered += EstimateMean(DrawSample(random, draw, seeds), method).interval->Holds(mean) ? 1 : 0;
  }
  testing::Test::RecordProperty(name, std::to_string(covered / kTrials));
  return covered / kTrials;
}

TEST(StatisticsTest, StudentTailMatchesThePrintedTables) {
  EXPECT_NEAR(StudentTail(12.7062, 1), 0.05, 1e-6);
  EXPECT_NEAR(StudentTail(4.3027, 2), 0.05, 1e-5);
  EXPECT_NEAR(StudentTail(-2.2622, 9), 0.05, 1e-5);
  EXPECT_NEAR(StudentTail(4.7809, 9), 0.001, 1e-6);
  EXPECT_NEAR(StudentTail(2.7500, 30), 0.01, 1e-5);
  EXPECT_NEAR(StudentTail(1.9623, 1000), 0.05, 1e-4);
  EXPECT_EQ(StudentTail(0, 5), 1);
}

TEST(StatisticsTest, HolmStepsDownAndNeverReorders) {
  EXPECT_THAT(HolmCorrected(std::vector{0.01, 0.04, 0.03, 0.005}),
              Pointwise(DoubleNear(1e-12), {0.03, 0.06, 0.06, 0.02}));
  EXPECT_THAT(HolmCorrected(std::vector{0.9, 0.6}), testing::Each(1));
}

TEST(StatisticsTest, ZeroEventBoundIsTheExactBinomialOne) {
  EXPECT_NEAR(ZeroEventBound(1), 0.95, 1e-12);
  EXPECT_NEAR(ZeroEventBound(10), 1 - std::pow(0.05, 0.1), 1e-12);
  EXPECT_NEAR(ZeroEventBound(3000), 0.001, 1e-5);  // The rule of three.
}

// Cushny and Peebles's sleep data, on which Student worked the paired test: t = 4.0621, and the
// interval is 0.7001 to 2.4599.
TEST(StatisticsTest, MatchesTheWorkedPairedTest) {
  const std::vector<Sample> samples = {{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4},
                                       {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0}};
  const Difference difference = PairedDifferences(samples)[0][1];
  EXPECT_NEAR(*difference.estimate.mean, 1.58, 1e-12);
  EXPECT_NEAR(difference.significance.p, 0.002833, 1e-6);
  EXPECT_NEAR(difference.estimate.interval->low, 0.7001, 1e-4);
  EXPECT_GT(difference.estimate.interval->high, 2.6);  // Stretched towards the outlier.
  EXPECT_TRUE(difference.clear);
}

TEST(StatisticsTest, CopesWithEmptySingleConstantAndSparseSamples) {
  EXPECT_EQ(EstimateMean({std::nullopt}), Estimate{});
  EXPECT_EQ(EstimateMean({std::nullopt, 4.0}), (Estimate{1, 4.0}));
  EXPECT_EQ(EstimateMean(Sample(10, 0.1)), (Estimate{10, 0.1, Interval{0.1, 0.1}}));
  Sample sparse(10, 0.0);
  sparse[3] = 1;
  EXPECT_NEAR(EstimateMean(sparse).interval->high, 0.557, 0.1);  // Poisson's exact limit.
  EXPECT_FALSE(AgainstZero(sparse).clear);
}

TEST(StatisticsTest, FewSeedsNeedALargeSteadyDifference) {
  EXPECT_FALSE(AgainstZero({1e6}).clear);
  EXPECT_FALSE(AgainstZero({1, 1}).clear);
  EXPECT_FALSE(AgainstZero({0.5, 0.5, 0.5}).clear);
  EXPECT_TRUE(AgainstZero({1000, 1100, 1050}).clear);
  EXPECT_TRUE(AgainstZero(Sample(10, 1.0)).clear);
  EXPECT_TRUE(AgainstZero(Sample(10, 0.5)).clear);
}

TEST(StatisticsTest, ATwinOrARoundingErrorDiffersByExactlyZero) {
  const std::vector<Sample> samples = {Sample(10, 0.1 + 0.2), Sample(10, 0.3)};
  for (const auto& row : PairedDifferences(samples)) {
    EXPECT_THAT(row, testing::Each(Difference{{10, 0.0, Interval{0, 0}}, {1, 1}, false}));
  }
}

TEST(StatisticsTest, PairsOnlyTheSeedsThatBothHave) {
  const std::vector<Sample> samples = {{1, std::nullopt, 3, 900}, {0, 500, 1, std::nullopt}};
  const Estimate estimate = PairedDifferences(samples)[0][1].estimate;
  EXPECT_EQ(estimate.count, 2);
  EXPECT_EQ(estimate.mean, 1.5);
}

TEST(StatisticsTest, NeitherOrderNorATwinChangesADifference) {
  RandomStream random(1, "order");
  const std::vector<Sample> samples = {DrawSample(random, DrawNormal),
                                       DrawSample(random, DrawNormal),
                                       DrawSample(random, DrawNormal)};
  const auto table = PairedDifferences(samples);
  const auto other = PairedDifferences(std::vector{samples[2], samples[1], samples[0], samples[1]});
  for (size_t a = 0; a < 3; ++a) {
    for (size_t b = 0; b < 3; ++b) {
      EXPECT_EQ(table[a][b], other[2 - a][2 - b]);
      EXPECT_EQ(table[a][b].estimate.interval->low, -table[b][a].estimate.interval->high);
    }
  }
}

TEST(StatisticsTest, IntervalsCoverAbout95PercentAtTenSeeds) {
  EXPECT_NEAR(Coverage("normal", 0, DrawNormal), 0.955, 0.025);
  EXPECT_NEAR(Coverage("exponential", 1, [](RandomStream& r) { return r.Exponential(1); }), 0.955,
              0.025);
  EXPECT_NEAR(Coverage("counts", 2, [](RandomStream& r) { return r.Poisson(2); }), 0.955, 0.025);
}

TEST(StatisticsTest, TheFormulaCoversAsWellAsTheBootstrap) {
  constexpr IntervalMethod kFormula = IntervalMethod::kSkewness;
  const Draw skewed = [](RandomStream& r) { return r.Exponential(1); };
  EXPECT_NEAR(Coverage("normal", 0, DrawNormal, kFormula), 0.955, 0.025);
  EXPECT_NEAR(Coverage("exponential", 1, skewed, kFormula), 0.95, 0.025);
  EXPECT_NEAR(
      Coverage("counts", 2, [](RandomStream& r) { return r.Poisson(2); }, kFormula), 0.955, 0.025);
  EXPECT_NEAR(Coverage("many seeds", 1, skewed, kFormula, 300), 0.955, 0.02);
  // 0, 0, 0, 4 has the mean 1, the standard error 1 and the skewness 2 / sqrt(3).
  const Interval worked = *EstimateMean({0, 0, 0, 4}, kFormula).interval;
  EXPECT_NEAR(worked.low, 1 - 3.18245, 1e-4);
  EXPECT_NEAR(worked.high, 1 + 3.18245 + (2 * 3.18245 * 3.18245 + 1) / 6 / std::sqrt(3), 1e-4);
}

// A handful of events has too few outcomes for any interval to cover exactly 95%.
TEST(StatisticsTest, IntervalsOfSparseCountsErrOnTheWideSide) {
  EXPECT_GE(Coverage("sparse counts", 0.5, [](RandomStream& r) { return r.Poisson(0.5); }), 0.95);
}

TEST(StatisticsTest, NoiseIsClearAboutOnceInTwentyHoweverManyThePairs) {
  constexpr int kTrials = 5000;
  for (const size_t strategies : {2, 9}) {
    RandomStream random(1, "noise");
    double errors = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      std::vector<Sample> samples(strategies);
      for (Sample& sample : samples) sample = DrawSample(random, DrawNormal);
      double least = 1;
      for (const auto& row : PairedTests(samples)) {
        for (const Significance& test : row) least = std::min(least, test.holm_p);
      }
      errors += least <= kAlpha ? 1 : 0;
    }
    EXPECT_NEAR(errors / kTrials, kAlpha, 0.01) << strategies;
    RecordProperty("noise_" + std::to_string(strategies), std::to_string(errors / kTrials));
  }
}

TEST(StatisticsTest, AnUnevenLossOnEverySeedIsClearAmongNineStrategies) {
  const std::vector<double> losses = {30, 200, 50, 80, 40, 3500, 60, 45, 120, 70};
  RandomStream random(1, "power");
  std::vector<Sample> samples(9);
  for (Sample& sample : samples) sample = DrawSample(random, DrawNormal);
  for (size_t seed = 0; seed < losses.size(); ++seed) *samples[0][seed] -= losses[seed];
  const auto table = PairedDifferences(samples);
  for (size_t other = 1; other < samples.size(); ++other) EXPECT_TRUE(table[0][other].clear);
}

}  // namespace
}  // namespace foothold::reports
