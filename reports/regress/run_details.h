// What a night records of a run of its library beyond the metrics, which pool all the agents.
#ifndef FOOTHOLD_REPORTS_REGRESS_RUN_DETAILS_H_
#define FOOTHOLD_REPORTS_REGRESS_RUN_DETAILS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace foothold::reports::regress {

// The floor on which a crowd's starts and goals are drawn.
struct CrowdFloor {
  double area = 0;        // Of the crowd's region, in m².
  double level_area = 0;  // Of all the floor that its body could stand on, reachable or not.
  bool confined = false;  // Its body does not fit the ways out of the region.
};

struct RunDetails {
  // The mean ticks of a trip, counted as for `mean_ticks_to_arrive`: of each named agent that had
  // one, and of all the crowds together.
  std::map<std::string, double> named_trip_ticks;
  std::optional<double> crowd_trip_ticks;
  std::vector<CrowdFloor> crowds;  // Those with any member.
};

using DetailsBySeed = std::map<uint64_t, RunDetails>;

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_RUN_DETAILS_H_
