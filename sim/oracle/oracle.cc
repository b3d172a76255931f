#include "sim/oracle/oracle.h"

#include <utility>

namespace foothold::sim {

using nav::AgentId;

Oracle::Oracle(const nav::NavMap& true_map, const nav::NavMap& believed_map,
               const nav::Roster& roster, size_t strategies, Tick first_scored_tick,
               bool partial_paths)
    : believed_map_(believed_map),
      roster_(roster),
      first_scored_tick_(first_scored_tick),
      partial_paths_(partial_paths),
      truth_(true_map, roster),
      episodes_(roster.size()),
      strategies_(strategies, {.flagged = std::vector<uint8_t>(roster.size())}) {
  if (&believed_map != &true_map) belief_.emplace(believed_map, roster);
}

void Oracle::Update(Tick now, std::span<const nav::CellChange> true_changes,
                    std::span<const nav::CellChange> believed_changes) {
  now_ = now;
  truth_.Update(true_changes);
  if (belief_) belief_->Update(believed_changes);
  for (const AgentId agent : truth_.newly_invalid()) BeginEpisode(agent);
  for (AgentId agent = 0; agent < roster_.size(); ++agent) {
    std::optional<Episode>& episode = episodes_[agent];
    if (!episode) continue;
    if (!episode->known_since && IsKnown(agent)) episode->known_since = now;
    if (!hazard(agent)) EndEpisode(agent, /*met=*/false);
  }
}

void Oracle::Score(size_t strategy, const nav::Flags& flags) {
  if (now_ < first_scored_tick_) return;
  auto& [score, flagged] = strategies_[strategy];
  for (const AgentId agent : flags.suspect) {
    // A flag before the hazard is known leads to nothing, so it is neither right nor wrong.
    if (!believed().hazard(agent)) {
      score.false_alarms += hazard(agent) ? 0 : 1;
      continue;
    }
    const std::optional<Episode>& episode = episodes_[agent];
    if (!episode || !episode->known_since || std::exchange(flagged[agent], 1) != 0) continue;
    --score.lapsed;
    ++score.detected;
    score.detected_at_once += episode->since == now_ ? 1 : 0;
    score.total_delay_ticks += now_ - episode->since;
    score.total_unknown_ticks += *episode->known_since - episode->since;
    score.total_distance_left += hazard(agent)->at - roster_.journeys()[agent].progress;
  }
}

void Oracle::NoteProgress() {
  for (AgentId agent = 0; agent < roster_.size(); ++agent) {
    if (HasMetHazard(agent)) EndEpisode(agent, /*met=*/true);
  }
}

bool Oracle::HasMetHazard(AgentId agent) const {
  constexpr double kSlack = 0.1;  // A step may also steer back onto the path.
  return truth_.HasPassedHazard(agent) && roster_.journeys()[agent].progress - hazard(agent)->at <=
                                              roster_[agent].stride.distance + kSlack;
}

bool Oracle::IsKnown(AgentId agent) {
  const std::optional<nav::Hazard>& believed_hazard = believed().hazard(agent);
  if (!believed_hazard || !hazard(agent)) return false;
  return believed_hazard->at == hazard(agent)->at ||
         truth_.HasHazardAt(agent, believed_hazard->at) ||
         belief_->HasHazardAt(agent, hazard(agent)->at);
}

void Oracle::BeginEpisode(AgentId agent) {
  if (now_ < first_scored_tick_) return;
  episodes_[agent] = {.since = now_};
  for (ScoredStrategy& strategy : strategies_) {
    ++strategy.score.episodes;
    strategy.score.broken_links += hazard(agent)->kind == nav::Hazard::Kind::kBrokenLink ? 1 : 0;
    ++strategy.score.lapsed;
    strategy.flagged[agent] = 0;
  }
}

void Oracle::EndEpisode(AgentId agent, bool met) {
  if (!episodes_[agent]) return;
  const bool was_known = episodes_[agent]->known_since.has_value();
  episodes_[agent].reset();
  if (observer_ != nullptr) observer_->OnEpisodeEnded(agent, met);
  if (!met) return;
  for (ScoredStrategy& strategy : strategies_) {
    if (strategy.flagged[agent] != 0) continue;
    --strategy.score.lapsed;
    ++(was_known ? strategy.score.missed : strategy.score.sensor_misses);
  }
}

void Oracle::OnApplied(AgentId agent, const nav::Path& path) {
  truth_.OnApplied(agent, believed_map_);
  if (belief_) belief_->OnApplied(agent, believed_map_);
  if (believed().hazard(agent) || !AnswersRequest(agent, path)) {
    ++stale_paths_;
  } else if (hazard(agent)) {
    BeginEpisode(agent);
  }
}

bool Oracle::AnswersRequest(AgentId agent, const nav::Path& path) const {
  constexpr double kSamePlace = 0.001;  // In metres.
  const nav::Agent& now = roster_[agent];
  const bool current = now.travelling() && path.stamp().request == now.searches.latest_request &&
                       path.stamp().goal_generation == now.goal_generation &&
                       path.stamp().profile_version == now.profile_version &&
                       path.profile() == now.profile;
  // The path's own ends are checked too, in case its stamp is wrong.
  const Vec3& end = path.segments().back().leg.to;
  return current &&
         Distance(path.segments().front().leg.from.xy(), now.origin().xy()) < kSamePlace &&
         (partial_paths_ || Distance(end.xy(), now.goal.xy()) <= roster_.ArrivalDistance(agent));
}

void Oracle::OnDropped(AgentId agent) {
  EndEpisode(agent, /*met=*/HasMetHazard(agent));
  truth_.OnDropped(agent);
  if (belief_) belief_->OnDropped(agent);
}

void DetectionScore::Persist(Archive& archive) {
  archive.Field("episodes", episodes)
      .Field("broken_links", broken_links)
      .Field("detected", detected)
      .Field("detected_at_once", detected_at_once);
  archive.Field("missed", missed).Field("lapsed", lapsed).Field("false_alarms", false_alarms);
  archive.Field("total_delay_ticks", total_delay_ticks)
      .Field("total_distance_left", total_distance_left);
  archive.Field("sensor_misses", sensor_misses).Field("total_unknown_ticks", total_unknown_ticks);
}

void Oracle::Persist(Archive& archive) {
  archive.Field("truth", truth_).Each("episodes", episodes_).Each("strategies", strategies_);
  archive.Field("stale_paths", stale_paths_);
  if (belief_) archive.Field("belief", *belief_);
  for (AgentId agent = 0; agent < roster_.size(); ++agent)
    archive.Require(!episodes_[agent] || hazard(agent), "an episode has no hazard");
}

}  // namespace foothold::sim
