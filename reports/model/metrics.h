// Every metric, declared once. Results, tables, CSV columns and docs/metrics.md derive from here.
#ifndef FOOTHOLD_REPORTS_MODEL_METRICS_H_
#define FOOTHOLD_REPORTS_MODEL_METRICS_H_

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace foothold::reports {

enum class MetricGroup {
  kScore,
  kOutcome,
  kDetection,
  kStrategyCost,
  kPlanning,
  kClimbing,
  kWork,
  kWorld
};
enum class Better { kHigher, kLower, kNeither };

struct MetricInfo {
  std::string_view name;
  MetricGroup group;
  std::string_view unit;
  Better better;
  std::string_view meaning;
};

// clang-format off
inline constexpr auto kMetrics = [] {
  using enum MetricGroup;
  using enum Better;
  return std::to_array<MetricInfo>({
    {"score", kScore, "ratio", kHigher, "`safe_progress` divided by a sum: `time_spent`, plus `scoring.work_price` times `work` in seconds. Contenders are ranked by mean score."},
    {"efficiency", kScore, "ratio", kHigher, "`progress` divided by `time_spent`. It is 1 for agents that take the cheapest route at full speed, and can exceed 1 if a shortcut opens during the run."},
    {"progress", kScore, "s", kHigher, "Reference time earned. A finished trip earns the time of its cheapest route at full speed, and an unfinished trip the share of that time which it has covered."},
    {"safe_progress", kScore, "s", kHigher, "The `progress` of the trips in which the agent had no collision and was not struck."},
    {"time_spent", kScore, "s", kLower, "The time for which agents had an unfinished trip, weighted by the cost of the floor."},
    {"work", kScore, "µs", kLower, "The computation that the contender caused, in nominal microseconds: the count of each operation times its weight, summed."},
    {"max_tick_work", kScore, "µs", kLower, "The most `work` on one tick."},

    {"agents", kOutcome, "agents", kNeither, "Agents in the run."},
    {"arrived", kOutcome, "agents", kHigher, "Agents that have arrived. Under steady load, those that finished at least one trip."},
    {"arrival_rate", kOutcome, "share", kHigher, "`arrived` divided by the number of agents that have a goal."},
    {"trips", kOutcome, "trips", kHigher, "Arrivals at a goal. An agent that reaches several goals counts once for each."},
    {"trips_per_agent_minute", kOutcome, "1/min", kHigher, "Trips after the warm-up, divided by the minutes that agents spent travelling or waiting to travel."},
    {"mean_ticks_to_arrive", kOutcome, "ticks", kLower, "Ticks from getting a goal to reaching it. An unfinished trip counts with its ticks so far, so this is a lower bound unless `unfinished_trips` is 0."},
    {"unfinished_trips", kOutcome, "trips", kNeither, "Trips still under way when the run ended."},
    {"stranded", kOutcome, "agents", kLower, "Agents for which the map had no path when the run ended."},
    {"jammed", kOutcome, "agents", kLower, "Solid agents that had a path when the run ended, but could not get past other agents."},
    {"collisions", kOutcome, "events", kLower, "Times that an agent came into contact with something, as audited against the physical shapes."},
    {"struck", kOutcome, "events", kLower, "Times that a moving body began to shove an agent that was not standing on it."},
    {"guard_stops", kOutcome, "events", kLower, "Times that the guard found the way ahead blocked."},
    {"distance", kOutcome, "m", kNeither, "Horizontal distance travelled by all agents."},
    {"cost", kOutcome, "m", kNeither, "`distance`, with each part weighted by the cost that its cell had at the time."},
    {"pushed_distance", kOutcome, "m", kLower, "How far moving bodies shoved agents. A shove counts as a collision only if the body and the agent overlap."},
    {"waiting_ticks", kOutcome, "ticks", kLower, "Ticks spent standing still before reaching a goal, summed over agents."},
    {"traffic_waiting_ticks", kOutcome, "ticks", kLower, "The part of `waiting_ticks` spent waiting for other agents."},
    {"sidesteps", kOutcome, "events", kNeither, "Short detours that solid agents took around other agents."},
    {"ways_given", kOutcome, "events", kLower, "Times that a solid agent left its path, or the place where it stood, to let other agents pass."},
    {"joint_plans", kOutcome, "events", kNeither, "Times that solid agents were stuck, and set out on a joint plan to get one of them past the others."},
    {"wait_timeouts", kOutcome, "events", kLower, "Times that an agent waited so long for other agents, or for a link, that it looked for another route."},
    {"links_crossed", kOutcome, "links", kNeither, "Links that agents crossed to the end. A drop within `max_drop` does not count as a link."},
    {"links_failed", kOutcome, "links", kLower, "Links that agents began and did not finish."},
    {"link_waiting_ticks", kOutcome, "ticks", kLower, "The part of `waiting_ticks` spent in a queue for a link."},
    {"route_switches", kOutcome, "events", kLower, "Times that a new path left a valid old one by another way round an obstacle."},
    {"mean_chase_error", kOutcome, "m", kLower, "The distance from a chased agent to the point that its chaser is heading for, averaged over the ticks of all chases."},
    {"mean_regret", kOutcome, "m", kLower, "How much more the rest of a path costs than a fresh plan would. Sampled only with `navigation.regret_every_ticks`."},
    {"mean_correction", kOutcome, "m", kLower, "How far an update corrects the position that the client predicted for a travelling agent. Only with `navigation.client`."},
    {"max_correction", kOutcome, "m", kLower, "The largest correction of the client's prediction."},

    {"invalidations", kDetection, "episodes", kNeither, "Times that a valid path became invalid, or that a path was applied which only the believed map allows."},
    {"broken_link_episodes", kDetection, "episodes", kNeither, "Episodes whose first hazard was a broken link or drop."},
    {"detected", kDetection, "episodes", kHigher, "Episodes in which the strategy flagged the path, once the hazard was known."},
    {"detected_at_once", kDetection, "episodes", kHigher, "Episodes in which the strategy flagged the path on the first tick."},
    {"missed", kDetection, "episodes", kLower, "Episodes in which the guard or the agent reached a known hazard before any flag."},
    {"sensor_misses", kDetection, "episodes", kLower, "Episodes in which the guard or the agent reached the hazard before it was on the believed map."},
    {"lapsed", kDetection, "episodes", kNeither, "Episodes without a flag that ended harmlessly, or were still open when the run ended."},
    {"false_alarms", kDetection, "flags", kLower, "Flags on a path that is valid, both in truth and as believed. A path counts at most once on each tick."},
    {"mean_delay_ticks", kDetection, "ticks", kLower, "Ticks from the start of an episode to its first flag: the sum of the next two."},
    {"mean_ticks_until_known", kDetection, "ticks", kLower, "Over the detected episodes: ticks from the start until the path was invalid on the believed map."},
    {"mean_ticks_from_known", kDetection, "ticks", kLower, "Over the detected episodes: ticks from then to the first flag."},
    {"mean_distance_left", kDetection, "m", kHigher, "The length of path between the agent and the hazard, at the first flag."},
    {"precision", kDetection, "share", kHigher, "`detected` divided by the sum of `detected` and `false_alarms`."},
    {"recall", kDetection, "share", kHigher, "`detected` divided by the sum of `detected` and `missed`."},

    {"index_updates", kStrategyCost, "entries", kLower, "Entries that the strategy added to its records, or removed from them."},
    {"checks", kStrategyCost, "tests", kLower, "Records that the strategy examined, and cells that it swept."},
    {"metadata_bytes", kStrategyCost, "bytes", kLower, "The peak size of the strategy's records."},

    {"revalidations", kPlanning, "paths", kLower, "Flagged paths that were checked against the map."},
    {"revalidated_cells", kPlanning, "cells", kLower, "Cells that `revalidations` checked."},
    {"unbudgeted_cells", kPlanning, "cells", kLower, "Cells of paths that were checked outside the budget for revalidation: ahead of a waiting agent, for a repair, or to decide whether to keep an old path."},
    {"searches", kPlanning, "searches", kLower, "Searches begun."},
    {"replans", kPlanning, "searches", kLower, "Searches other than each agent's first."},
    {"needless_searches", kPlanning, "searches", kLower, "Searches that finished and changed nothing, because the agent kept the path that it had."},
    {"requests_merged", kPlanning, "requests", kNeither, "Requests answered with a neighbour's route, without a search."},
    {"expansions",  kPlanning, "nodes", kLower, "Nodes expanded by all searches."},
    {"max_tick_expansions", kPlanning, "nodes", kLower, "The most nodes expanded in one tick."},
    {"no_path_expansions", kPlanning, "nodes", kLower, "Nodes expanded by searches that found no path."},
    {"shortcut_sweeps", kPlanning, "sweeps", kLower, "Shortcuts that smoothing checked. No budget limits these checks."},
    {"planner_fallbacks", kPlanning, "searches", kLower, "Searches that `jps` or `dstar_lite` handed over to `astar`."},
    {"planner_evictions", kPlanning, "searches", kLower, "Kept searches that `dstar_lite` dropped because its pool was full."},
    {"planner_reuses", kPlanning, "searches", kHigher, "Searches for which `dstar_lite` reused a search that it had kept."},
    {"results_discarded", kPlanning, "searches", kLower, "Searches whose result was thrown away, including cancelled searches."},
    {"discard_rate", kPlanning, "share", kLower, "`results_discarded` divided by `searches`."},
    {"stale_results_applied", kPlanning, "paths", kLower, "Paths applied for an old goal or profile, or invalid on arrival. Audited outside the scheduler; always 0."},
    {"mean_latency_ticks", kPlanning, "ticks", kLower, "Ticks from requesting a path to getting the answer. An unanswered request counts with its ticks so far."},
    {"max_latency_ticks", kPlanning, "ticks", kLower, "The longest wait for the answer to a request."},
    {"unanswered_requests", kPlanning, "requests", kLower, "Requests still waiting or in flight when the run ended."},
    {"max_queue_depth", kPlanning, "requests", kLower, "The most requests left waiting for a worker after a tick."},
    {"queue_overflow_ticks", kPlanning, "ticks", kLower, "Ticks spent waiting to enter a full queue, summed over requests."},
    {"max_snapshots_held", kPlanning, "snapshots", kLower, "The most map snapshots held by searches at once."},
    {"max_permits_held", kPlanning, "permits", kNeither, "The most workers busy at once."},
    {"local_expansions", kPlanning, "nodes", kLower, "Nodes expanded in searches for a detour around other agents, or for a place to step aside. Not part of `expansions`."},
    {"max_tick_local_expansions", kPlanning, "nodes", kLower, "The most `local_expansions` on one tick."},

    {"actions_begun", kClimbing, "actions", kNeither, "Climbing actions that agents began. Each move from one anchor to the next is an action. The climbing metrics are absent unless a profile climbs."},
    {"actions_completed", kClimbing, "actions", kNeither, "Actions that ran to their end, or led into the next action."},
    {"actions_cancelled", kClimbing, "actions", kLower, "Actions that a script or the navigator interrupted, or whose hold or landing disappeared."},
    {"actions_failed", kClimbing, "actions", kLower, "Actions that were blocked, or that strayed too far from their trajectory."},
    {"refusals", kClimbing, "calls", kLower, "Calls that a climbing runtime refused, whether from a script or from an agent on a link."},
    {"warp_used", kClimbing, "m", kLower, "How far root motion was corrected to fit the world, horizontally plus vertically, over all actions."},
    {"max_warp_residual", kClimbing, "m", kLower, "The largest distance between where an action wanted the feet and where collisions let them go."},
    {"probes", kClimbing, "probes", kLower, "Times that an agent looked for an action to begin. Finding links is counted in `link_checks`."},
    {"queries_per_probe", kClimbing, "queries", kLower, "Collision queries that probes made, divided by `probes`."},

    {"work_checks", kWork, "tests", kLower, "Checks that the strategy made or declared, other than the cells that it swept."},
    {"work_index_updates", kWork, "entries", kLower, "Entries that the strategy added to its records, or removed from them."},
    {"work_footprints", kWork, "legs", kLower, "Legs of paths that the strategy tested against a few cells or tiles."},
    {"work_flood_nodes", kWork, "nodes", kLower, "Nodes that the strategy settled in searches of its own."},
    {"work_sweeps", kWork, "legs", kLower, "Legs that were swept, by the strategy, rechecks, searches or smoothing."},
    {"work_swept_rows", kWork, "rows", kLower, "Rows of cells under the swept legs."},
    {"work_swept_cells", kWork, "cells", kLower, "Cells under the swept legs."},
    {"work_uneven_cells", kWork, "cells", kLower, "Cells that were read one by one, because the ground under a leg was not all plain."},
    {"work_cost_lookups", kWork, "cells", kLower, "Cells on a centre line whose cost or floor was read."},
    {"work_searches", kWork, "searches", kLower, "Searches begun."},
    {"work_astar_expansions", kWork, "nodes", kLower, "Nodes that `astar` expanded, also when another planner fell back on it."},
    {"work_jps_expansions", kWork, "nodes", kLower, "Nodes that `jps` expanded."},
    {"work_dstar_expansions", kWork, "nodes", kLower, "Nodes that `dstar_lite` expanded or repaired."},
    {"work_mesh_expansions", kWork, "nodes", kLower, "Nodes that `navmesh` expanded."},
    {"work_mesh_builds", kWork, "chunks", kLower, "Chunks whose mesh `navmesh` built."},
    {"work_chunk_comparisons", kWork, "chunks", kLower, "Changed chunks that `dstar_lite` read, to repair a kept search."},
    {"work_region_cells", kWork, "cells", kLower, "Cells that were labelled, to learn whether a stranded agent has a route again."},
    {"work_link_checks", kWork, "moves", kLower, "The `link_checks` of a contender that changes a profile. Other contenders are not charged, since their links come with the map."},

    {"map_changes", kWorld, "versions", kNeither, "Times that the map got a new version."},
    {"link_checks", kWorld, "moves", kLower, "Walks and climbing moves that were simulated to find links and keep them up to date, including those for the initial map. No budget limits them."},
    {"obstacles", kWorld, "obstacles", kNeither, "Obstacles that churn scheduled."},
    {"obstacles_left_out", kWorld, "obstacles", kNeither, "Obstacles that churn generated but could not place."},
    {"spawns_deferred", kWorld, "spawns", kNeither, "Spawns that were delayed because an agent was in the way."},
  });
}();
// clang-format on

// Names one of kMetrics. A string literal converts to it, and a misspelt one does not compile.
class Metric {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  consteval Metric(const char* name) : index_(Find(name).value().index_) {}

  static constexpr std::optional<Metric> Find(std::string_view name) {
    for (size_t i = 0; i < kMetrics.size(); ++i) {
      if (kMetrics[i].name == name) return At(i);
    }
    return std::nullopt;
  }
  // Requires index < kMetrics.size().
  static constexpr Metric At(size_t index) { return {index, 0}; }

  constexpr size_t index() const { return index_; }
  constexpr const MetricInfo& info() const { return kMetrics[index_]; }
  bool operator==(const Metric&) const = default;

 private:
  constexpr Metric(size_t index, int /*tag*/) : index_(index) {}

  size_t index_;
};

// A value for each metric. A value is absent where it is undefined, such as the mean of no samples.
class MetricValues {
 public:
  std::optional<double> Get(Metric metric) const { return values_[metric.index()]; }

  template <typename Number>
  void Set(Metric metric, Number value) {
    values_[metric.index()] = static_cast<double>(value);
  }
  template <typename Numerator, typename Denominator>
  void SetRatio(Metric metric, Numerator numerator, Denominator denominator) {
    if (denominator != 0)
      Set(metric, static_cast<double>(numerator) / static_cast<double>(denominator));
  }

  bool operator==(const MetricValues&) const = default;

 private:
  std::array<std::optional<double>, kMetrics.size()> values_;
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_MODEL_METRICS_H_
