// In a still world every agent arrives, or rightly gives up.
#include <algorithm>
#include <bit>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "runtime/links/link_source.h"
#include "sim/audit/inspector.h"
#include "sim/audit/jam.h"
#include "sim/audit/route_finder.h"
#include "sim/engine/contender.h"
#include "sim/oracle/contact_audit.h"

namespace foothold::sim {
namespace {

// The last tick on which an event, a script or churn does anything new.
Tick LastScheduledTick(const v1::Scenario& spec) {
  Tick last = 0;
  if (spec.has_churn())
    last = spec.churn().until_tick() > 0 ? spec.churn().until_tick() : spec.max_ticks();
  for (const v1::Agent& agent : spec.agents()) {
    for (const v1::Script::Step& step : agent.script().steps())
      last = std::max<Tick>(last, step.tick());
  }
  for (const v1::Event& event : spec.events()) last = std::max<Tick>(last, event.tick());
  // A recording may have gaps, so movers are over only once they have left.
  for (const v1::Movers& movers : spec.movers())
    last = std::max<Tick>(last, movers.until_tick() > 0 ? movers.until_tick() : spec.max_ticks());
  for (const v1::Body& body : spec.world().bodies()) {
    const double seconds = std::max(body.hinge().start_seconds(), body.loop().start_seconds());
    last = std::max(last, static_cast<Tick>(seconds * spec.tick_rate_hz()));
  }
  for (const uint32_t tick : spec.audit().restore_at_ticks()) last = std::max<Tick>(last, tick);
  return last;
}

class ArrivalInspector final : public Inspector {
 public:
  explicit ArrivalInspector(AuditedRun& run)
      : Inspector(run),
        last_scheduled_(LastScheduledTick(spec())),
        sound_driver_(StrategyOf(simulation().options().strategy).sound &&
                      spec().knowledge().loss() == 0),
        progress_(roster().size()) {}

  void AfterTick() override {
    if (geometry().changed() || map().version() != map_version_) finders_.clear();
    if (geometry().changed() || map().version() != map_version_ ||
        believed_map().version() != believed_version_) {
      still_since_ = now();
      believed_map().ListCellsThatDiffer(map(), misbelieved_);
    }
    // Without a sensor, the rest is sure to reach the believed map.
    if (!misbelieved_.empty() && !spec().knowledge().has_sensing()) still_since_ = now();
    map_version_ = map().version();
    believed_version_ = believed_map().version();
    planning_ = false;
    for (nav::AgentId id = 0; id < roster().size(); ++id) planning_ |= AwaitsPlanning(id);
    const int64_t before =
        std::exchange(local_expansions_, simulation().navigator().traffic_counts().expansions);
    untangling_ =
        2 * (local_expansions_ - before) >= spec().navigation().local_expansions_per_tick();
    for (nav::AgentId id = 0; id < roster().size(); ++id) Follow(id);
  }

  bool satisfied() const override {
    return now() - std::max(still_since_, last_scheduled_) >= spec().tick_rate_hz() &&
           std::ranges::all_of(progress_, &Progress::closed);
  }

  void Conclude() override {
    NoteIf(satisfied() || simulation().scenario_agents().all_arrived(), "calm.reached");
  }

 private:
  struct Progress {
    uint64_t orders = 0;            // Rises with each new goal or profile.
    std::set<nav::Cell> visited;    // Since its orders or the world last changed.
    double least_left = kInfinity;  // The least path left since it entered a new cell.
    uint64_t planned_on = 0;        // The latest version of the map that it has had a path for.
    Tick advanced_at = 0;           // When it last came to a new cell, or had less left.
    Tick planning_ticks = 0;        // Since then, with any agent waiting for a path or a check.
    Tick untangling_ticks = 0;      // Since then, with half of the traffic's budget spent.
    Tick no_path_ticks = 0;         // For which it has had "no path".
    bool excused = false;           // Since it last advanced.
    bool arrived = false;           // In the still world.

    bool closed() const { return arrived || excused; }
  };

  void Follow(nav::AgentId id) {
    const nav::Agent& agent = roster()[id];
    Progress& own = progress_[id];
    const uint64_t orders = agent.goal_generation + agent.profile_version;
    const bool disturbed =
        still_since_ == now() ||
        (agent.intent == nav::Intent::kChase && roster()[agent.quarry.slot].stride.distance > 0);
    if (orders != own.orders || disturbed || !agent.travelling()) {
      // Only arriving brings a crowd's agent new orders, and it may never stop travelling.
      const bool done_a_trip = static_cast<int>(id) >= spec().agents_size() && own.orders != 0 &&
                               (orders != own.orders || own.arrived) && !disturbed;
      own = {.orders = orders, .arrived = !agent.travelling() || done_a_trip};
    }
    if (!agent.travelling()) return;
    const auto& [path, progress] = roster().journeys()[id];
    // A path that is blocked says nothing of how far there is to go.
    const bool measurable = path && !simulation().oracle()->hazard(id);
    const double left = measurable ? path->length() - progress : kInfinity;
    // A search that began before the last change may be followed by one that finds a longer path.
    if (path && path->stamp().map_version > own.planned_on) {
      own.planned_on = path->stamp().map_version;
      own.least_left = kInfinity;
    }
    if (own.visited.insert(map().grid().CellAt(agent.body.feet.xy())).second ||
        left < own.least_left - ContactAudit::kTolerance) {
      own.least_left = left;
      own.advanced_at = now();
      own.planning_ticks = 0;
      own.untangling_ticks = 0;
      own.excused = false;
      if (!own.arrived) someone_advanced_at_ = now();
    }
    own.planning_ticks += planning_ ? 1 : 0;
    own.untangling_ticks += untangling_ ? 1 : 0;
    // From the air, or from where it has only just come, a way may yet be found.
    const bool settled = agent.body.grounded && own.advanced_at < now();
    own.no_path_ticks = agent.path.failure() && settled ? own.no_path_ticks + 1 : 0;
    if (!own.excused) Judge(id);
  }

