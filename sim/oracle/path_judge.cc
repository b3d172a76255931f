#include "sim/oracle/path_judge.h"

#include <algorithm>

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

void PathJudge::Update(std::span<const nav::CellChange> changes) {
  newly_invalid_.clear();
  GatherChanges(changes);
  for (AgentId agent = 0; agent < roster_.size(); ++agent) {
    const auto& [path, progress] = roster_.journeys()[agent];
    if (!path) continue;
    Truth& truth = truths_[agent];
    if (!truth.hazard) {
      if (!changed_.empty()) truth.hazard = FindHazard(agent, /*only_near_changes=*/true);
      if (truth.hazard) newly_invalid_.push_back(agent);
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
  }
}

void PathJudge::GatherChanges(std::span<const nav::CellChange> changes) {
  changed_.clear();
  for (const nav::CellChange& change : changes) {
    const nav::Cell cell = change.cell;
    if (changed_.empty() || !changed_.back().Grown(1).Contains(cell)) changed_.emplace_back();
    changed_.back() = changed_.back().With(cell);
  }
}

bool PathJudge::IsNearChange(const nav::Leg& leg, double radius) const {
  const Vec3 margin = {radius, radius, 0};
  const Vec3 low = Min(leg.from, leg.to) - margin;
  const Vec3 high = Max(leg.from, leg.to) + margin;
  return std::ranges::any_of(changed_, [&](const nav::CellRect& cells) {
    const Rect area = map_.grid().Area(cells);
    return low.x <= area.max.x && high.x >= area.min.x && low.y <= area.max.y &&
           high.y >= area.min.y && GapBetween(leg.from.xy(), leg.to.xy(), area) <= radius;
  });
}

std::optional<Hazard> PathJudge::FindHazard(AgentId agent, bool only_near_changes, double from,
                                            double to) {
  const auto& [path, progress] = roster_.journeys()[agent];
  std::optional<Hazard> hazard;
  path->ForEachLeg(std::max(progress, from), to, [&](nav::Leg leg, double begin) {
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

std::optional<double> PathJudge::FirstCostlier(const Truth& truth, const nav::Leg& leg) {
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

bool PathJudge::HasHazardAt(AgentId agent, double at) {
  constexpr double kBefore = 0.05;  // A walk may leave a blocked patch that it starts on.
  const nav::Path& path = *roster_.journey(agent).path;
  // A drop is nothing without its landing.
  double end = at + map_.profile(path.profile()).footprint();
  if (const auto& last = path.segments()[path.SegmentAt(end)];
      last.leg.travel == nav::Travel::kDrop)
    end = last.end;
  return FindHazard(agent, /*only_near_changes=*/false, at - kBefore, end).has_value();
}

bool PathJudge::HasPassedHazard(AgentId agent) const {
  const auto& [path, progress] = roster_.journeys()[agent];
  // A hazard may lie at the very end, which nobody goes beyond.
  return truths_[agent].hazard &&
         (progress > truths_[agent].hazard->at || (path && progress >= path->length()));
}

void PathJudge::OnApplied(AgentId agent, const nav::NavMap& planned_on) {
  Truth& truth = truths_[agent];
  for (const nav::Path::Segment& segment : roster_.journey(agent).path->segments()) {
    if (planned_on.uniform_cost()) break;
    ListCrossings(map_.grid(), segment.leg, crossings_);
    for (const auto& [cell, at] : crossings_) {
      if (planned_on.cost(cell) != 1) truth.costs[cell] = planned_on.cost(cell);
    }
  }
  truth.hazard = FindHazard(agent, /*only_near_changes=*/false);
}

}  // namespace foothold::sim
