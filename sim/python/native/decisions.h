#ifndef FOOTHOLD_SIM_PYTHON_NATIVE_DECISIONS_H_
#define FOOTHOLD_SIM_PYTHON_NATIVE_DECISIONS_H_

#include <cstdint>
#include <string>
#include <utility>

#include "foothold/nav/obstacle.h"
#include "sim/python/native/binding.h"

namespace foothold::python {

// An obstacle on one tick. A copy, so that a strategy may keep it.
struct ObstacleCopy {
  static ObstacleCopy Of(const nav::Obstacle& obstacle, Tick now, double tick_seconds);
  bool operator==(const ObstacleCopy&) const = default;

  uint64_t id = 0;
  std::string kind;
  double age_seconds = 0;
  std::pair<Point, Point> extent;
  Point velocity;
};

}  // namespace foothold::python

#endif  // FOOTHOLD_SIM_PYTHON_NATIVE_DECISIONS_H_
