// Takes agents to their goals through a changing world.
//
// NavWorld, in <foothold/navigation.h>, wraps a navigator with its map and checks every argument.
// Use a Navigator directly only to edit the map yourself. Then, on each tick, once the world has
// moved:
//
//   surveyor.SurveyChanges();
//   world.ClearChanges();
//   navigator.Update(tick, editor.Commit());
//
// A call that breaks a requirement below is a broken invariant: see core/check.h.
#ifndef FOOTHOLD_NAV_NAVIGATOR_H_
#define FOOTHOLD_NAV_NAVIGATOR_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/nav/planner.h"
#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"
#include "runtime/nav/following/follower.h"
#include "runtime/nav/following/link_queue.h"
#include "runtime/nav/invalidation/metered_strategy.h"
#include "runtime/nav/scheduling/path_acceptor.h"
#include "runtime/nav/scheduling/pursuit.h"
#include "runtime/nav/scheduling/recheck_queue.h"
#include "runtime/nav/scheduling/scheduler.h"
#include "runtime/nav/traffic/counts.h"

namespace foothold::nav {

class Traffic;

// What the agents know on one tick. Its lists must last until the agents have moved.
struct Perception {
  std::span<const CellChange> changes;  // Of the navigator's map, since the last tick.
  std::span<const CellChange> told;     // Those of which the strategy is told.
  std::span<const Obstacle> obstacles;
  std::span<const MovingBody> moving;  // The bodies whose motion the agents allow for.
};

class Navigator {
 public:
  // `map` and `world` must outlive the navigator, and the map must be kept in step with the world.
  // Requires settings within the ranges that settings.h gives.
  Navigator(const NavMap& map, const CollisionWorld& world, const Settings& settings,
            std::unique_ptr<Strategy> strategy, std::unique_ptr<Planner> planner);
  Navigator(const Navigator&) = delete;
  Navigator& operator=(const Navigator&) = delete;
  ~Navigator();

  // An observer, driver or list must outlive the navigator.
  void AddObserver(PathObserver& observer) { roster_.AddObserver(observer); }
  void WatchSearches(SearchObserver& observer) { scheduler_.Watch(observer); }
  void WatchStrategy(StrategyCallObserver& observer) { strategy_.Watch(observer); }
  // Events are appended to `events`, or dropped if it is null.
  void CollectEvents(std::vector<Event>* events) { roster_.set_events(events); }
  // For a map that holds only what the agents have found out. What they touch is appended to
  // `touches`, and the real world is not asked about their goals.
  void UseBelievedMap(std::vector<Touch>& touches) {
    roster_.set_touches(&touches);
    acceptor_.TrustMapAtGoals();
  }
  // A map with links needs a driver.
  void SetLinkDriver(LinkDriver& driver) { follower_.set_driver(driver); }
  // From now on, searches are handed to `runner`. Each worker gets a planner from `make_planner`.
  void RunSearchesWith(SearchRunner runner, const Scheduler::PlannerMaker& make_planner) {
    scheduler_.RunSearchesWith(std::move(runner), make_planner);
  }

  // Returns an id that no agent has had before.
  AgentId AddAgent(ProfileId profile, const Vec3& feet, double heading_radians = 0);
  // The same with the id `handle.slot`, which no present agent may have.
  void AddAgentAs(AgentHandle handle, ProfileId profile, const Vec3& feet, double heading_radians,
                  bool external_mover);
  void Remove(AgentId id);

  // Orders are given between ticks. An order cancels the path and the searches of the one before,
  // but repeating an order that is under way changes nothing. An agent on a link goes on to the
  // link's end, and plans from there. If it is removed, placed or steered, it lets go at once.
  void SetGoal(AgentId id, const Vec3& goal);
  // A chase ends when the quarry is caught, and the same order then begins another. If the quarry
  // is removed first, the chaser stops, and has not arrived.
  void SetChase(AgentId id, AgentId quarry);
  // The agent follows `route` as it is, and never searches. Requires a route that begins at the
  // agent's origin. If the route has no length or is blocked, the agent reports kPathInvalid.
  void SetPath(AgentId id, const Route& route);
  void Stop(AgentId id);
  void SetProfile(AgentId id, ProfileId profile);
  // Reports where an external mover has taken the agent. Any other agent is teleported.
  void Place(AgentId id, const Vec3& feet);

  // Hands the agent's body to the caller, who then calls Steer() or Carry() on every tick.
  void SetSteered(AgentId id);
  void Steer(AgentId id, Vec2 wanted_velocity, bool jump);
  // For a caller that has moved the body itself, and has kept it clear of the other agents.
  void Carry(AgentId id, const MoverState& body, const MoveResult& move,
             const MoverSettings& shape);

  // One tick. `changes` are the map's changes since the last tick. Ticks must rise.
  void Update(Tick now, std::span<const CellChange> changes);

