#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <format>
#include <string>
#include <vector>

#include "reports/study/analysis/analysis.h"
#include "reports/study/analysis/settings.h"
#include "tests/reports/study/sample_study.h"

namespace foothold::reports {
namespace {

class DiagnosesTest : public testing::Test {
 protected:
  DiagnosesTest() { PlantNoise(study_, random_); }

  // Noise around `usual`, or around `unusual` for one strategy.
  void Shift(Metric metric, size_t strategy, double usual, double unusual) {
    Plant(study_, metric, [&](const RunPlace& at) {
      return (at.strategy == strategy ? unusual : usual) + random_.Uniform(0, 5);
    });
  }

  std::vector<Diagnosis> Diagnoses() const {
    const std::vector<Levels> chosen(3, Levels{0});
    return Diagnose(study_, AllSettings(study_, chosen), std::vector{AxisOf(study_, chosen, 0)},
                    Levels{0, 1, 2}, 0, Sampling::kRandom);
  }

  // "weights: b".
  std::vector<std::string> Raised() const {
    std::vector<std::string> raised;
    for (const Diagnosis& diagnosis : Diagnoses()) {
      for (const DiagnosedCase& found : diagnosis.cases)
        raised.push_back(std::format("{}: {}", diagnosis.code, found.subject));
    }
    return raised;
  }

  RandomStream random_{1, "diagnoses"};
  StudyRuns study_ =
      LevelStudy({.strategies = {"a", "b", "c"}, .factors = {{"crowd", {"20", "200"}}}});
};

TEST_F(DiagnosesTest, ShorterButCostlierPathsPointAtTheWeights) {
  Shift("distance", 1, 1000, 600);
  EXPECT_THAT(Raised(), testing::IsEmpty());
  Shift("cost", 1, 1000, 1400);
  EXPECT_THAT(Raised(), testing::ElementsAre("weights: b"));
  Plant(study_, "trips", [](const RunPlace&) { return 100; });
  const std::vector<Measurement> evidence = Diagnoses()[0].cases[0].evidence;
  EXPECT_EQ(evidence[0].quantity, "cost per trip");
  EXPECT_NEAR(evidence[0].subject, 14, 0.05);
  EXPECT_NEAR(*evidence[1].difference.mean, -4, 0.05);
  Shift("distance", 1, 1000, 1400);  // Longer and costlier is only a detour.
  EXPECT_THAT(Raised(), testing::IsEmpty());
}

TEST_F(DiagnosesTest, UnflaggedStopsPointAtWhatTheStrategysOtherFlagsShow) {
  Shift("guard_stops", 0, 0, 20);
  EXPECT_THAT(Raised(), testing::IsEmpty());
  Shift("missed", 0, 0, 20);
  EXPECT_THAT(Raised(), testing::IsEmpty());  // Like `none`, it flags nothing.
  Shift("detected", 0, 50, 50);
  EXPECT_THAT(Raised(), testing::ElementsAre("late_detection: a"));
  Shift("detected_at_once", 0, 40, 40);
  EXPECT_THAT(Raised(), testing::ElementsAre("dependency_region: a"));
}

TEST_F(DiagnosesTest, ABusierWorldIsNoSymptom) {
  for (const Metric metric :
       {Metric("guard_stops"), Metric("missed"), Metric("max_queue_depth"), Metric("trips")})
    Plant(study_, metric,
          [&](const RunPlace& at) { return 100 + 100 * at.Level(0) + random_.Uniform(); });
  Plant(study_, "cost", [](const RunPlace&) { return 0; });
  EXPECT_THAT(Raised(), testing::IsEmpty());
}

TEST_F(DiagnosesTest, FewerCompletionsWithALongerQueuePointAtTheBudget) {
  Shift("max_queue_depth", 2, 10, 80);
  EXPECT_THAT(Raised(), testing::IsEmpty());
  Shift("results_discarded", 2, 0, 60);
  EXPECT_THAT(Raised(), testing::IsEmpty());  // No request waits longer.
  Shift("mean_latency_ticks", 2, 1, 30);
  EXPECT_THAT(Raised(), testing::ElementsAre("budget: c"));
  EXPECT_THAT(Diagnoses()[0].advice,
              testing::ContainsRegex("expansions_per_tick.*discarded.*cooldown"));
}

TEST_F(DiagnosesTest, ACollapseAlongAFactorIsFound) {
  Plant(study_, "mean_latency_ticks", [](const RunPlace& at) { return at.Level(0); });
  Plant(study_, "max_queue_depth",
        [&](const RunPlace& at) { return 10 + 90 * at.Level(0) + random_.Uniform(); });
  Plant(study_, "trips", [&](const RunPlace& at) {
    return (at.strategy == 1 ? 100 - 50 * at.Level(0) : 100 + 50 * at.Level(0)) + random_.Uniform();
  });
  EXPECT_THAT(Raised(), testing::ElementsAre("budget: b at crowd=200"));
}

// The hardest case: one half of each symptom is really there, so chance need only give the other.
TEST_F(DiagnosesTest, NoiseRaisesOneInAtMostOneReportInTwenty) {
  constexpr int kTrials = 500;
  double errors = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    PlantNoise(study_, random_);
    for (const Metric metric : std::to_array<Metric>(
             {"cost", "guard_stops", "max_queue_depth", "detected", "mean_latency_ticks"})) {
      Plant(study_, metric, [&](const RunPlace& at) {
        return 1000 * (static_cast<double>(at.strategy) + at.Level(0)) + random_.Uniform();
      });
    }
    errors += Diagnoses().empty() ? 0 : 1;
  }
  EXPECT_LE(errors / kTrials, kAlpha);
  RecordProperty("errors", std::to_string(errors / kTrials));
}

}  // namespace
}  // namespace foothold::reports
