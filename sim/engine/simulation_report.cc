// What a simulation says about itself.
#include <algorithm>
#include <format>
#include <vector>

#include "sim/engine/simulation.h"

namespace foothold::sim {
namespace {

void ReportPlanning(const nav::Navigator& navigator, reports::MetricValues& metrics) {
  const nav::SchedulerCounts& counts = navigator.scheduler().counts();
  // A search that is still in flight will never be applied either.
  const int64_t discarded = counts.discarded + navigator.scheduler().permits();
  metrics.Set("guard_stops", navigator.guard_stops());
  metrics.Set("revalidations", navigator.rechecks().revalidations());
  metrics.Set("revalidated_cells", navigator.rechecks().cells());
  metrics.Set("searches", counts.searches);
  metrics.Set("replans", counts.replans);
  metrics.Set("needless_searches", counts.needless);
  metrics.Set("requests_merged", counts.merged);
  metrics.Set("expansions", counts.expansions);
  metrics.Set("max_tick_expansions", counts.max_tick_expansions);
  metrics.Set("no_path_expansions", counts.no_path_expansions);
  metrics.Set("shortcut_sweeps", navigator.shortcut_sweeps());
  metrics.Set("planner_fallbacks", navigator.planner().counts().fallbacks);
  metrics.Set("planner_evictions", navigator.planner().counts().evictions);
  metrics.Set("planner_reuses", navigator.planner().counts().reuses);
  metrics.Set("results_discarded", discarded);
  metrics.SetRatio("discard_rate", discarded, counts.searches);
  metrics.Set("unbudgeted_cells", navigator.unbudgeted_cells());
  metrics.Set("max_queue_depth", counts.max_queue_depth);
  metrics.Set("queue_overflow_ticks", counts.overflow_ticks);
  metrics.Set("max_snapshots_held", counts.max_snapshots);
  metrics.Set("max_permits_held", counts.max_permits);
}

void ReportTraffic(const nav::TrafficCounts& counts, const nav::LinkCounts& links,
                   reports::MetricValues& metrics) {
  metrics.Set("links_crossed", links.crossed);
  metrics.Set("links_failed", links.failed);
  metrics.Set("link_waiting_ticks", links.waiting_ticks);
  metrics.Set("traffic_waiting_ticks", counts.waiting_ticks);
  metrics.Set("sidesteps", counts.sidesteps);
  metrics.Set("ways_given", counts.ways_given);
  metrics.Set("joint_plans", counts.joint_plans);
  metrics.Set("wait_timeouts", counts.timeouts + links.timeouts);
  metrics.Set("local_expansions", counts.expansions);
  metrics.Set("max_tick_local_expansions", counts.max_tick_expansions);
}

// Leaving out the requests that were never answered would make a starved budget look quick.
void ReportLatency(const nav::Scheduler& scheduler, Tick now, reports::MetricValues& metrics) {
  const std::vector<Tick> ages = scheduler.UnansweredAges(now);
  Tick total = scheduler.counts().total_latency_ticks;
  Tick longest = scheduler.counts().max_latency_ticks;
  for (const Tick age : ages) {
    total += age;
    longest = std::max(longest, age);
  }
  metrics.SetRatio("mean_latency_ticks", total, scheduler.counts().answers + std::ssize(ages));
  metrics.Set("max_latency_ticks", longest);
  metrics.Set("unanswered_requests", ages.size());
}

// A cell shows the highest floor that agents use, or else the ground.
reports::Scene::Cell Appearance(const World& world, const UsedFloors& used, nav::Cell cell) {
  using enum reports::Scene::Cell;
  const nav::NavMap& first = world.first_task_map();
  std::optional<int32_t> height_mm = world.ground_mm();
  bool was_floor = world.IsGround(cell);
  for (nav::Location at = {cell, 0}; first.surface(at) != nullptr; ++at.layer) {
    if (!used.Has(at)) continue;
    height_mm = first.surface(at)->floor_mm;
    was_floor = true;
  }
  for (nav::Location at = {cell, 0}; height_mm && world.map().surface(at) != nullptr; ++at.layer) {
    if (std::abs(world.map().surface(at)->floor_mm - *height_mm) <=
        world.map().walk_limits(0).step_mm)
      return world.map().cost(cell) > 1 ? kCostly : kFloor;
  }
  return was_floor ? kObstacle : kWall;
}

}  // namespace

reports::RunResult Simulation::Report() const {
  reports::RunResult result = {.scenario = scenario_.spec.name(),
                               .strategy = options_.strategy,
                               .seed = options_.seed,
                               .ticks = ticks_,
                               .state_hash = hash_};
  if (failure_) {
    result.status = reports::RunStatus::kFailed;
    result.failures = {std::format("tick {}: {}", ticks_, *failure_)};
    return result;
  }
  scenario_agents_->Report(ticks_, result);
  ReportPlanning(navigator(), result.metrics);
  ReportTraffic(navigator().traffic_counts(), navigator().link_counts(), result.metrics);
  climbers_->ReportMetrics(result);
  ReportLatency(navigator().scheduler(), ticks_, result.metrics);
  if (scorer_) scorer_->Report(result);
  result.metrics.Set("map_changes", world_->map().version());
  result.metrics.Set("link_checks", world_->navigation().link_checks());
  result.metrics.Set("obstacles", churn_->scheduled());
  result.metrics.Set("obstacles_left_out", churn_->left_out());
  result.metrics.Set("spawns_deferred", timeline_->spawns_deferred() + churn_->spawns_deferred() +
                                            movers_->spawns_deferred());
  return result;
}

reports::Scene Simulation::Picture() const {
  const nav::Grid& grid = world_->map().grid();
  reports::Scene scene = {grid.columns,          grid.rows, grid.cell_size, grid.origin,
                          IsDrawnYUp(scenario_), ticks_};
  const UsedFloors used(*world_, scenario_agents_->places());
  grid.all().ForEach(
      [&](nav::Cell cell) { scene.cells.push_back(Appearance(*world_, used, cell)); });
  const nav::Roster& roster = navigator().roster();
  for (nav::AgentId id = 0; id < roster.size(); ++id) {
    if (roster[id].intent == nav::Intent::kGone) continue;
    std::vector<Vec2>& line = scene.paths.emplace_back(1, roster[id].body.feet.xy());
    const auto& [path, progress] = roster.journeys()[id];
    if (!path) continue;
    for (const nav::Waypoint& waypoint : path->Between(progress, kInfinity))
      line.push_back(waypoint.position.xy());
  }
  return scene;
}

}  // namespace foothold::sim
