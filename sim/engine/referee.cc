#include "sim/engine/referee.h"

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
  metrics.Set("lapsed", score.lapsed);
  metrics.Set("false_alarms", score.false_alarms);
  metrics.SetRatio("mean_delay_ticks", score.total_delay_ticks, score.detected);
  metrics.SetRatio("mean_distance_left", score.total_distance_left, score.detected);
  metrics.SetRatio("precision", score.detected, score.detected + score.false_alarms);
  metrics.SetRatio("recall", score.detected, score.detected + score.missed);
  metrics.Set("index_updates", work.index_updates);
  metrics.Set("checks", work.checks);
  metrics.Set("metadata_bytes", work.peak_metadata_bytes);
}

}  // namespace

Referee::Referee(const v1::Scenario& spec, const World& world, nav::Navigator& navigator,
                 std::optional<Oracle>& oracle, std::vector<Shadow> shadows)
    : spec_(spec),
      navigator_(navigator),
      oracle_(
          oracle.emplace(world.map(), navigator.roster(), 1 + shadows.size(), spec.warmup_ticks())),
      shadows_(std::move(shadows)),
      contacts_(world.collision(), navigator.roster(), !spec.navigation().ghost_agents()),
      regret_(world.map(), world.collision(), navigator.roster(), spec.navigation().planner()) {
  navigator.AddObserver(oracle_);
  for (const Shadow& shadow : shadows_) navigator.AddObserver(*shadow.strategy);
  if (spec.navigation().has_client()) {
    remote_.emplace(spec.navigation().client(), world.map(), world.collision(), ToSettings(spec),
                    navigator.roster());
  }
}

void Referee::ScoreFlags(const nav::Observation& observation, const nav::Flags& drivers_flags) {
  oracle_.Score(0, drivers_flags);
  for (size_t i = 0; i < shadows_.size(); ++i)
    oracle_.Score(i + 1, shadows_[i].strategy->Detect(observation));
}

void Referee::Inspect(Tick now) {
  oracle_.NoteProgress();
  contacts_.Inspect();
  const Tick period = spec_.navigation().regret_every_ticks();
  if (period > 0 && now >= spec_.warmup_ticks() && (now + 1) % period == 0) regret_.Sample();
  if (remote_) remote_->Update(now);
}

void Referee::Report(reports::RunResult& result) const {
  reports::MetricValues& metrics = result.metrics;
  metrics.Set("collisions", contacts_.collisions());
  metrics.Set("stale_results_applied", oracle_.stale_paths());
  metrics.SetRatio("mean_regret", regret_.total(), regret_.samples());
  if (remote_) {
    metrics.SetRatio("mean_correction", remote_->total_error(), remote_->corrections());
    metrics.Set("max_correction", remote_->max_error());
  }
  ReportStrategy(oracle_.score(0), navigator_.strategy().work(), metrics);
  for (size_t i = 0; i < shadows_.size(); ++i) {
    ReportStrategy(oracle_.score(i + 1), shadows_[i].strategy->work(),
                   result.shadow[shadows_[i].name]);
  }
}

void Referee::Persist(Archive& archive) {
  archive.Field("oracle", oracle_).Field("contacts", contacts_).Field("regret", regret_);
  if (remote_) archive.Field("remote", *remote_);
  for (const Shadow& shadow : shadows_)
    shadow.strategy->Persist(archive, navigator_.roster().journeys());
}

}  // namespace foothold::sim
