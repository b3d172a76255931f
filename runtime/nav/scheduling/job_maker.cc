#include "runtime/nav/scheduling/job_maker.h"

#include <algorithm>
#include <utility>

#include "runtime/geometry/forwarding_world.h"
#include "runtime/nav/scheduling/catching.h"
#include "runtime/nav/search/endpoints.h"

namespace foothold::nav {
namespace {

using Segment = Path::Segment;

// `along` or, if that lies inside a link, one of the link's ends.
double OutsideLinks(const Path& path, double along, double Segment::* end) {
  const Segment* link = path.NextLink(along);
  return link != nullptr && link->begin < along ? link->*end : along;
}

std::vector<Location> LinksToAvoid(const Agent& agent, bool round_queue) {
  std::vector<Location> starts;
  if (round_queue) starts = agent.searches.timed_out_links;
  for (const LinkPenalty& penalty : agent.searches.link_penalties) {
    if (penalty.avoided) starts.push_back(penalty.start);
  }
  return starts;
}

// The agent's goal, on its floor. A quarry that hangs out of reach is on none.
Vec3 GoalOnFloor(const NavMap& map, const Agent& agent) {
  const Vec3 below = OnFloorBelow(map, agent.profile, agent.goal);
  const bool in_reach = agent.goal.z - below.z < map.profile(agent.profile).body.height / 2;
  return in_reach || agent.intent != Intent::kChase ? below : agent.goal;
}

// Sweeps only the middle of a capsule, through the solids that a map shows. That is enough to tell
// whether a chaser could touch its quarry.
class WorldAsMapped final : public ForwardingWorld {
 public:
  WorldAsMapped(const CollisionWorld& world, const NavMap& map)
      : ForwardingWorld(&world), map_(map) {}

  std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion,
                           const QueryFilter& /*filter*/) const override {
    const int steps = 1 + Floor(Length(motion) * kSubcells / map_.grid().cell_size);
    for (int step = 0; step <= steps; ++step) {
      const Vec3 point = capsule.feet + Vec3{0, 0, capsule.height / 2} + motion * step / steps;
      const PatchView patch = map_.PatchAt(point.xy());
      const auto is_open = [height_mm = Millimetres(point.z)](const Surface& floor) {
        return floor.floor_mm < height_mm && height_mm < floor.ceiling_mm;
      };
      if (patch.size() > 0 && patch.Find(is_open) == nullptr) return Hit{1.0 * step / steps, point};
    }
    return std::nullopt;
  }

 private:
  const NavMap& map_;
};

NoPathReason ReasonFor(bool can_set_out, bool fits_at_goal) {
  if (!can_set_out) return NoPathReason::kStart;
  return fits_at_goal ? NoPathReason::kNoWay : NoPathReason::kGoal;
}

}  // namespace

void JobMaker::OnCommit(std::span<const CellChange> changes) {
  if (changes.empty()) return;
  for (Reachability& reachability : reachability_) reachability.OnCommit(changes);
}

void JobMaker::Fill(Job& job) {
  const AgentId id = job.query.agent;
  const Agent& agent = roster_[id];
  job.query.profile = agent.profile;
  if (agent.searches.response.value_or(settings_.response) == Response::kRepair &&
      agent.path.broken() && !agent.searches.repair_failed && FillRepair(job))
    return;

  job.cap = std::max(settings_.budget.expansions_per_search, agent.searches.cap);
  job.lead_in = {{agent.origin()}};
  job.lead_out = {{GoalOnFloor(map_, agent)}};
  const bool round_queue = agent.searches.avoids_timed_out_links && !agent.path.broken() &&
                           !agent.searches.timed_out_links.empty();
  if (IsStraightBest(id, job.lead_out.front().position)) {
    job.kind = Job::Kind::kStraight;
    job.round_queue = round_queue;
    return;
  }
  Route end = EndOfPath(id);
  const std::optional<Location> entry = EntryOf(id);
  job.no_path_reason = ReasonFor(entry.has_value(), !end.empty());
  if (settings_.partial_paths && !HasRoute(id)) {
    end.clear();
    if (const std::optional<Location> nearer = FindNearer(id, agent.origin()))
      end.push_back({map_.StandingPoint(agent.profile, *nearer)});
  }
  const std::optional<Exit> exit =
      end.empty() ? std::nullopt : FindExit(map_, agent.profile, end[0].position, 0, sweeper_);
  if (!entry || !exit) {
    job.kind = Job::Kind::kNoEndpoint;
    return;
  }
  job.query.start = *entry;
  job.query.goal = exit->node;
  job.round_queue = round_queue;
  job.query.avoided_links = LinksToAvoid(agent, round_queue);
  job.lead_out = std::move(end);
}

bool JobMaker::IsStraightBest(AgentId id, const Vec3& goal) {
  constexpr double kRounding = 1 + 1e-12;
  const Agent& agent = roster_[id];
  const Leg line = {agent.origin(), goal};
  const Sweep sweep = sweeper_.Probe(map_, agent.profile, line);
  return sweep.clear() && !sweep.starts_overlapping &&
         *sweeper_.Price(map_, agent.profile, line) <=
             map_.least_cost(agent.profile) * line.length() * kRounding;
}

std::optional<Location> JobMaker::EntryOf(AgentId id) {
  return FindEntry(map_, world_, roster_[id].profile, roster_[id].origin(), sweeper_);
}

