#ifndef FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_DELAY_METER_H_
#define FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_DELAY_METER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/nav/roster.h"

namespace foothold::python {

// Measures by how much the agents' expected arrivals slip: by standing, and by taking longer paths.
// That is most of what lowers a score, and unlike the score it needs no search.
class DelayMeter {
 public:
  // Call after each tick. Returns the agent-seconds that were lost in it, which may be negative.
  double Measure(const nav::Roster& roster, double tick_seconds);

 private:
  struct Estimate {
    uint64_t goal_generation = 0;
    double seconds_left = 0;
  };

  std::vector<std::optional<Estimate>> estimates_;  // By agent, from its trip's first path on.
};

}  // namespace foothold::python

#endif  // FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_DELAY_METER_H_
