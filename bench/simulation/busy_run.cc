#include "bench/simulation/busy_run.h"

#include <format>
#include <utility>

#include "foothold/core/check.h"

namespace foothold::bench {

scenarios::Scenario Workload::Load() const {
  std::string text = std::format(
      "seed: 1 max_ticks: 100000000 world {{ grid {{ {} }} }}"
      "crowds {{ count: {} on_arrival: NEW_GOAL }} navigation {{ planner: 'jps' }}",
      grid, agents);
  if (obstacles_per_second > 0)
    text += std::format("churn {{ obstacles_per_second: {} }}", obstacles_per_second);
  return *scenarios::ParseScenario(text, scenarios::Format::kText, "workload", {}, overrides);
}

std::string RoomsOfSide(int64_t side) {
  return std::format(
      "generate {{ width: {0} length: {0} rooms {{ room_size: 16 door_width: 4 }} }}", side);
}

BusyRun::BusyRun(const Workload& workload, std::vector<std::string> shadows)
    : scenario_(workload.Load()) {
  sim::RunOptions options = sim::RunOptions::Of(scenario_.spec);
  options.scored = !shadows.empty();
  options.shadows = std::move(shadows);
  simulation_ = *sim::Simulation::Create(scenario_, std::move(options));
}

void BusyRun::Step(int64_t ticks) {
  for (int64_t tick = 0; tick < ticks; ++tick) simulation_->Step();
  FOOTHOLD_CHECK(!simulation_->failure(), "a benchmark's run does not fail");
}

void BusyRun::WarmUp() {
  const nav::Navigator& navigator = simulation_->navigator();
  const nav::SchedulerCounts& counts = navigator.scheduler().counts();
  while (counts.searches - counts.replans < navigator.roster().size()) Step();
}

}  // namespace foothold::bench
