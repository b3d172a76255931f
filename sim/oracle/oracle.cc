#include "sim/oracle/oracle.h"

#include <algorithm>
#include <utility>

namespace foothold::sim {

using nav::AgentId;
using nav::Hazard;

namespace {

// Where the rest of a walk begins: on the floor below, if the path's own has gone from under it.
Vec3 Footing(const nav::NavMap& map, const nav::Path& path, const Vec3& point) {
  const nav::Cell cell = map.grid().CellAt(point.xy());
  if (cell == map.grid().CellAt(path.segments().front().leg.from.xy())) return point;
  const int32_t feet_mm = nav::Millimetres(point.z);
  Vec3 footing = point;
  const nav::PatchView patch = map.PatchAt(point.xy());
  for (int layer = 0; layer < patch.size(); ++layer) {
    const nav::Surface& floor = patch[layer];
    if (map.walk_limits(path.profile()).Bears(floor, feet_mm)) return point;
    if (floor.floor_mm + floor.tilt_mm() < feet_mm && feet_mm < floor.ceiling_mm)
      footing.z = nav::Metres(floor.floor_mm);
  }
  return footing;
}

}  // namespace

Oracle::Oracle(const nav::NavMap& map, const nav::Roster& roster, size_t strategies,
               Tick first_scored_tick, bool partial_paths)
    : map_(map),
      roster_(roster),
      first_scored_tick_(first_scored_tick),
      partial_paths_(partial_paths),
      truths_(roster.size()),
      strategies_(strategies, {.flagged = std::vector<uint8_t>(roster.size())}),
      finder_(map) {}

void Oracle::Update(Tick now, std::span<const nav::CellChange> changes) {
  now_ = now;
  newly_invalid_.clear();
  GatherChanges(changes);
  for (AgentId agent = 0; agent < roster_.size(); ++agent) {
    const auto& [path, progress] = roster_.journeys()[agent];
    if (!path) continue;
    Truth& truth = truths_[agent];
    if (!truth.hazard) {
      if (!changed_.empty()) truth.hazard = FindHazard(agent, /*only_near_changes=*/true);
      if (truth.hazard) BeginEpisode(agent);
      continue;
    }
    // An invalid path heals by a change, or when the agent leaves the hazard behind. It does so by
    // reaching a hazard that lies at the end of a leg.
    bool may_differ = progress >= truth.hazard->at || HasPassedHazard(agent);
    path->ForEachLeg(
        progress, changed_.empty() ? progress : kInfinity, [&](const nav::Leg& leg, double) {
          may_differ = may_differ || IsNearChange(leg, map_.profile(path->profile()).footprint());
          return !may_differ;
        });
    if (may_differ) truth.hazard = FindHazard(agent, /*only_near_changes=*/false);
    if (!truth.hazard) EndEpisode(agent, /*met=*/false);
  }
}

void Oracle::GatherChanges(std::span<const nav::CellChange> changes) {
  changed_.clear();
  for (const nav::CellChange& change : changes) {
    const nav::Cell cell = change.cell;
    if (changed_.empty() || !changed_.back().Grown(1).Contains(cell)) changed_.emplace_back();
    changed_.back() = changed_.back().With(cell);
  }
}

bool Oracle::IsNearChange(const nav::Leg& leg, double radius) const {
  const Vec3 margin = {radius, radius, 0};
  const Vec3 low = Min(leg.from, leg.to) - margin;
  const Vec3 high = Max(leg.from, leg.to) + margin;
  return std::ranges::any_of(changed_, [&](const nav::CellRect& cells) {
    const Rect area = map_.grid().Area(cells);
    return low.x <= area.max.x && high.x >= area.min.x && low.y <= area.max.y &&
           high.y >= area.min.y && GapBetween(leg.from.xy(), leg.to.xy(), area) <= radius;
  });
}

std::optional<Hazard> Oracle::FindHazard(AgentId agent, bool only_near_changes) {
  const auto& [path, progress] = roster_.journeys()[agent];
  std::optional<Hazard> hazard;
  path->ForEachLeg(progress, kInfinity, [&](nav::Leg leg, double begin) {
    if (begin == progress && nav::IsOnFoot(leg.travel)) leg.from = Footing(map_, *path, leg.from);
    if (only_near_changes && !IsNearChange(leg, map_.profile(path->profile()).footprint()))
      return true;
    if (const std::optional<double> at = finder_.FirstBlocked(path->profile(), leg)) {
      hazard = {nav::IsOnFoot(leg.travel) ? Hazard::Kind::kBlocked : Hazard::Kind::kBrokenLink,
                begin + *at};
    }
    const std::optional<double> at = FirstCostlier(truths_[agent], leg);
    if (at && (!hazard || begin + *at < hazard->at))
      hazard = {Hazard::Kind::kCostlier, begin + *at};
    return !hazard;
  });
  return hazard;
}

std::optional<double> Oracle::FirstCostlier(const Truth& truth, const nav::Leg& leg) {
  std::optional<double> first;
  if (map_.uniform_cost() || leg.travel == nav::Travel::kLink) return first;
  ListCrossings(map_.grid(), leg, crossings_);
  for (const auto& [cell, at] : crossings_) {
    const auto listed = truth.costs.find(cell);
    const double was = listed != truth.costs.end() ? listed->second : 1;
    if (map_.cost(cell) > was) first = std::min(first.value_or(at), at);
  }
  return first;
}

void Oracle::Score(size_t strategy, const nav::Flags& flags) {
  if (now_ < first_scored_tick_) return;
  auto& [score, flagged] = strategies_[strategy];
  for (const AgentId agent : flags.suspect) {
    const Truth& truth = truths_[agent];
    if (!truth.hazard) {
      ++score.false_alarms;
    } else if (truth.episode_since && std::exchange(flagged[agent], 1) == 0) {
      --score.lapsed;
      ++score.detected;
      score.detected_at_once += *truth.episode_since == now_ ? 1 : 0;
      score.total_delay_ticks += now_ - *truth.episode_since;
      score.total_distance_left += truth.hazard->at - roster_.journeys()[agent].progress;
    }
  }
}

void Oracle::NoteProgress() {
  for (AgentId agent = 0; agent < roster_.size(); ++agent) {
    if (HasMetHazard(agent)) EndEpisode(agent, /*met=*/true);
  }
}

bool Oracle::HasPassedHazard(AgentId agent) const {
  const auto& [path, progress] = roster_.journeys()[agent];
  // A hazard may lie at the very end, which nobody goes beyond.
  return truths_[agent].hazard &&
         (progress > truths_[agent].hazard->at || (path && progress >= path->length()));
}

bool Oracle::HasMetHazard(AgentId agent) const {
  constexpr double kSlack = 0.1;  // A step may also steer back onto the path.
  return HasPassedHazard(agent) && roster_.journeys()[agent].progress - truths_[agent].hazard->at <=
                                       roster_[agent].stride.distance + kSlack;
}

void Oracle::BeginEpisode(AgentId agent) {
  newly_invalid_.push_back(agent);
  if (now_ < first_scored_tick_) return;
  truths_[agent].episode_since = now_;
  for (ScoredStrategy& strategy : strategies_) {
    ++strategy.score.episodes;
    strategy.score.broken_links += truths_[agent].hazard->kind == Hazard::Kind::kBrokenLink ? 1 : 0;
    ++strategy.score.lapsed;
    strategy.flagged[agent] = 0;
  }
}

void Oracle::EndEpisode(AgentId agent, bool met) {
  if (!std::exchange(truths_[agent].episode_since, std::nullopt)) return;
  if (observer_ != nullptr) observer_->OnEpisodeEnded(agent, met);
  if (!met) return;
  for (ScoredStrategy& strategy : strategies_) {
    if (strategy.flagged[agent] != 0) continue;
    --strategy.score.lapsed;
    ++strategy.score.missed;
  }
}

void Oracle::OnApplied(AgentId agent, const nav::Path& path) {
  Truth& truth = truths_[agent];
  if (!map_.uniform_cost()) NoteCosts(path, truth);
  truth.hazard = FindHazard(agent, /*only_near_changes=*/false);
  if (truth.hazard || !AnswersRequest(agent, path)) ++stale_paths_;
}

void Oracle::NoteCosts(const nav::Path& path, Truth& truth) {
  for (const nav::Path::Segment& segment : path.segments()) {
    ListCrossings(map_.grid(), segment.leg, crossings_);
    for (const auto& [cell, at] : crossings_) {
      if (map_.cost(cell) != 1) truth.costs[cell] = map_.cost(cell);
    }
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
  truths_[agent].hazard.reset();
  truths_[agent].costs.clear();
}

void DetectionScore::Persist(Archive& archive) {
  archive.Field("episodes", episodes)
      .Field("broken_links", broken_links)
      .Field("detected", detected)
      .Field("detected_at_once", detected_at_once);
  archive.Field("missed", missed).Field("lapsed", lapsed).Field("false_alarms", false_alarms);
  archive.Field("total_delay_ticks", total_delay_ticks)
      .Field("total_distance_left", total_distance_left);
}

void Oracle::Persist(Archive& archive) {
  archive.Each("truths", truths_)
      .Each("strategies", strategies_)
      .Field("stale_paths", stale_paths_);
}

}  // namespace foothold::sim
