// How well `work` predicts CPU time, over every built-in strategy, response and planner.
//
// With FOOTHOLD_WORK_ROWS=FILE, each contender's time and counts are appended to that file, as the
// rows from which the weights are fitted.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <format>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "bench/simulation/busy_run.h"
#include "bench/support/measure.h"
#include "sim/engine/scoring/work_meter.h"
#include "sim/engine/strategies.h"
#include "sim/experiment/cpu_timer.h"

namespace foothold::bench {
namespace {

constexpr double kMostFactor = 1.5;

// Times the stages that `work` stands for: detection, the response and planning.
class StageTimer : public sim::TickWatcher, public sim::CpuTimer {
  void OnWorldUpdated() override { Start(); }
  void OnPlanned() override { Stop(); }
};

struct Measurement {
  std::vector<double> tick_seconds;
  sim::WorkCounts counts{};
};

// Each tick's time is the least of a few runs, which leaves out the machine's interruptions.
Measurement TimeTicks(const scenarios::Scenario& scenario, const std::string& strategy) {
  Measurement measured = {std::vector<double>(Sized(600, 2), kInfinity)};
  for (int64_t repeat = 0; repeat < Sized(3, 1); ++repeat) {
    StageTimer timer;
    const std::unique_ptr<sim::Simulation> simulation =
        *sim::Simulation::Create(scenario, {.seed = 1, .strategy = strategy, .scored = false});
    simulation->Watch(timer);
    for (double& least : measured.tick_seconds) {
      const double before = timer.seconds();
      simulation->Step();
      least = std::min(least, timer.seconds() - before);
    }
    measured.counts = sim::ToWorkCounts(simulation->navigator().operations());
  }
  return measured;
}

// Every contender's tick loops over the agents, whether or not there is work to do. The quickest
// ticks of `none` are only that.
double IdleTickSeconds(const Workload& workload) {
  std::vector<double> ticks = TimeTicks(workload.Load(), "none").tick_seconds;
  std::ranges::sort(ticks);
  return ticks[ticks.size() / 4];
}

void KeepRow(const std::string& contender, double microseconds, const sim::WorkCounts& counts) {
  const char* file = std::getenv("FOOTHOLD_WORK_ROWS");
  if (file == nullptr) return;
  std::ofstream rows(file, std::ios::app);
  rows << contender << ',' << microseconds;
  for (const int64_t count : counts) rows << ',' << count;
  rows << '\n';
}

// Of measured time to work, for each contender.
std::vector<double> Ratios(Workload workload) {
  const double idle = IdleTickSeconds(workload);
  std::vector<double> ratios;
  workload.overrides.resize(workload.overrides.size() + 2);
  for (const nav::PlannerInfo& planner : nav::Planners()) {
    for (const std::string response : {"REVALIDATE", "REPLAN", "REPAIR"}) {
      workload.overrides.rbegin()[0] = std::format("navigation.planner={}", planner.name);
      workload.overrides.rbegin()[1] = "navigation.response=" + response;
      const scenarios::Scenario scenario = workload.Load();
      for (const std::string& strategy : sim::PracticalStrategies()) {
        const Measurement measured = TimeTicks(scenario, strategy);
        double microseconds = 0;
        for (const double seconds : measured.tick_seconds) microseconds += (seconds - idle) * 1e6;
        ratios.push_back(microseconds / sim::NominalMicroseconds(measured.counts));
        KeepRow(std::format("{}:planner={}:response={}", strategy, planner.name, response),
                microseconds, measured.counts);
        if (IsTiny()) return ratios;
      }
    }
  }
  return ratios;
}

// Reports the one `scale` from work to time that fits best, and the worst `factor` that is left.
void VersusWork(benchmark::State& state, Workload workload) {
  workload.overrides.insert(workload.overrides.end(),
                            {"tick_rate_hz=15", "navigation.ghost_agents=true"});
  for (auto _ : state) {
    const auto [least, most] = std::ranges::minmax(Ratios(workload));
    state.counters["scale"] = std::sqrt(least * most);
    state.counters["factor"] = std::sqrt(most / least);
    if (std::sqrt(most / least) > kMostFactor)
      return Fail(state, std::format("work is off by a factor of {:.2f}", std::sqrt(most / least)));
  }
}

const Workload kWarehouse = {
    .grid = "generate { width: 64 length: 40 warehouse { aisle_width: 3 } } cell_size: 0.5",
    .agents = 30,
    .obstacles_per_second = 4,
    .overrides = {"profiles[0]={name: 'cart' radius: 0.45}", "crowds[0].profile=cart",
                  "churn.size_m=1", "churn.mean_lifetime_seconds=12", "churn.keep_connected=true"}};
// Doors open and are blocked, so some agents are stranded, and costs rise and fall.
const Workload kRoomsWithCosts = {
    .grid = "generate { width: 80 length: 80 rooms { room_size: 10 door_width: 2 } }",
    .agents = 30,
    .obstacles_per_second = 3,
    .overrides = {"churn.size_cells=2", "churn.mix={block: 3 open: 1 raise_cost: 2}"}};

BENCHMARK_CAPTURE(VersusWork, warehouse, kWarehouse)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(VersusWork, rooms_with_costs, kRoomsWithCosts)
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace foothold::bench
