#include <memory>
#include <string_view>

#include "sim/engine/scoring/work_meter.h"
#include "sim/engine/simulation.h"
#include "sim/experiment/cpu_timer.h"
#include "sim/plugins/strategy_check.h"

namespace foothold::sim {
namespace {

// Small scenarios give a strategy too little to do for its time to show.
constexpr std::string_view kBusyWarehouse = R"(
  max_ticks: 150 tick_rate_hz: 15
  world { grid { generate { width: 48 length: 32 warehouse {} } cell_size: 0.5 } }
  crowds { count: 60 on_arrival: NEW_GOAL }
  churn { obstacles_per_second: 8 mean_lifetime_seconds: 3 size_m: 1 keep_connected: true }
  navigation { ghost_agents: true })";

constexpr double kMicrosecondsToCall = 1;
constexpr double kMicrosecondsToLookAtAnAgent = 0.02;

// The microseconds that one nominal microsecond takes on this machine, in this build.
double MachineSlowness() {
  const nav::NavMap map({.columns = 64, .rows = 64}, {nav::Profile{}});
  nav::OperationCounts operations;
  nav::Sweeper sweeper(operations);
  CpuTimer timer;
  timer.Start();
  for (int i = 0; i < 4000; ++i)
    sweeper.Check(map, 0, {{1.5 + i % 61, 1.5 + i % 59}, {1.5 + i * 7 % 53, 1.5 + i * 11 % 47}});
  timer.Stop();
  return timer.seconds() * 1e6 / NominalMicroseconds(ToWorkCounts(operations));
}

Result<WorkFinding> TimeOnce(const std::string& strategy, const scenarios::Scenario& scenario,
                             uint64_t seed) {
  StrategyTimer timer;
  FOOTHOLD_ASSIGN_OR_RETURN(
      const std::unique_ptr<Simulation> simulation,
      Simulation::Create(scenario, {.seed = seed, .strategy = strategy, .scored = false}));
  simulation->WatchStrategy(timer);
  while (!simulation->finished()) simulation->Step();
  const nav::Navigator& navigator = simulation->navigator();
  const double looks = static_cast<double>(simulation->ticks()) * navigator.roster().size();
  return WorkFinding{
      .used = timer.seconds() * 1e6 / MachineSlowness(),
      .charged = NominalMicroseconds(ToWorkCounts(navigator.strategy().work().operations)),
      .allowance = kMicrosecondsToCall * static_cast<double>(timer.intervals()) +
                   kMicrosecondsToLookAtAnAgent * looks};
}

// Noise only ever adds time, so one run that passes is enough.
Result<WorkFinding> TimeUntilItPasses(const std::string& strategy,
                                      const scenarios::Scenario& scenario, uint64_t seed) {
  constexpr int kTries = 3;
  for (int tried = 1;; ++tried) {
    FOOTHOLD_ASSIGN_OR_RETURN(const WorkFinding finding, TimeOnce(strategy, scenario, seed));
    if (finding.passed() || tried == kTries) return finding;
  }
}

}  // namespace

Result<WorkFinding> CheckDeclaredWork(const std::string& strategy,
                                      const scenarios::Scenario* scenario, uint64_t seed) {
  const scenarios::Scenario warehouse =
      *scenarios::ParseScenario(kBusyWarehouse, scenarios::Format::kText, "busy_warehouse");
  FOOTHOLD_ASSIGN_OR_RETURN(const WorkFinding finding,
                            TimeUntilItPasses(strategy, warehouse, seed));
  if (!finding.passed() || scenario == nullptr) return finding;
  return TimeUntilItPasses(strategy, *scenario, seed);
}

}  // namespace foothold::sim
