// In a still world every agent arrives, or rightly gives up.
#include <algorithm>
#include <bit>
#include <format>
#include <set>
#include <vector>

#include "sim/audit/inspector.h"
#include "sim/audit/route_finder.h"
#include "sim/engine/strategies.h"
#include "sim/oracle/contact_audit.h"

namespace foothold::sim {
namespace {

// After it, no event, script or churn does anything new.
Tick LastScheduledTick(const v1::Scenario& spec) {
  Tick last = 0;
  if (spec.has_churn())
    last = spec.churn().until_tick() > 0 ? spec.churn().until_tick() : spec.max_ticks();
  for (const v1::Agent& agent : spec.agents()) {
    for (const v1::Script::Step& step : agent.script().steps())
      last = std::max<Tick>(last, step.tick());
  }
  for (const v1::Event& event : spec.events()) last = std::max<Tick>(last, event.tick());
  for (const uint32_t tick : spec.audit().restore_at_ticks()) last = std::max<Tick>(last, tick);
  return last;
}

class ArrivalInspector final : public Inspector {
 public:
  explicit ArrivalInspector(AuditedRun& run)
      : Inspector(run),
        last_scheduled_(LastScheduledTick(spec())),
        sound_driver_(KnownStrategies().Find(run.options.strategy)->sound),
        cases_(roster().size()) {}

  void AfterTick() override {
    if (scenery().changed() || map().version() != map_version_) still_since_ = now();
    map_version_ = map().version();
    for (nav::AgentId id = 0; id < roster().size(); ++id) Follow(id);
  }

  bool satisfied() const override {
    return now() - std::max(still_since_, last_scheduled_) >= spec().tick_rate_hz() &&
           std::ranges::all_of(cases_, &Case::closed);
  }

  void Conclude() override {
    NoteIf(satisfied() || simulation().cast().all_arrived(), "calm.reached");
  }

 private:
  struct Case {
    uint64_t orders = 0;            // Rises with each new goal or profile.
    std::set<nav::Cell> visited;    // Since its orders or the world last changed.
    double least_left = kInfinity;  // Of its path, since it last came to a new cell.
    Tick advanced_at = 0;           // When it last came to a new cell, or had less left.
    bool judged = false;            // Since then.
    bool closed = false;            // It has arrived in the still world, or been excused.
  };

  void Follow(nav::AgentId id) {
    const nav::Agent& agent = roster()[id];
    Case& own = cases_[id];
    const uint64_t orders = agent.goal_generation + agent.profile_version;
    const bool disturbed = still_since_ == now() || (agent.intent == nav::Intent::kChase &&
                                                     roster()[agent.quarry].stride.distance > 0);
    if (orders != own.orders || disturbed || !agent.travelling()) {
      // Only arriving brings a crowd's agent new orders, and it may never stop travelling.
      const bool done_a_trip = static_cast<int>(id) >= spec().agents_size() && own.orders != 0 &&
                               (orders != own.orders || own.closed) && !disturbed;
      own = {.orders = orders, .closed = !agent.travelling() || done_a_trip};
    }
    if (!agent.travelling()) return;
    const auto& [path, progress] = roster().journeys()[id];
    const double left = path ? path->length() - progress : kInfinity;
    if (own.visited.insert(map().grid().CellAt(agent.body.feet.xy())).second ||
        left < own.least_left - ContactAudit::kTolerance) {
      own.least_left = left;
      own.advanced_at = now();
      own.judged = false;
    }
    // One that has given up, or waits for a flag, is judged soon, since it will do no more.
    const Tick stalled = now() - own.advanced_at;
    const bool early =
        (agent.failure || agent.held_by_guard) && stalled == spec().tick_rate_hz() / 2;
    if (own.judged || !(early || stalled >= Patience(id))) return;
    if (const char* excuse = Excuse(id, early)) {
      NoteIf(true, excuse);
      own.judged = own.closed = true;
    } else if (!early) {
      Fail(Invariant::kAllArrive, id,
           std::format("has got nowhere for {} ticks in a still world{}", stalled,
                       agent.failure ? ", and finds no path although there is one" : ""));
    }
  }

  // Time for every agent to search the whole map a few times, to wait for the others, and for this
  // one to walk back over all the cells that it has been in.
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
    const double walk = 2 * map().grid().cell_size * static_cast<double>(cases_[id].visited.size());
    const double seconds = 10 + walk / profile.speed + profile.speed / profile.body.acceleration;
    return static_cast<Tick>(planning * roster().size() + seconds * spec().tick_rate_hz() +
                             4.0 * budget.wait_timeout_ticks());
  }

  // The name of a situation, or null.
  const char* Excuse(nav::AgentId id, bool early) const {
    const nav::Agent& agent = roster()[id];
    const bool chases = agent.intent == nav::Intent::kChase;
    const auto has_route = [&](std::span<const Capsule> others) {
      return HasRoute(map(), scenery(), agent.profile, agent.body.feet,
                      chases ? roster()[agent.quarry].body.feet : agent.goal, others);
    };
    if (agent.failure) return has_route({}) ? nullptr : "calm.cut_off";
    const v1::Navigation& navigation = spec().navigation();
    if (agent.held_by_guard && !sound_driver_ &&
        navigation.guard_policy() != v1::Navigation::STOP_AND_REPLAN)
      return "calm.waits_for_flag";
    if (early || navigation.ghost_agents()) return nullptr;
    std::vector<Capsule> others;
    for (nav::AgentId other = 0; other < roster().size(); ++other) {
      if (other != id && roster()[other].intent != nav::Intent::kGone &&
          !(chases && other == agent.quarry))
        others.push_back(CapsuleOf(roster(), other));
    }
    return !has_route(others) && has_route({}) ? "calm.jammed" : nullptr;
  }

  Tick last_scheduled_;
  bool sound_driver_;
  std::vector<Case> cases_;  // By agent.
  uint64_t map_version_ = 0;
  Tick still_since_ = 0;
};

}  // namespace

std::unique_ptr<Inspector> InspectArrival(AuditedRun& run) {
  return std::make_unique<ArrivalInspector>(run);
}

}  // namespace foothold::sim
