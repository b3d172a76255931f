#include "reports/stats/statistics.h"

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

Difference AgainstZero(const Sample& sample) { return TestDifferences({&sample, 1})[0]; }

double CoverageOf(const char* name, double mean, const Draw& draw) {
  constexpr int kTrials = 4000;
  RandomStream random(1, name);
  double covered = 0;
  for (int trial = 0; trial < kTrials; ++trial)
    covered += EstimateMean(DrawSample(random, draw)).interval->Holds(mean) ? 1 : 0;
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
  // Far out, one degree of freedom gives 2 / (pi t), and two give 1 / t^2.
  EXPECT_NEAR(StudentTail(1e20, 1) * 1e20, 0.63661977, 1e-8);
  EXPECT_NEAR(StudentTail(1e20, 2) * 1e40, 1, 1e-8);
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
  const Difference difference =
      AgainstZero(Minus({1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4},
                        {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0}));
  EXPECT_NEAR(*difference.estimate.mean, 1.58, 1e-12);
  EXPECT_NEAR(difference.p, 0.002833, 1e-6);
  EXPECT_NEAR(difference.estimate.interval->low, 0.7001, 1e-4);
  EXPECT_NEAR(difference.estimate.interval->high, 2.4599, 1e-4);
  EXPECT_TRUE(difference.clear());
}

TEST(StatisticsTest, CopesWithEmptySingleAndConstantSamples) {
  EXPECT_EQ(EstimateMean({std::nullopt}), Estimate{});
  EXPECT_EQ(EstimateMean({std::nullopt, 4.0}), (Estimate{1, 4.0}));
  EXPECT_EQ(EstimateMean(Sample(10, 0.1)), (Estimate{10, 0.1, Interval{0.1, 0.1}}));
  EXPECT_EQ(Within(EstimateMean({0.1, 0.9}), {0, 1}).interval, (Interval{0, 1}));
}

TEST(StatisticsTest, AConstantDifferenceGetsTheSignTestUnlessNothingIsRandom) {
  EXPECT_EQ(PValueOf({1e6}), 1);
  EXPECT_EQ(PValueOf({1, 1}), 0.5);
  EXPECT_EQ(PValueOf(Sample(6, -0.5)), 0.03125);
  EXPECT_EQ(PValueOf({1, 1}, Sampling::kDeterministic), 0);
  EXPECT_EQ(PValueOf({0, 0}, Sampling::kDeterministic), 1);
}

TEST(StatisticsTest, NoPValueDependsOnTheUnitOrOnWholeValues) {
  RandomStream random(1, "units");
  const Draw count = [](RandomStream& r) { return r.Poisson(1); };
  for (int trial = 0; trial < 500; ++trial) {
    const size_t seeds = 2 + random.Below(6);
    const std::vector<Sample> counts = {DrawSample(random, count, seeds),
                                        DrawSample(random, count, seeds)};
    for (const double unit : {1e-15, 0.37, 1e12}) {
      std::vector<Sample> other = counts;
      for (Sample& sample : other) {
        for (std::optional<double>& value : sample) value = (*value + 0.1) * unit;
      }
      EXPECT_NEAR(PValueOf(Minus(other[0], other[1])), PValueOf(Minus(counts[0], counts[1])), 1e-9);
    }
  }
}

TEST(StatisticsTest, ARoundingErrorDiffersByExactlyZero) {
  EXPECT_EQ(AgainstZero(Minus(Sample(10, 0.1 + 0.2), Sample(10, 0.3))),
            (Difference{{10, 0.0, Interval{0, 0}}, 1, 1}));
}

TEST(StatisticsTest, PairsOnlyTheSeedsThatBothHave) {
  const Estimate estimate =
      EstimateMean(Minus({1, std::nullopt, 3, 900}, {0, 500, 1, std::nullopt}));
  EXPECT_EQ(estimate.count, 2);
  EXPECT_EQ(estimate.mean, 1.5);
}

TEST(StatisticsTest, IntervalsCoverAsTheManualSays) {
  EXPECT_NEAR(CoverageOf("normal", 0, DrawNormal), 0.95, 0.01);
  EXPECT_NEAR(CoverageOf("counts", 2, [](RandomStream& r) { return r.Poisson(2); }), 0.95, 0.015);
  EXPECT_NEAR(CoverageOf("skewed", 1, [](RandomStream& r) { return r.Exponential(1); }), 0.9,
              0.015);
}

TEST(StatisticsTest, NoiseIsClearAtMostOnceInTwentyHoweverManyThePairs) {
  constexpr int kTrials = 2000;
  for (const size_t strategies : {2, 9}) {
    RandomStream random(1, "noise");
    double errors = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      std::vector<Sample> samples;
      std::vector<Sample> pairs;
      while (samples.size() < strategies) {
        const Sample next = DrawSample(random, DrawNormal);
        for (const Sample& earlier : samples) pairs.push_back(Minus(next, earlier));
        samples.push_back(next);
      }
      errors += std::ranges::any_of(TestDifferences(pairs), &Difference::clear) ? 1 : 0;
    }
    EXPECT_NEAR(errors / kTrials, 0.045, 0.015) << strategies;
    RecordProperty("noise_" + std::to_string(strategies), std::to_string(errors / kTrials));
  }
}

}  // namespace
}  // namespace foothold::reports
