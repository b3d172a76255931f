#include "sim/nightly/calibration.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "foothold/core/check.h"

namespace foothold::sim {

// Printing and reading numbers mixes arithmetic, branches and calls, as a run does. A tight loop
// would hardly feel a neighbour on the same core.
double TimeCalibration() {
  constexpr int kNumbers = 20000;
  std::array<char, 32> text{};
  const std::clock_t start = std::clock();
  for (int i = 1; i <= kNumbers; ++i) {
    const double number = 1e6 / i;
    std::snprintf(text.data(), text.size(), "%.17g", number);
    const double read = std::strtod(text.data(), nullptr);
    FOOTHOLD_CHECK(read == number, "17 digits give a number back");
  }
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace foothold::sim
