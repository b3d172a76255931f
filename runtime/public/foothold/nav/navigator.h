// Takes agents to their goals through a changing world. This is what a game embeds.
//
// On each tick, once the world has moved:
//
//   surveyor.Learn(navigator.snags());
//   surveyor.SurveyChanges();
//   world.ClearChanges();
//   navigator.Update(tick, editor.Commit());
#ifndef FOOTHOLD_NAV_NAVIGATOR_H_
#define FOOTHOLD_NAV_NAVIGATOR_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/nav/planner.h"
#include "foothold/nav/settings.h"
#include "runtime/nav/following/follower.h"
#include "runtime/nav/invalidation/metered_strategy.h"
#include "runtime/nav/roster.h"
#include "runtime/nav/scheduling/failure_cache.h"
#include "runtime/nav/scheduling/path_acceptor.h"
#include "runtime/nav/scheduling/pursuit.h"
#include "runtime/nav/scheduling/recheck_queue.h"
#include "runtime/nav/scheduling/scheduler.h"
#include "runtime/nav/traffic/counts.h"

namespace foothold::nav {

class Traffic;

// Gives the hasher for a named part of the state.
using HasherFor = std::function<Hasher&(std::string_view part)>;

struct LinkCounts {
  int64_t crossed = 0;
  int64_t failed = 0;
  int64_t waiting_ticks = 0;
  int64_t timeouts = 0;

  void Persist(Archive& archive) {
    archive.Field("crossed", crossed).Field("failed", failed);
    archive.Field("waiting_ticks", waiting_ticks).Field("timeouts", timeouts);
  }
};

class Navigator {
 public:
  // `map` and `world` must outlive the navigator. The map must follow the world. Requires settings
  // within the ranges that settings.h gives.
  Navigator(const NavMap& map, const CollisionWorld& world, const Settings& settings,
            std::unique_ptr<Strategy> strategy, std::unique_ptr<Planner> planner);
  Navigator(const Navigator&) = delete;
  Navigator& operator=(const Navigator&) = delete;
  ~Navigator();

  // `observer` must outlive the navigator.
  void AddObserver(PathObserver& observer) { roster_.AddObserver(observer); }
  void WatchSearches(SearchObserver& observer) { scheduler_.Watch(observer); }
  void WatchStrategy(StrategyCallObserver& observer) { strategy_.Watch(observer); }

  // A map with links needs one. `driver` must outlive the navigator.
  void SetLinkDriver(LinkDriver& driver) { follower_.set_driver(driver); }

  // Orders are given between ticks. Any path or search for an earlier order is void. Repeating the
  // order that an agent has already is no change. An agent on a link goes on to its end, and plans
  // from there; but one that is removed or steered lets go at once.
  AgentId AddAgent(ProfileId profile, const Vec3& feet, double heading_radians = 0);
  void SetGoal(AgentId id, const Vec3& goal);
  // A chase ends when the quarry is caught, and the same order then begins another. If the quarry
  // is removed first, the chaser stops, and has not arrived.
  void SetChase(AgentId id, AgentId quarry);
  void SetProfile(AgentId id, ProfileId profile);
  void Remove(AgentId id);
  // Hands the agent's body to the caller, who then calls Steer() on every tick.
  void SetSteered(AgentId id);
  void Steer(AgentId id, Vec2 wanted_velocity, bool jump);
  // Instead of Steer(), for a caller that has moved the body itself, and kept it clear of the
  // others.
  void Carry(AgentId id, const MoverState& body, const MoveResult& move,
             const MoverSettings& shape);

  // One tick. `changes` are the map's since the last one. Ticks must rise.
  void Update(Tick now, std::span<const CellChange> changes);

  // The stages of Update(), for a caller that wants to look in between.
  const Flags& Detect(Tick now, std::span<const CellChange> changes);
  void Respond(const Flags& flags);
  void Plan();
  void Move();

  const Settings& settings() const { return settings_; }
  const Roster& roster() const { return roster_; }
  // Those of the last tick.
  std::span<const Snag> snags() const { return roster_.snags(); }
  const Strategy& strategy() const { return strategy_.strategy(); }
  const Planner& planner() const { return *planner_; }
  const Scheduler& scheduler() const { return scheduler_; }
  const RecheckQueue& rechecks() const { return rechecks_; }
  int64_t guard_stops() const { return guard_stops_ + acceptor_.guard_stops(); }
  // Cells of paths that were checked outside the budget of revalidation.
  int64_t unbudgeted_cells() const { return watched_cells_ + acceptor_.checked_cells(); }
  int64_t shortcut_sweeps() const { return acceptor_.shortcut_sweeps(); }
  // All the work of the strategy, the rechecks, the searches and smoothing. Moving, the guard and
  // getting past other agents are no part of it.
  OperationCounts operations() const;
  TrafficCounts traffic_counts() const;
  const LinkCounts& link_counts() const { return link_counts_; }

  void Hash(Hasher& hasher) const {
    HashParts([&](std::string_view) -> Hasher& { return hasher; });
  }
  void HashParts(const HasherFor& part) const;
  // Restoring needs the same agents to have been added, and the map to have been restored.
  void Persist(Archive& archive);

 private:
  // The tick at which an order given now takes effect.
  Tick next_tick() const { return now_ + 1; }

  void NewOrder(AgentId id, Intent intent, const Vec3& goal);
  // Voids the agent's path and searches.
  void CancelPath(AgentId id);
  // The agent may go on to `safe_until` while it waits for another path.
  void RequestReplan(AgentId id, double safe_until, bool broken);
  // An agent that goes on along a doubted path checks its next steps on the map, which knows of
  // costs and lost floors that the guard cannot see.
  void WatchStep(AgentId id);

  void MoveGhosts();
  // Acts on what became of an agent's step.
  void HandleStepResult(AgentId id, Follower::Outcome outcome);
  void WaitForLink(AgentId id);

  const NavMap& map_;
  const CollisionWorld& world_;
  const Settings settings_;
  OperationCounts operations_;  // Without the strategy's.
  MeteredStrategy strategy_;
  std::unique_ptr<Planner> planner_;
  Roster roster_;
  Scheduler scheduler_;
  RecheckQueue rechecks_;
  FailureCache failures_;
  PathAcceptor acceptor_;
  Pursuit pursuit_;
  Follower follower_;
  std::unique_ptr<Traffic> traffic_;  // Ghosts have none.
  Tick now_ = -1;
  int64_t guard_stops_ = 0;
  Sweeper sweeper_;
  int64_t watched_cells_ = 0;
  LinkCounts link_counts_;
  std::vector<AgentId> order_;  // In which ghosts move.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_NAVIGATOR_H_
