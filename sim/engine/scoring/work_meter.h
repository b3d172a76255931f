// Turns the operations that the navigator counts into `work`.
#ifndef FOOTHOLD_SIM_ENGINE_SCORING_WORK_METER_H_
#define FOOTHOLD_SIM_ENGINE_SCORING_WORK_METER_H_

#include <array>
#include <cstdint>

#include "foothold/core/archive.h"
#include "foothold/nav/operations.h"
#include "reports/model/metrics.h"
#include "reports/model/work_weights.h"

namespace foothold::sim {

// A count for each of reports::kWorkWeights, in its order.
using WorkCounts = std::array<int64_t, reports::kWorkWeights.size()>;

WorkCounts ToWorkCounts(const nav::OperationCounts& operations, int64_t link_checks = 0);
double NominalMicroseconds(const WorkCounts& counts);

class WorkMeter {
 public:
  // `before_first_tick` is work that belongs to no tick, such as finding the first map's links.
  explicit WorkMeter(const WorkCounts& before_first_tick) : total_(before_first_tick) {}

  // Takes the counts since the run began. The work of a tick that is not `scored`, and all work
  // before that tick, is left out.
  void EndTick(const WorkCounts& total, bool scored);

  double microseconds() const { return NominalMicroseconds(Scored()); }
  void Report(reports::MetricValues& metrics) const;
  void Persist(Archive& archive);

 private:
  WorkCounts Scored() const;

  WorkCounts total_;
  WorkCounts left_out_{};
  double most_in_a_tick_ = 0;  // In microseconds.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_SCORING_WORK_METER_H_
