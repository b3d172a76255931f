#include "sim/python/native/learning/delay_meter.h"

namespace foothold::python {

double DelayMeter::Measure(const nav::Roster& roster, double tick_seconds) {
  estimates_.resize(roster.size());
  double lost = 0;
  for (nav::AgentId id = 0; id < roster.size(); ++id) {
    const nav::Agent& agent = roster[id];
    std::optional<Estimate>& estimate = estimates_[id];
    const bool has_trip = agent.intent == nav::Intent::kGoal && !agent.arrived;
    if (!has_trip || (estimate && estimate->goal_generation != agent.goal_generation))
      estimate.reset();
    if (estimate) lost += tick_seconds;
    const auto& [path, progress] = roster.journeys()[id];
    if (!has_trip || !path) continue;
    const double seconds_left = (path->length() - progress) / roster.profile(id).speed;
    if (estimate) lost += seconds_left - estimate->seconds_left;
    estimate = {agent.goal_generation, seconds_left};
  }
  return lost;
}

}  // namespace foothold::python
