#include "runtime/nav/roster.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace foothold::nav {
namespace {

bool LiesOn(const Grid& grid, const Path& path) {
  return std::ranges::all_of(path.segments(), [&](const Path::Segment& segment) {
    return grid.Contains(grid.CellAt(segment.leg.from.xy())) &&
           grid.Contains(grid.CellAt(segment.leg.to.xy()));
  });
}

Vec2 HeadingAt(const Path& path, double along) {
  const Leg& leg = path.segments()[path.SegmentAt(along)].leg;
  return Normalized(leg.to.xy() - leg.from.xy());
}

// Whether a body that is in the air there has met a floor that ends sooner than the map says.
bool HasFallenOff(const NavMap& map, const Path& path, double progress) {
  const size_t segment = path.SegmentAt(progress);
  const auto travel = [&](size_t i) { return path.segments()[i].leg.travel; };
  return progress > 0 && path.stamp().map_version == map.version() &&
         travel(segment) == Travel::kWalk && (segment == 0 || travel(segment - 1) != Travel::kDrop);
}

}  // namespace

void Agent::Persist(Archive& archive) {
  archive.Field("intent", intent).Field("goal", goal).Field("quarry", quarry).Field("trail", trail);
  archive.Field("goal_generation", goal_generation).Field("goal_set_at", goal_set_at);
  archive.Field("profile", profile)
      .Field("profile_version", profile_version)
      .Field("arrived", arrived);
  archive.Field("body", body).Field("speed", speed).Field("transit", transit);
  archive.Field("radius", stride.radius).Field("height", stride.height);
  archive.Require(stride.radius ? *stride.radius > 0 && stride.height >= 2 * *stride.radius &&
                                      stride.height < kInfinity
                                : !stride.height,
                  "a capsule has no size");
  archive.Field("hold_at", hold_at).Field("path_broken", path_broken);
  archive.Field("repair_failed", repair_failed).Field("held_by_guard", held_by_guard);
  archive.Field("rerouted", rerouted).Field("turned_away", turned_away);
  archive.Field("queued_ticks", queued_ticks).Field("shuns_link", avoids_timed_out_links);
  archive.Field("tired_of", timed_out_links).Field("setbacks", link_penalties);
  archive.Field("latest_request", latest_request)
      .Field("search_cap", search_cap)
      .Field("failure", failure);
}

AgentId Roster::Add(const Agent& agent) {
  agents_.push_back(agent);
  journeys_.emplace_back();
  return size() - 1;
}

double Roster::ArrivalDistance(AgentId id) const {
  if (agents_[id].intent != Intent::kChase) return kArrivalRadius;
  return profile(id).body.radius + profile(agents_[id].quarry).body.radius + kCatchGap;
}

bool Roster::IsAtGoal(AgentId id) const {
  const Agent& agent = agents_[id];
  const Vec3 offset =
      (agent.intent == Intent::kChase ? agents_[agent.quarry].body.feet : agent.goal) -
      agent.body.feet;
  // Floors that an agent can stand on lie a whole body's height apart.
  return Length(offset.xy()) <= ArrivalDistance(id) && agent.body.grounded && !agent.transit &&
         std::abs(offset.z) < profile(id).body.height / 2;
}

void Roster::ApplyPath(AgentId id, Path path) {
  Journey& journey = journeys_[id];
  const double kept =
      journey.path ? Dot(HeadingAt(*journey.path, journey.progress), HeadingAt(path, 0)) : 0;
  const double speed = agents_[id].speed * std::max(0.0, kept);
  DropPath(id);
  agents_[id].speed = speed;
  journey.path = std::move(path);
  for (PathObserver* observer : observers_) observer->OnApplied(id, *journey.path);
}