Route JobMaker::EndOfPath(AgentId id) {
  const Agent& agent = roster_[id];
  if (agent.intent != Intent::kChase) {
    return trusts_map_
               ? EndOfPathTo(map_, agent.profile, agent.goal, kArrivalRadius, sweeper_)
               : EndOfPathTo(map_, world_, agent.profile, agent.goal, kArrivalRadius, sweeper_);
  }
  const std::optional<Vec3> place = EndOfChase(id);
  return place ? Route{{*place}} : Route{};
}

std::optional<Vec3> JobMaker::EndOfChase(AgentId id) {
  const Agent& agent = roster_[id];
  const std::optional<Location> entry = EntryOf(id);
  const auto may_reach = [&](Location at) {
    return !entry || !reachability_[agent.profile].RulesOut(*entry, at);
  };
  const std::optional<Exit> at_quarry =
      FindExit(map_, agent.profile, GoalOnFloor(map_, agent), 0, sweeper_);
  if (at_quarry && may_reach(at_quarry->node)) return at_quarry->end;
  const WorldAsMapped as_mapped(world_, map_);
  const CollisionWorld& known = trusts_map_ ? as_mapped : world_;
  const std::vector<Exit> near = CatchingPlaces(map_, known, roster_, id, 1, sweeper_, may_reach);
  if (!near.empty()) return near.front().end;
  // A straight line can pass where no standing point lies. A place behind a wall may be near enough
  // to the quarry, but the chaser would wait there in vain.
  return FittingPlace(
      map_, agent.profile, GoalOnFloor(map_, agent), roster_.ArrivalDistance(id), sweeper_,
      [&](const Vec3& feet) { return roster_.CanTouch(id, feet, agent.goal, known); });
}

bool JobMaker::HasOtherEnd(const Job& job) {
  const AgentId id = job.query.agent;
  return roster_[id].intent == Intent::kChase && job.kind == Job::Kind::kSearch && HasRoute(id) &&
         EndOfChase(id) != job.lead_out.front().position;
}

NoPathReason JobMaker::WhyNoPath(AgentId id) {
  return ReasonFor(EntryOf(id).has_value(), !EndOfPath(id).empty());
}

Route JobMaker::StraightRoute(AgentId id) {
  Route route = EndOfPath(id);
  if (route.empty()) route.push_back({roster_[id].goal});
  route.insert(route.begin(), {roster_[id].origin()});
  return route;
}

std::optional<Location> JobMaker::FindNearer(AgentId id, const Vec3& place) {
  const Agent& agent = roster_[id];
  if (!settings_.partial_paths) return std::nullopt;
  const std::optional<Location> entry = EntryOf(id);
  if (!entry) return std::nullopt;
  return reachability_[agent.profile].NearestTo(*entry, agent.goal,
                                                Distance(place, agent.goal) - kArrivalRadius);
}

bool JobMaker::HasRoute(AgentId id) {
  const ProfileId profile = roster_[id].profile;
  const Leg line = LegTo(StraightRoute(id), 1);
  if (AnyRouteJoins(map_, world_, profile, line, reachability_[profile], sweeper_)) return true;
  if (roster_[id].intent != Intent::kChase) return false;
  // That question may have labelled the regions, and so have shown a chaser a better end.
  const Leg other = LegTo(StraightRoute(id), 1);
  return other.to != line.to &&
         AnyRouteJoins(map_, world_, profile, other, reachability_[profile], sweeper_);
}

std::optional<Hazard> JobMaker::HazardAfter(const Path& path, double begin) {
  const Verdict verdict = CheckRemainder(map_, path, begin, sweeper_);
  checked_cells_ += verdict.cells;
  return verdict.hazard;
}

bool JobMaker::FillRepair(Job& job) {
  const AgentId id = job.query.agent;
  const Agent& agent = roster_[id];
  const auto& [path, progress] = roster_.journeys()[id];
  const std::optional<Hazard> first = HazardAfter(*path, progress);
  if (!first || path->stamp().goal_generation != agent.goal_generation) return false;

  // Room to swerve on either side of the hazards.
  const double margin = 2 * (map_.profile(agent.profile).footprint() + map_.grid().cell_size);
  const double leave = OutsideLinks(*path, std::max(progress, first->at - margin), &Segment::begin);
  double rejoin = first->at;
  std::optional<Exit> exit;
  while (!exit) {
    rejoin = OutsideLinks(*path, rejoin + margin, &Segment::end);
    if (rejoin >= path->length()) return false;
    if (const std::optional<Hazard> next = HazardAfter(*path, rejoin)) {
      rejoin = next->at;
    } else {
      exit = FindExit(map_, agent.profile, path->PointAt(rejoin), 0, sweeper_);
    }
  }
  const std::optional<Location> entry =
      FindEntry(map_, world_, agent.profile, path->PointAt(leave), sweeper_);
  if (!entry) return false;

  // Cap the repair: a distant way round is better found by a search for the whole path.
  const double cells = (rejoin - leave) / map_.grid().cell_size;
  job.kind = Job::Kind::kRepair;
  job.cap = static_cast<int64_t>(16 * cells * cells);
  job.query.start = *entry;
  job.query.goal = exit->node;
  job.query.avoided_links = LinksToAvoid(agent, /*round_queue=*/false);
  job.lead_in = path->Between(progress, leave);
  job.lead_out = path->Between(rejoin, kInfinity);
  return true;
}

}  // namespace foothold::nav
