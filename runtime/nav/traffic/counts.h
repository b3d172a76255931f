#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_COUNTS_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_COUNTS_H_

#include <cstdint>

#include "foothold/core/archive.h"

namespace foothold::nav {

// Statistics of solid agents avoiding one another.
struct TrafficCounts {
  int64_t waiting_ticks = 0;  // Counts only travelling agents.
  int64_t sidesteps = 0;
  int64_t ways_given = 0;
  int64_t joint_plans = 0;
  int64_t timeouts = 0;
  int64_t expansions = 0;
  int64_t max_tick_expansions = 0;

  void Persist(Archive& archive) {
    archive.Field("waiting_ticks", waiting_ticks).Field("sidesteps", sidesteps);
    archive.Field("ways_given", ways_given).Field("joint_plans", joint_plans);
    archive.Field("timeouts", timeouts);
    archive.Field("expansions", expansions).Field("max_tick_expansions", max_tick_expansions);
  }
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_COUNTS_H_
