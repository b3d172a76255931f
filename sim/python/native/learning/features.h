// The environment's observation. docs/learning.md describes each number.
#ifndef FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_FEATURES_H_
#define FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_FEATURES_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foothold/nav/obstacle.h"
#include "foothold/nav/path.h"

namespace foothold::python {

// What an observation holds, beyond the numbers that all have.
struct FeatureChoice {
  size_t obstacles = 0;
  std::vector<std::string> kinds;
  bool detours = false;
};

// An agent whose path is invalid, as a strategy can know it.
struct Predicament {
  const nav::Journey& journey;
  nav::Hazard hazard;
  std::span<const nav::Obstacle> obstacles;
  Tick now = 0;
  double tick_seconds = 0;
  double speed = 0;  // Of the agent's profile.
  Tick invalid_ticks = 0;
  Tick waited_ticks = 0;
  bool waiting = false;
  std::optional<double> way_round;  // Its length, if it was looked for and found.
};

struct Feature {
  std::string name;
  double low = 0;
  double high = 0;
};

std::vector<Feature> ListFeatures(const FeatureChoice& choice);
// One number for each of ListFeatures(), clamped to its range.
std::vector<double> MeasureFeatures(const FeatureChoice& choice, const Predicament& predicament);

}  // namespace foothold::python

#endif  // FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_FEATURES_H_
