#include "sim/engine/scoring/scorer.h"

#include <utility>

namespace foothold::sim {
namespace {

void ReportStrategy(const DetectionScore& score, const nav::Strategy::Work& work,
                    reports::MetricValues& metrics) {
  metrics.Set("invalidations", score.episodes);
  metrics.Set("broken_link_episodes", score.broken_links);
  metrics.Set("detected", score.detected);
  metrics.Set("detected_at_once", score.detected_at_once);
  metrics.Set("missed", score.missed);
  metrics.Set("sensor_misses", score.sensor_misses);
  metrics.Set("lapsed", score.lapsed);
  metrics.Set("false_alarms", score.false_alarms);
  metrics.SetRatio("mean_delay_ticks", score.total_delay_ticks, score.detected);
  metrics.SetRatio("mean_ticks_until_known", score.total_unknown_ticks, score.detected);
  metrics.SetRatio("mean_ticks_from_known", score.total_delay_ticks - score.total_unknown_ticks,
                   score.detected);
  metrics.SetRatio("mean_distance_left", score.total_distance_left, score.detected);
  metrics.SetRatio("precision", score.detected, score.detected + score.false_alarms);
  metrics.SetRatio("recall", score.detected, score.detected + score.missed);
  metrics.Set("index_updates", work.index_updates);
  metrics.Set("checks", work.checks);
  metrics.Set("metadata_bytes", work.peak_metadata_bytes);
}

TripScorer::Task TaskOf(const scenarios::Scenario& scenario, const World& world) {
  TripScorer::Task task = {.first_map = world.first_task_map(),
                           .map = world.task_map(),
                           .own_map = world.map(),
                           .world = world.collision(),
                           .tick_seconds = TickSeconds(scenario.spec),
                           .warmup_ticks = scenario.spec.warmup_ticks()};
  for (const std::string& name : world.profiles().names()) {
    const v1::Profile& profile = scenarios::ProfileNamed(scenario, name);
    task.link_cost_factors.push_back(profile.has_climbing() ? profile.climbing().cost_factor() : 1);
  }
  return task;
}

}  // namespace

Scorer::Scorer(const scenarios::Scenario& task, const v1::Scenario& spec, World& world,
               std::optional<Oracle>& oracle, std::vector<Shadow> shadows)
    : spec_(spec),
      world_(world),
      navigator_(world.navigation().navigator()),
      oracle_(oracle.emplace(world.map(), world.believed_map(), navigator_.roster(),
                             1 + shadows.size(), spec.warmup_ticks(),
                             spec.navigation().partial_paths())),
      shadows_(std::move(shadows)),
      contacts_(world.collision(), navigator_.roster(), !spec.navigation().ghost_agents()),
      switches_(world.believed_map(), navigator_.roster(), oracle_.believed()),
      trips_(TaskOf(task, world), navigator_.roster()),
      work_(WorkSoFar()),
      regret_(world.map(), world.collision(), navigator_.roster(), spec.navigation().planner()) {
  // It asks about a dropped path before the oracle forgets that.
  world.navigation().WatchPaths(switches_);
  world.navigation().WatchPaths(oracle_);
  for (Shadow& shadow : shadows_) world.navigation().WatchPaths(shadow.strategy);
  if (spec.navigation().has_client()) {
    remote_.emplace(spec.navigation().client(), world.believed_map(), world.collision(),
                    ToSettings(spec), navigator_.roster());
  }
}

void Scorer::ScoreFlags(const nav::Observation& observation, const nav::Flags& drivers_flags) {
  oracle_.Score(0, drivers_flags);
  for (size_t i = 0; i < shadows_.size(); ++i)
    oracle_.Score(i + 1, shadows_[i].strategy.Detect(observation));
}

void Scorer::Inspect(Tick now) {
  oracle_.NoteProgress();
  contacts_.Inspect();
  switches_.EndTick();
  trips_.EndTick(contacts_);
  work_.EndTick(WorkSoFar(), /*scored=*/now >= spec_.warmup_ticks());
  const Tick period = spec_.navigation().regret_every_ticks();
  if (period > 0 && now >= spec_.warmup_ticks() && (now + 1) % period == 0) regret_.Sample();
  if (remote_) remote_->Update(now);
}

WorkCounts Scorer::WorkSoFar() const {
  // The links of the scenario's own profiles come with the map, which is the same for all.
  return ToWorkCounts(navigator_.operations(),
                      world_.contender_changes_profiles() ? world_.navigation().link_checks() : 0);
}

void Scorer::ReportScore(reports::MetricValues& metrics) const {
  const TripTotals totals = trips_.Totals();
  work_.Report(metrics);
  metrics.Set("progress", totals.progress);
  metrics.Set("safe_progress", totals.safe_progress);
  metrics.Set("time_spent", totals.time_spent);
  if (totals.time_spent <= 0) return;
  const double price_of_work = spec_.scoring().work_price() * work_.microseconds() * 1e-6;
  metrics.SetRatio("efficiency", totals.progress, totals.time_spent);
  metrics.SetRatio("score", totals.safe_progress, totals.time_spent + price_of_work);
}

void Scorer::Report(reports::RunResult& result) const {
  reports::MetricValues& metrics = result.metrics;
  metrics.Set("collisions", contacts_.collisions());
  metrics.Set("struck", contacts_.strikes());
  metrics.Set("route_switches", switches_.count());
  ReportScore(metrics);
  metrics.Set("stale_results_applied", oracle_.stale_paths());
  metrics.SetRatio("mean_regret", regret_.total(), regret_.samples());
  if (remote_) remote_->Report(metrics);
  ReportStrategy(oracle_.score(0), navigator_.strategy().work(), metrics);
  for (size_t i = 0; i < shadows_.size(); ++i) {
    ReportStrategy(oracle_.score(i + 1), shadows_[i].strategy.strategy().work(),
                   result.shadow[shadows_[i].name]);
  }
}

void Scorer::Persist(Archive& archive) {
  archive.Field("oracle", oracle_).Field("contacts", contacts_).Field("regret", regret_);
  archive.Field("trips", trips_).Field("work", work_).Field("switches", switches_);
  if (remote_) archive.Field("remote", *remote_);
  for (Shadow& shadow : shadows_) shadow.strategy.Persist(archive, navigator_.roster().journeys());
}

}  // namespace foothold::sim
