// Student's intervals, the paired t-test, Holm's correction and the Clopper-Pearson bound. The unit
// is the seed. docs/metrics.md gives the method. Every function gives the same bits for the same
// input, and no result depends on the unit of the values.
#ifndef FOOTHOLD_REPORTS_STATS_STATISTICS_H_
#define FOOTHOLD_REPORTS_STATS_STATISTICS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace foothold::reports {

// Intervals cover 1 - kAlpha, and a family of tests has at most this chance of a false positive.
inline constexpr double kAlpha = 0.05;

// A value for each seed. It is absent where the run failed or the metric is undefined.
struct Sample : std::vector<std::optional<double>> {
  using vector::vector;

  // Set if the values are pooled from parts with gaps: the fewest seeds that any part had. Tests
  // and intervals then take their degrees of freedom from it.
  std::optional<size_t> measured_seeds;
};

struct Interval {
  double low = 0;
  double high = 0;

  bool Holds(double value) const { return low <= value && value <= high; }
  bool operator==(const Interval&) const = default;
};

struct Estimate {
  int count = 0;                     // Of the values behind it.
  std::optional<double> mean;        // Needs one value.
  std::optional<Interval> interval;  // Needs two. Equal values give a single point.

  std::optional<double> low() const { return interval ? interval->low : std::optional<double>(); }
  std::optional<double> high() const { return interval ? interval->high : std::optional<double>(); }
  bool operator==(const Estimate&) const = default;
};

// Requires a value. Values that cancel give exactly 0, and not a rounding error.
double Average(std::span<const double> values);
// The standard error of that mean. Requires two values.
double StandardError(std::span<const double> values);

// The mean, with Student's interval.
Estimate EstimateMean(const Sample& sample);

// The mean alone. Raising a value never lowers it, rounding included.
std::optional<double> MeanOf(const Sample& sample);

// Cuts the interval to `range`, but never past the mean.
Estimate Within(Estimate estimate, const Interval& range);

// The estimate of the same values times `factor`, which may be negative.
Estimate Scaled(Estimate estimate, double factor);

bool EqualButForRounding(double a, double b);

// `sum`, or 0 if it is within the rounding error of terms whose absolute values add up to `size`.
double WithoutResidue(double sum, double size);

// `a` minus `b`, on each seed for which both have a value. Values that differ only by rounding give
// exactly 0. Requires samples of one length.
Sample Minus(const Sample& a, const Sample& b);

// Whether the seeds are a random sample. They are not if the scenario draws nothing at random.
enum class Sampling { kRandom, kDeterministic };

// The two-sided t-test of a mean of 0. It gives 1 if there are not two values, or all are 0.
// Any other constant leaves t undefined. Counts often agree by chance, so a random sample then gets
// the exact sign test. A deterministic difference is certain, and gets 0.
double PValueOf(const Sample& differences, Sampling sampling = Sampling::kRandom);

struct Difference {
  Estimate estimate;
  double p = 1;       // For this difference alone.
  double holm_p = 1;  // Corrected for its family.

  bool clear() const { return holm_p <= kAlpha; }
  bool operator==(const Difference&) const = default;
};

// Tests each of these samples of differences against 0, as one family.
std::vector<Difference> TestDifferences(std::span<const Sample> family,
                                        Sampling sampling = Sampling::kRandom);

// Holm's step-down correction, in the order given.
std::vector<double> HolmCorrected(std::span<const double> p_values);

// The chance that Student's t lies further from 0 than `t`. Requires degrees_of_freedom >= 1.
double StudentTail(double t, int degrees_of_freedom);

// The one-sided Clopper-Pearson bound: an event that none of `runs` runs showed has at most this
// chance a run, with confidence 1 - kAlpha. Requires runs >= 1.
double ZeroEventBound(int runs);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STATS_STATISTICS_H_