  void Judge(nav::AgentId id) {
    Progress& own = progress_[id];
    const bool gave_up = roster()[id].path.failure() != nullptr;
    // A solid agent may have to wait for one that is slow, but no trip is endless.
    const bool solid = !spec().navigation().ghost_agents();
    const Tick since = std::max(own.advanced_at, solid ? someone_advanced_at_ : 0);
    // An agent with "no path" will do no more, once it has had time to look again.
    const bool is_done = own.no_path_ticks > 2 + spec().tick_rate_hz() / 2;
    if (!is_done && now() - since < Patience(id)) return;
    if (const char* excuse = Excuse(id)) {
      Note(excuse);
      own.excused = true;
      return;
    }
    Fail(
        Invariant::kAllArrive, id,
        std::format("has made no progress for {} ticks in a still world{}", now() - own.advanced_at,
                    gave_up ? ", and finds no path although there is one" : ""));
  }

  bool AwaitsPlanning(nav::AgentId id) const {
    const nav::Agent& agent = roster()[id];
    return agent.travelling() && !agent.path.failure() &&
           (!roster().journeys()[id].path || agent.path.hold_at() < kInfinity ||
            agent.path.held_by_guard() || agent.link.queued_ticks() > 0);
  }

  // Time to wait for the others, and to walk back over all the cells that it has been in. Planning
  // adds the time that it takes, up to a few searches of the whole map by every agent.
  Tick Patience(nav::AgentId id) const {
    if (spec().audit().has_patience_ticks()) return spec().audit().patience_ticks();
    const v1::Navigation& budget = spec().navigation();
    const size_t nodes = map().grid().size() * map().layers();
    const double tries = 2 + (budget.expansions_per_search() > 0 ? std::bit_width(nodes) : 0);
    const double work = 4.0 * static_cast<double>(nodes);
    const double planning = work / budget.expansions_per_tick() + work / budget.checks_per_tick() +
                            tries * (1 + budget.min_latency_ticks() +
                                     budget.latency_jitter_ticks() + budget.cooldown_ticks());
    const nav::Profile& profile = roster().profile(id);
    const double walk =
        2 * map().grid().cell_size * static_cast<double>(progress_[id].visited.size());
    const double seconds = 10 + walk / profile.speed + profile.speed / profile.body.acceleration;
    // The most that one search for a joint plan and one for a bypass may take.
    constexpr Tick kMostUntangling = 400000;
    return std::min(progress_[id].planning_ticks, static_cast<Tick>(planning * roster().size())) +
           std::min<Tick>(progress_[id].untangling_ticks,
                          kMostUntangling / budget.local_expansions_per_tick()) +
           static_cast<Tick>(seconds * spec().tick_rate_hz() + 4.0 * budget.wait_timeout_ticks());
  }

  // The situation that explains why the agent has not arrived, or null.
  const char* Excuse(nav::AgentId id) {
    const nav::Agent& agent = roster()[id];
    if (LiesOnScriptedAgent(id)) return "calm.barred";
    if (NeedsLift(id)) return "calm.waits_for_lift";
    if (agent.path.failure()) {
      if (!FinderOf(id).Find(agent.origin(), DestinationOf(id))) return "calm.cut_off";
      return IsCutOffAsBelieved(id) ? "calm.misinformed" : nullptr;
    }
    if (agent.path.waiting() && simulation().oracle()->believed().hazard(id) &&
        spec().navigation().response() == v1::Navigation::WAIT)
      return "calm.waits_for_obstacle";
    if (!roster().journeys()[id].path) return nullptr;
    if (simulation().oracle()->hazard(id) && agent.path.held_by_guard() && !agent.path.broken())
      return sound_driver_ ? nullptr : "calm.waits_for_flag";
    // A ghost passes through the others, but cannot take a hold that one of them has.
    const bool ghost = spec().navigation().ghost_agents();
    if (ghost && !agent.link.turned_away()) return nullptr;

    std::vector<JamMember> members = {MemberOf(id)};
    std::vector<Capsule> fixed;
    for (const nav::AgentId other : roster().ids()) {
      if (other == id) continue;
      members.push_back(MemberOf(other));
      if (members.back().finder == nullptr) fixed.push_back(members.back().body);
    }
    const auto is_in_the_way = [&](const Capsule& other) {
      // Where its way is not known, only an agent that it stands against counts.
      const JamMember& own = members.front();
      return own.path.empty() ? OverlapDepth(own.body, other) > -kWayMargin
                              : IsInTheWay(other, own.path, roster().profile(id).body);
    };
    if (std::ranges::any_of(fixed, is_in_the_way) &&
        !FinderOf(id).Find(agent.origin(), DestinationOf(id), fixed, ghost))
      return "calm.barred";
    const bool jammed =
        !ghost &&
        std::ranges::any_of(members | std::views::drop(1), is_in_the_way, &JamMember::body) &&
        !CanGetPast(members, 0);
    return jammed ? "calm.jammed" : nullptr;
  }

