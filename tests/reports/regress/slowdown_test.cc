#include "reports/regress/slowdown.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "runtime/core/random.h"

namespace foothold::reports::regress {
namespace {

// A machine on which most runs vary by a few percent, and one in ten is disturbed.
class NoisyMachine {
 public:
  // Nearly normal, with a deviation of 1.
  double Bell() {
    double sum = 0;
    for (int i = 0; i < 12; ++i) sum += random_.Uniform(-0.5, 0.5);
    return sum;
  }

  // Paired times are those of seeds, which differ far more than repeats do.
  Timing Measure(double seconds, bool paired) {
    Timing timing;
    for (int i = 0; i < 9; ++i) {
      const double disturbance = random_.Chance(0.1) ? random_.Uniform(1, 1.5) : 1;
      timing.seconds.push_back(seconds * (paired ? 1.0 + i : 1.0) * std::exp(0.04 * Bell()) *
                               disturbance);
      if (paired) timing.seeds.push_back(i);
    }
    return timing;
  }

  // The share of nights on which any of `timings` is called slower, when each truly is by `factor`.
  double AlarmRate(double factor, double tolerance, size_t timings, bool paired) {
    constexpr int kNights = 1000;
    int alarms = 0;
    for (int night = 0; night < kNights; ++night) {
      bool alarm = false;
      for (size_t i = 0; i < timings; ++i) {
        const Timing before = Measure(1, paired);
        alarm |= MeasureSlowdown(before, Measure(factor, paired), {tolerance, timings})->clear;
      }
      alarms += alarm ? 1 : 0;
    }
    return static_cast<double>(alarms) / kNights;
  }

 private:
  RandomStream random_{1, "machine"};
};

TEST(SlowdownTest, FalseAlarmsAreAsRareAsPromisedAndRealOnesAreRaised) {
  for (const bool paired : {false, true}) {
    NoisyMachine machine;
    // The worst case: all are slower by just what is tolerated. Of 1000 nights, 10 ± 3 may be red.
    EXPECT_LE(machine.AlarmRate(1.2, 0.2, 10, paired), 2 * kFalseSlowdowns) << paired;
    EXPECT_EQ(machine.AlarmRate(1, 0.2, 10, paired), 0) << paired;
    EXPECT_GE(machine.AlarmRate(1.7, 0.2, 1, paired), 0.97) << paired;
  }
}

TEST(SlowdownTest, HistoryShowsTheNoiseOfWholeNights) {
  NoisyMachine machine;
  const auto night = [&](double factor) {
    return machine.Measure(factor * std::exp(0.2 * machine.Bell()), false);
  };
  std::vector<double> earlier;
  earlier.reserve(1030);
  for (int i = 0; i < 30; ++i) earlier.push_back(TypicalTime(night(1).seconds));
  int without_history = 0;
  int with_history = 0;
  int caught = 0;
  for (int i = 0; i < 1000; ++i) {
    const Timing before = night(1);
    const Timing now = night(1);
    without_history += MeasureSlowdown(before, now, {0.2})->clear ? 1 : 0;
    with_history += MeasureSlowdown(before, now, {0.2, 1, earlier})->clear ? 1 : 0;
    caught += MeasureSlowdown(before, night(10), {0.2, 1, earlier})->clear ? 1 : 0;
    earlier.push_back(TypicalTime(now.seconds));
  }
  EXPECT_GT(without_history, 100);
  EXPECT_LE(with_history, 10);
  EXPECT_GE(caught, 950);
}

TEST(SlowdownTest, AWorkedPair) {
  // The logarithms of the ratios are log 2 times 1, 2 and 3, so t is 2√3 with 2 degrees of freedom.
  // Its one-sided p is 0.037. Seed 9 has no partner.
  const Timing before = {.seconds = {1, 1, 1}, .seeds = {1, 2, 3}};
  const Timing now = {.seconds = {8, 2, 4, 100}, .seeds = {3, 1, 2, 9}};
  const Slowdown slowdown = MeasureSlowdown(before, now, {}).value();
  EXPECT_NEAR(slowdown.now, 4, 1e-9);
  EXPECT_FALSE(slowdown.clear);
  EXPECT_FALSE(MeasureSlowdown(before, {.seconds = {9, 9}, .seeds = {1, 2}}, {}).has_value());
}

}  // namespace
}  // namespace foothold::reports::regress
