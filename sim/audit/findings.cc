#include "sim/audit/findings.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>
#include <vector>

#include "foothold/climbing/action.h"
#include "foothold/climbing/names.h"
#include "foothold/climbing/refusals.h"

namespace foothold::sim {
namespace {

constexpr auto kInvariantNames = std::to_array<std::string_view>(
    {"finite_numbers", "outside_shapes", "no_tunnelling", "feet_supported", "speed_limit",
     "agents_apart", "map_follows_world", "nothing_stale", "sound_detection", "checks_agree",
     "budgets_hold", "permits_balance", "slots_balance", "refusal_changes_nothing",
     "events_in_order", "restore_continues", "all_arrive"});

constexpr std::pair<const char*, const char*> kSituations[] = {
    {"body.pushed", "a body shoved an agent"},
    {"body.struck_in_passing", "a body shoved an agent that it would have skipped in one tick"},
    {"body.forced_overlap", "an agent was forced into a shape"},
    {"body.carried", "an agent rode a moving body"},
    {"body.floor_destroyed", "what an agent stood on was removed"},
    {"body.slot_reused", "a new body took the slot of a removed one"},
    {"search.overtaken", "a result came before that of an earlier request"},
    {"search.cancelled", "a search was stopped before its end"},
    {"search.stale_goal", "a path was found to a goal that had since changed"},
    {"search.stale_profile", "a path was found for a profile that had since changed"},
    {"search.old_map_applied", "a path from an older map was checked and applied"},
    {"search.old_map_refused", "a path from an older map was checked and refused"},
    {"search.out_of_budget", "a search met its cap"},
    {"search.no_path", "a search found no path"},
    {"search.repaired", "a repair was applied"},
    {"search.cooldown_skipped", "danger overrode a cooldown"},
    {"path.drop", "a path stepped off a ledge"},
    {"path.link", "a path used a climbing link"},
    {"path.lift", "a path used a lift"},
    {"path.waited", "an agent waited for a hazard to go"},
    {"path.costlier", "a path became costlier"},
    {"path.broken_link", "a path lost a drop or a link"},
    {"knowledge.blind_path", "a path was applied that only the believed map allows"},
    {"knowledge.false_hazard", "a path was invalid only on the believed map"},
    {"knowledge.notice_lost", "a path became invalid by a change whose notice was lost"},
    {"climb.branched", "an action began in another's branch window"},
    {"climb.compact", "a climber's capsule shrank"},
    {"climb.node_full", "a climber was refused a full node"},
    {"climb.migrated", "a climber held on through the reload of a graph"},
    {"climb.claim_moved", "a restore took a slot over from another runtime"},
    {"climb.restored_mid_action", "a snapshot of a running action was restored"},
    {"climb.reloaded_mid_action", "definitions were reloaded during an action"},
    {"climb.reload_refused", "broken definitions were refused"},
    {"climb.graph_reload_refused", "a broken graph was refused while a slot was held"},
    {"climb.damage_refused", "a damaged snapshot was refused"},
    {"climb.damage_accepted", "a damaged snapshot was still valid, and was restored"},
    {"restore.mid_search", "a twin was restored with a search in flight"},
    {"restore.mid_climb", "a twin was restored during an action"},
    {"restore.mid_link", "a twin was restored with an agent on a link"},
    {"restore.mid_fall", "a twin was restored with an agent in the air"},
    {"calm.reached", "a run ended with nothing left to wait for"},
    {"calm.cut_off", "an agent was excused: no route leads to its goal"},
    {"calm.barred", "an agent was excused: scripted agents stand on every route"},
    {"calm.jammed", "an agent was excused: it and others cannot get past one another"},
    {"calm.misinformed", "an agent was excused: the believed map lacks a way that there is"},
    {"calm.waits_for_lift", "an agent was excused: it waits for a lift that no longer runs"},
    {"calm.waits_for_obstacle", "an agent was excused: its response is to wait for an obstacle"},
    {"calm.waits_for_flag", "an agent was excused: it waits for a flag that may never come"},
};

// Each is reached when the metric of that name is above 0.
constexpr const char* kRareMetrics[] = {"guard_stops",
                                        "missed",
                                        "sensor_misses",
                                        "route_switches",
                                        "lapsed",
                                        "requests_merged",
                                        "planner_fallbacks",
                                        "planner_reuses",
                                        "planner_evictions",
                                        "queue_overflow_ticks",
                                        "sidesteps",
                                        "ways_given",
                                        "wait_timeouts",
                                        "spawns_deferred",
                                        "links_crossed",
                                        "links_failed",
                                        "link_waiting_ticks"};

std::vector<Situation> MakeCatalogue() {
  using namespace climbing::refusals;  // NOLINT(google-build-using-namespace)
  std::vector<Situation> all;
  for (const auto& [name, meaning] : kSituations) all.push_back({name, meaning});
  for (const char* metric : kRareMetrics)
    all.push_back({std::string("metric.") + metric, "that metric was above 0"});
  for (int kind = 0; kind <= static_cast<int>(climbing::Kind::kBarSwing); ++kind) {
    all.push_back({std::format("action.{}", NameOf(static_cast<climbing::Kind>(kind))),
                   "an action of that kind ran"});
  }
  for (const std::string_view code : std::span(climbing::kTerminalCodeNames).subspan(1))
    all.push_back({std::format("ended.{}", code), "an action ended with that code"});
  for (const climbing::Answer& refusal :
       {kReleased, kBusy, kQueueFull, kPathBlocked, kOverBudget, kNotifyMissing, kTooTired,
        kOutsideCancelWindow, kStaleAnchor, kHoldBlocked, kAnchorPathBlocked}) {
    all.push_back({std::format("refused.{}", refusal.code), std::string(refusal.reason)});
  }
  return all;
}

}  // namespace

std::span<const std::string_view> InvariantNames() { return kInvariantNames; }

std::string_view NameOf(Invariant invariant) {
  return kInvariantNames.at(static_cast<size_t>(invariant));
}

std::string Violation::ToString() const {
  return std::format("tick {}: broken invariant '{}': {}", tick, NameOf(invariant), detail);
}

std::span<const Situation> Catalogue() {
  static const std::vector<Situation> kCatalogue = MakeCatalogue();
  return kCatalogue;
}

bool IsInCatalogue(std::string_view name) {
  return std::ranges::find(Catalogue(), name, &Situation::name) != Catalogue().end();
}

}  // namespace foothold::sim
