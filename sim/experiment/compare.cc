#include "sim/experiment/compare.h"

#include <algorithm>
#include <format>
#include <functional>
#include <memory>
#include <utility>

#include "reports/format/transformed.h"
#include "runtime/core/spelling.h"
#include "runtime/nav_world/first_map.h"
#include "sim/engine/agents/crowd_region.h"
#include "sim/engine/contender.h"
#include "sim/experiment/build_info.h"
#include "sim/experiment/cpu_timer.h"
#include "sim/experiment/inputs.h"
#include "sim/experiment/parallel.h"

namespace foothold::sim {
namespace {

using reports::ComparisonRuns;
using reports::RunResult;
using scenarios::Scenario;

ComparisonRuns EmptyRuns(const Scenario& scenario, const CompareOptions& options) {
  ComparisonRuns runs = {.scenario = scenario.spec.name(),
                         .description = scenario.spec.description(),
                         .strategies = options.strategies,
                         .driver = options.driver,
                         .manifest = ThisBuild()};
  runs.manifest.resolved_scenario = scenarios::CanonicalText(scenario);
  runs.work_price = scenario.spec.scoring().work_price();
  runs.tick_rate_hz = scenario.spec.tick_rate_hz();
  runs.manifest.inputs = GatherInputs(scenario, options.strategies);
  for (int i = 0; i < options.seeds; ++i) runs.seeds.push_back(options.first_seed + i);
  runs.shadow_runs.resize(options.seeds);
  runs.closed_loop.assign(options.strategies.size(), runs.shadow_runs);
  if (options.timed)
    runs.cpu_seconds.assign(options.strategies.size(), std::vector<double>(options.seeds));
  runs.strategy_cpu_seconds = runs.cpu_seconds;
  return runs;
}

// The seed also picks the pieces of a grid's walls that churn may open.
bool WorldDependsOnSeed(const v1::Scenario& spec) {
  return MapDependsOnSeed(spec) || (spec.world().has_grid() && spec.churn().mix().open() > 0);
}

// Also fills in `first_map`, if there is one.
Status RefuseConfinedCrowds(const Scenario& scenario, const CompareOptions& options,
                            nav::FirstMap* first_map) {
  if (scenario.spec.crowds().empty() && first_map == nullptr) return {};
  const auto check = [&](size_t seed) -> Status {
    FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<Error> confined,
                              FindConfinedCrowds(scenario, options.first_seed + seed, first_map));
    return confined.empty() ? Status() : confined.front();
  };
  return RunInParallel(MapDependsOnSeed(scenario.spec) ? options.seeds : 1, options.jobs, check,
                       {});
}

// Contenders that have the same strategy share its shadow. `shadows` is by contender.
void NameShadowsAfterContenders(const std::vector<std::string>& shadows, ComparisonRuns& runs) {
  for (RunResult& run : runs.shadow_runs) {
    const auto by_strategy = std::exchange(run.shadow, {});
    for (size_t i = 0; i < shadows.size() && !by_strategy.empty(); ++i)
      run.shadow[runs.strategies[i]] = by_strategy.at(shadows[i]);
  }
}

}  // namespace

bool MapDependsOnSeed(const v1::Scenario& spec) {
  return spec.world().grid().has_generate() && !spec.world().grid().generate().has_seed();
}

Result<std::vector<Error>> FindConfinedCrowds(const Scenario& scenario, uint64_t seed,
                                              nav::FirstMap* first_map) {
  FOOTHOLD_ASSIGN_OR_RETURN(
      const std::unique_ptr<Simulation> simulation,
      Simulation::Create(scenario, {seed, "none", {}, /*scored=*/false, first_map}));
  std::vector<Error> confined = ConfinedCrowds(scenario, simulation->world());
  if (!MapDependsOnSeed(scenario.spec)) return confined;
  for (Error& error : confined)
    error.message = std::format("with seed {}, {}", seed, error.message);
  return confined;
}

Status PlayRun(const Scenario& scenario, const RunOptions& options, RunResult& result,
               reports::Scene* scene) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> simulation,
                            Simulation::Create(scenario, options));
  int64_t most_paths = -1;
  for (Tick next_look = 1; !simulation->finished();) {
    simulation->Step();
    if (scene == nullptr || simulation->ticks() != next_look) continue;
    next_look *= 2;
    const int64_t paths =
        std::ranges::count_if(simulation->navigator().roster().journeys(),
                              [](const nav::Journey& journey) { return journey.path.has_value(); });
    if (2 * paths > most_paths) *scene = simulation->Picture();
    most_paths = std::max(most_paths, paths);
  }
  result = simulation->Report();
  result.agents.clear();  // The unit of a comparison is the run.
  return {};
}