void Roster::DropPath(AgentId id) {
  if (!journeys_[id].path) return;
  for (PathObserver* observer : observers_) observer->OnDropped(id);
  journeys_[id] = {};
  Agent& agent = agents_[id];
  agent.speed = 0;
  agent.hold_at = kInfinity;
  agent.path_broken = agent.repair_failed = agent.held_by_guard = agent.rerouted = false;
  agent.turned_away = agent.avoids_timed_out_links = false;
  agent.queued_ticks = 0;
}

void Roster::ReportStop(AgentId id) {
  for (PathObserver* observer : observers_) observer->OnStopped(id);
}

bool Roster::NoteSnag(AgentId id, const Path& path, double progress, double stopped_at) {
  constexpr double kMargin = 0.05;
  const Agent& agent = agents_[id];
  if (agent.stride.pushed > 0 || !(agent.body.grounded || HasFallenOff(map_, path, progress)))
    return false;
  Vec3 place = path.PointAt(stopped_at);
  bool clear = true;
  // A part of a segment is not clear if it ends in the blocked cell that the segment leaves.
  const double end = path.segments()[path.SegmentAt(stopped_at + kMargin)].end;
  path.ForEachLeg(progress, end, [&](Leg leg, double begin) {
    if (leg.travel == Travel::kDrop) {
      // It stands or falls as a whole. The ground is never to blame, but the ledge may be.
      leg = path.segments()[path.SegmentAt(begin)].leg;
      place = leg.to.z != 0 ? leg.to : leg.from;
    }
    clear = sweeper_.Probe(map_, path.profile(), leg).clear();
    return clear;
  });
  if (clear) snags_.push_back({path.profile(), place, HeadingAt(path, stopped_at)});
  return clear;
}

void Roster::Hash(Hasher& hasher) const {
  for (AgentId id = 0; id < size(); ++id) {
    const Agent& agent = agents_[id];
    Hasher own;  // So that the processor can work on several agents at once.
    agent.body.Hash(own);
    own.Add(agent.intent, agent.goal, agent.goal_generation, agent.profile, agent.arrived,
            agent.speed, agent.hold_at, agent.latest_request, journeys_[id].progress);
    if (journeys_[id].path) own.Add(journeys_[id].path->length());
    if (agent.transit) own.Add(agent.transit->end, agent.transit->fallen);
    if (agent.queued_ticks > 0) own.Add(agent.queued_ticks, agent.avoids_timed_out_links);
    for (const Location& start : agent.timed_out_links)
      own.Add(start.cell.x, start.cell.y, start.layer);
    for (const LinkPenalty& penalty : agent.link_penalties)
      own.Add(penalty.retry_at, penalty.avoided);
    hasher.Add(own.value());
  }
}

bool Roster::CanHold(const Agent& agent, const Journey& journey) const {
  const size_t profiles = map_.profiles().size();
  const auto is_finite = [](const Vec3& place) { return std::isfinite(Length(place)); };
  const bool in_range = is_finite(agent.goal) && is_finite(agent.origin()) &&
                        std::ranges::all_of(agent.trail, is_finite, &Waypoint::position) &&
                        agent.speed >= 0 && std::isfinite(agent.speed) &&
                        (!journey.path || LiesOn(map_.grid(), *journey.path));
  return in_range && agent.quarry < size() && agent.profile < profiles &&
         (!agent.transit || agent.transit->profile < profiles) &&
         (journey.path ? journey.path->profile() == agent.profile
                       : agent.hold_at == kInfinity || agent.hold_at <= journey.progress);
}

void Roster::Persist(Archive& archive) {
  archive.Each("agents", agents_).Each("journeys", journeys_).Field("snags", snags_);
  for (const Snag& snag : snags_) {
    archive.Require(snag.profile < map_.profiles().size() && std::isfinite(Length(snag.feet)),
                    "a snag is nowhere");
  }
  for (AgentId id = 0; id < size() && archive.ok(); ++id)
    archive.Require(CanHold(agents_[id], journeys_[id]),
                    "an agent refers to something that is not there");
}

}  // namespace foothold::nav
