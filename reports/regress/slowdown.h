// Whether something takes longer than it did, beyond the noise of measuring it.
#ifndef FOOTHOLD_REPORTS_REGRESS_SLOWDOWN_H_
#define FOOTHOLD_REPORTS_REGRESS_SLOWDOWN_H_

#include <cstddef>
#include <optional>
#include <span>

#include "reports/regress/night.h"

namespace foothold::reports::regress {

inline constexpr size_t kLeastTimings = 3;
// The highest chance that any timing within the tolerance is reported as slower.
inline constexpr double kFalseSlowdowns = 0.01;

struct SlowdownTest {
  double tolerance = 0;  // As a share of the baseline's time.
  size_t timings = 1;    // How many are tested together.
  // The typical times of earlier nights on this machine, in order. A machine can be slow for a
  // whole night, which repeats within that night cannot show.
  std::span<const double> earlier;
};

struct Slowdown {
  double before = 0;  // Each is a TypicalTime.
  double now = 0;
  bool clear = false;
};

// The geometric mean. Requires a value.
double TypicalTime(std::span<const double> seconds);

// Times that have seeds are paired by seed. Nothing if there are fewer than kLeastTimings on a
// side.
std::optional<Slowdown> MeasureSlowdown(const Timing& before, const Timing& now,
                                        const SlowdownTest& test);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_SLOWDOWN_H_