Result<RunTime> TimeRun(const Scenario& scenario, const RunOptions& options) {
  StrategyTimer timer;
  FOOTHOLD_ASSIGN_OR_RETURN(
      const std::unique_ptr<Simulation> simulation,
      Simulation::Create(
          scenario, {options.seed, options.strategy, {}, /*scored=*/false, options.first_map}));
  simulation->WatchStrategy(timer);
  const double start = ThreadCpuSeconds();
  while (!simulation->finished()) simulation->Step();
  const double seconds = ThreadCpuSeconds() - start - timer.overhead_seconds();
  return RunTime{std::max(seconds, timer.seconds()), timer.seconds()};
}

Result<reports::Metric> MetricToRankBy(const std::string& name) {
  const std::optional<reports::Metric> metric = reports::Metric::Find(name);
  if (metric && metric->info().better != reports::Better::kNeither) return *metric;
  if (metric)
    return Error{"usage", "",
                 "cannot rank by '" + name + "': neither more nor less of it is better"};
  const auto names = reports::Transformed(
      reports::kMetrics, [](const reports::MetricInfo& info) { return std::string(info.name); });
  return Error{
      "usage", "",
      "unknown metric '" + name + "' (see 'foothold list metrics')" + DidYouMean(name, names)};
}

Result<ComparisonRuns> Compare(const Scenario& scenario, const CompareOptions& options,
                               const Progress& progress) {
  ComparisonRuns runs = EmptyRuns(scenario, options);
  std::vector<std::string> shadows;
  for (const std::string& text : options.strategies) {
    FOOTHOLD_ASSIGN_OR_RETURN(const Contender contender, Contender::Read(text));
    FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<Scenario> changed, contender.ApplyTo(scenario));
    shadows.push_back(contender.strategy);
    runs.notes.push_back(contender.Notes(scenario, changed));
  }
  nav::FirstMap built_once;
  nav::FirstMap* first_map = WorldDependsOnSeed(scenario.spec) ? nullptr : &built_once;
  FOOTHOLD_RETURN_IF_ERROR(RefuseConfinedCrowds(scenario, options, first_map));

  std::vector<std::function<Status()>> tasks;
  for (size_t seed = 0; seed < runs.seeds.size(); ++seed) {
    tasks.emplace_back([&, seed] {
      return PlayRun(scenario,
                     {runs.seeds[seed], options.driver, shadows, /*scored=*/true, first_map},
                     runs.shadow_runs[seed], seed == 0 ? &runs.scene : nullptr);
    });
    for (size_t strategy = 0; strategy < runs.strategies.size(); ++strategy) {
      const RunOptions driven = {
          .seed = runs.seeds[seed], .strategy = runs.strategies[strategy], .first_map = first_map};
      RunResult& result = runs.closed_loop[strategy][seed];
      if (driven.strategy != options.driver)
        tasks.emplace_back([&, driven] { return PlayRun(scenario, driven, result); });
      if (!options.timed) continue;
      tasks.emplace_back([&, driven, strategy, seed]() -> Status {
        FOOTHOLD_ASSIGN_OR_RETURN(const RunTime time, TimeRun(scenario, driven));
        runs.cpu_seconds[strategy][seed] = time.cpu_seconds;
        runs.strategy_cpu_seconds[strategy][seed] = time.strategy_cpu_seconds;
        return {};
      });
    }
  }
  FOOTHOLD_RETURN_IF_ERROR(RunInParallel(
      tasks.size(), options.jobs, [&](size_t task) { return tasks[task](); }, progress));
  NameShadowsAfterContenders(shadows, runs);

  // Shadows change nothing, so the shadow runs are the driver's closed-loop runs too.
  for (size_t strategy = 0; strategy < runs.strategies.size(); ++strategy) {
    if (runs.strategies[strategy] != options.driver) continue;
    runs.closed_loop[strategy] = runs.shadow_runs;
    for (RunResult& run : runs.closed_loop[strategy]) run.shadow.clear();
  }
  return runs;
}

}  // namespace foothold::sim