  // In a still world no lift will come.
  bool NeedsLift(nav::AgentId id) const {
    const auto& [path, progress] = roster().journeys()[id];
    const nav::Transit* transit = roster()[id].link.transit();
    const nav::Path::Segment* next = path ? path->NextLink(progress) : nullptr;
    return transit != nullptr ? links::IsRide(transit->link)
                              : next != nullptr && links::IsRide(next->leg.link);
  }

  bool IsCutOffAsBelieved(nav::AgentId id) const {
    const nav::Agent& agent = roster()[id];
    if (misbelieved_.empty()) return false;
    const Result<bool> connects =
        simulation().world().navigation().Connects(agent.profile, agent.origin(), agent.goal);
    return connects.ok() && !*connects;
  }

  RouteFinder& FinderOf(nav::AgentId id) {
    const nav::ProfileId profile = roster()[id].profile;
    return finders_.try_emplace(profile, map(), geometry(), profile).first->second;
  }

  Destination DestinationOf(nav::AgentId id) const {
    const nav::Agent& agent = roster()[id];
    if (agent.intent != nav::Intent::kChase) return {agent.goal};
    const Capsule quarry = CapsuleOf(roster(), agent.quarry.slot);
    // A chaser takes no notice of its quarry's smallest moves.
    return {Distance(quarry.feet, agent.goal) <= nav::kArrivalRadius ? agent.goal : quarry.feet,
            roster().ArrivalDistance(id), quarry.height};
  }

  JamMember MemberOf(nav::AgentId id) {
    const nav::Agent& agent = roster()[id];
    JamMember member = {CapsuleOf(roster(), id)};
    const bool crushed = geometry().Nearest(member.body, -ContactAudit::kTolerance) != nullptr;
    if (agent.self_driven() && !crushed) member.finder = &FinderOf(id);
    const auto& [path, progress] = roster().journeys()[id];
    if (!path) return member;
    member.destination = DestinationOf(id);
    // An agent that has made way may be far from its path, and round a corner.
    const RouteLeg back = {agent.origin(), path->PointAt(progress)};
    const std::optional<RouteLegs> way_back = Distance(back.from, back.to) > 2 * member.body.radius
                                                  ? FinderOf(id).Find(back.from, {back.to})
                                                  : RouteLegs{back};
    if (!way_back) return member;
    member.path = *way_back;
    path->ForEachLeg(progress, kInfinity, [&](const nav::Leg& leg, double /*begin*/) {
      const nav::Link* link =
          leg.travel == nav::Travel::kLink ? map().FindLink(leg.from, leg.link) : nullptr;
      if (link == nullptr) member.path.push_back({leg.from, leg.to, nav::IsOnFoot(leg.travel)});
      for (size_t i = 1; link != nullptr && i < link->course.size(); ++i)
        member.path.push_back({link->course[i - 1], link->course[i], false});
      return true;
    });
    return member;
  }

  // Whether the agent has fallen onto an agent that cannot be asked to move.
  bool LiesOnScriptedAgent(nav::AgentId id) const {
    constexpr double kLongestFallOfATick = 0.5;
    if (roster()[id].body.grounded || spec().navigation().ghost_agents()) return false;
    Capsule lower = CapsuleOf(roster(), id);
    lower.feet.z -= kLongestFallOfATick;
    for (nav::AgentId other = 0; other < roster().size(); ++other) {
      if (roster()[other].intent == nav::Intent::kSteered &&
          OverlapDepth(lower, CapsuleOf(roster(), other)) > 0)
        return true;
    }
    return false;
  }

  Tick last_scheduled_;
  bool sound_driver_;
  std::vector<Progress> progress_;                 // By agent.
  std::map<nav::ProfileId, RouteFinder> finders_;  // Made when needed, for the still world.
  uint64_t map_version_ = 0;
  uint64_t believed_version_ = 0;
  std::vector<nav::Cell> misbelieved_;  // Where the believed map differs from the true one.
  Tick still_since_ = 0;
  Tick someone_advanced_at_ = 0;  // Counts only agents that have yet to arrive.
  bool planning_ = false;         // On this tick.
  bool untangling_ = false;
  int64_t local_expansions_ = 0;
};

}  // namespace

std::unique_ptr<Inspector> InspectArrival(AuditedRun& run) {
  return std::make_unique<ArrivalInspector>(run);
}

}  // namespace foothold::sim
