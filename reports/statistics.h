// Means, paired differences and bounds. The unit is the run. docs/metrics.md gives the method.
// Every function gives the same bits for the same input.
#ifndef FOOTHOLD_REPORTS_STATISTICS_H_
#define FOOTHOLD_REPORTS_STATISTICS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace foothold::reports {

// Intervals cover 1 - kAlpha, and a family of tests errs with about this probability.
inline constexpr double kAlpha = 0.05;

// A value for each seed. It is absent where the run failed or the metric is undefined.
struct Sample : std::vector<std::optional<double>> {
  using vector::vector;

  // Set if the values are partly filled in: the fewest seeds that any part of them really had.
  // Tests and intervals then take their degrees of freedom from it, and find no sweep.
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

  bool operator==(const Estimate&) const = default;
};

// Both stretch Student's interval towards a long tail, and are never narrower than it.
enum class IntervalMethod {
  kBootstrap,  // Studentised.
  kSkewness,   // What the bootstrap tends to, by formula. It takes a thousandth of the time.
};

// The bootstrap, unless so many intervals of so many seeds would take more than a few seconds.
IntervalMethod AffordableMethod(size_t intervals, size_t seeds);

Estimate EstimateMean(const Sample& sample, IntervalMethod method = IntervalMethod::kBootstrap);

// The mean alone.
std::optional<double> MeanOf(const Sample& sample);

// Cuts the interval to what is possible: no share is over 1, and what never was negative is not.
Estimate Bounded(Estimate estimate, bool never_negative, bool is_share);

bool EqualButForRounding(double a, double b);

// `sum`, or 0 if it is only what rounding leaves of terms whose sizes add up to `size`.
double WithoutResidue(double sum, double size);

// Seed by seed, where both have a value. Values that differ only by rounding give exactly 0.
// Requires samples of one length.
Sample Minus(const Sample& a, const Sample& b);

// Two-sided, for a mean of 0. It is 1 if there are not two values, or all are 0.
double PValueOf(const Sample& differences);

struct Significance {
  double p = 1;       // Two-sided, for this pair alone.
  double holm_p = 1;  // Corrected for all the pairs.

  bool operator==(const Significance&) const = default;
};

// [a][b] tests samples[a] against samples[b], over the seeds on which both have a value. Values
// that differ only by rounding count as equal. No entry depends on the order of the samples.
// Requires samples of one length.
std::vector<std::vector<Significance>> PairedTests(std::span<const Sample> samples);

struct Difference {
  Estimate estimate;
  Significance significance;
  bool clear = false;  // Never without holm_p <= kAlpha.

  bool operator==(const Difference&) const = default;
};

// [a][b] is samples[a] minus samples[b], paired and tested as by PairedTests.
std::vector<std::vector<Difference>> PairedDifferences(
    std::span<const Sample> samples, IntervalMethod method = IntervalMethod::kBootstrap);

// Tests each of these samples of differences against 0, as one family.
std::vector<Difference> TestDifferences(std::span<const Sample> family, IntervalMethod method);

// Whether it is clear in a family of its own.
bool IsClearAlone(const Sample& differences, IntervalMethod method);

// Holm's step-down correction, in the order given.
std::vector<double> HolmCorrected(std::span<const double> p_values);

struct Hypothesis {
  double p = 1;
  Sample differences;  // All that `p` rests on.
};

// The same, but tests of the very same differences count once, so that a strategy's twin costs no
// power. Those with nothing but 0 do not count.
std::vector<double> HolmCorrected(std::span<const Hypothesis> family);

// The chance that Student's t lies further from 0 than `t`. Requires degrees_of_freedom >= 1.
double StudentTail(double t, int degrees_of_freedom);

// An event that none of `runs` runs showed has at most this chance a run, with confidence
// 1 - kAlpha. Requires runs >= 1.
double ZeroEventBound(int runs);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STATISTICS_H_