  // The stages of Update(), for a caller that wants to look in between.
  const Flags& Detect(Tick now, std::span<const CellChange> changes) {
    return DetectWith(now, {changes, changes, {}, world_.moving_bodies()});
  }
  const Flags& DetectWith(Tick now, const Perception& perception);
  void Respond(const Flags& flags);
  void Plan();
  void Move();

  // These two hold from Detect() until the tick ends.
  const Perception& perception() const { return perception_; }
  Observation observation() const {
    return {now_, perception_.told, roster_.journeys(), perception_.obstacles, waiting_};
  }

  const Settings& settings() const { return settings_; }
  const Roster& roster() const { return roster_; }
  const Strategy& strategy() const { return strategy_.strategy(); }
  const Planner& planner() const { return *planner_; }
  const Scheduler& scheduler() const { return scheduler_; }
  const RecheckQueue& rechecks() const { return rechecks_; }
  int64_t guard_stops() const { return guard_stops_ + acceptor_.guard_stops(); }
  // Cells of paths that were checked outside the budget of revalidation.
  int64_t unbudgeted_cells() const { return watched_cells_ + acceptor_.checked_cells(); }
  int64_t shortcut_sweeps() const { return acceptor_.shortcut_sweeps(); }
  // The work of the strategy, the rechecks, the searches and smoothing. It leaves out moving, the
  // guard and traffic.
  OperationCounts operations() const;
  TrafficCounts traffic_counts() const;
  // Whether the agent has a path, but traffic has found no way to get it past the other agents.
  bool IsJammed(AgentId id) const;
  const LinkCounts& link_counts() const { return link_counts_; }

  void Hash(Hasher& hasher) const { HashState(hasher, *this); }
  // Restores into a navigator with no agents, or with as many as were saved. The map must be
  // restored first. What is known of removed agents is lost, unless PersistRemoved() follows.
  void Persist(Archive& archive);
  void PersistRemoved(Archive& archive) { roster_.PersistRemoved(archive); }

 private:
  // The tick at which an order given now takes effect.
  Tick next_tick() const { return now_ + 1; }

  // Gives every part that keeps a list by agent an entry for each of the roster's slots.
  void GrowToRoster();
  void NewOrder(AgentId id, Intent intent, const Vec3& goal, AgentHandle quarry = {});
  // Cancels the agent's searches, and the request that waits for one.
  void CancelSearches(AgentId id);
  // The same, and drops its path.
  void CancelPath(AgentId id);
  // For an agent that finds itself somewhere else: it forgets its path and any detour.
  void StartAfresh(AgentId id, Tick now);
  void RequestPath(AgentId id, Tick now, bool danger);
  Response ResponseOf(AgentId id) const {
    return roster_[id].searches.response.value_or(settings_.response);
  }
  void AnswerFlag(AgentId id, Decision decision);
  // For a hazard that the map shows: the agent waits, or asks for another path.
  void AnswerHazard(AgentId id, double hazard_at, double safe_until);
  // Ends a wait if the hazard has gone, or the agent should search.
  void WatchHazard(AgentId id);
  // The agent may go on to `safe_until` while it waits for another path.
  void RequestReplan(AgentId id, double safe_until, bool broken);
  // Checks the next steps of a path in doubt on the map, which knows of costs and lost floors that
  // the guard cannot see.
  void CheckNextSteps(AgentId id);
  void PlanFor(AgentId id);

  void PlaceStandIns();
  void AskExternalMovers();
  void MoveGhosts();
  // Reports where the agent's own body has met the world. The guard reports what it meets itself.
  void ReportTouches(AgentId id, Follower::Outcome outcome);
  void HandleStepResult(AgentId id, Follower::Outcome outcome);

  const NavMap& map_;
  const CollisionWorld& world_;
  const Settings settings_;
  OperationCounts operations_;  // Without the strategy's.
  MeteredStrategy strategy_;
  std::unique_ptr<Planner> planner_;
  Roster roster_;
  Scheduler scheduler_;
  RecheckQueue rechecks_;
  PathAcceptor acceptor_;
  Pursuit pursuit_;
  Follower follower_;
  LinkQueue link_queue_;
  std::unique_ptr<Traffic> traffic_;  // Null if the agents are ghosts.
  AgentId slots_ = 0;                 // How far GrowToRoster() has got.
  Tick now_ = -1;
  int64_t guard_stops_ = 0;
  Sweeper sweeper_;
  int64_t watched_cells_ = 0;
  LinkCounts link_counts_;

  // During a tick.
  Perception perception_;
  std::vector<AgentId> waiting_;
  struct StandIn {
    AgentId id;
    Vec3 start;
    bool had_arrived;
  };
  std::vector<StandIn> stand_ins_;
  std::vector<AgentId> ghost_order_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_NAVIGATOR_H_
