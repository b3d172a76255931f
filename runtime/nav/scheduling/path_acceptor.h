// Checks the results of searches, and turns those that pass into agents' paths.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_PATH_ACCEPTOR_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_PATH_ACCEPTOR_H_

#include <cstdint>
#include <optional>
#include <span>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"
#include "runtime/nav/scheduling/job_maker.h"
#include "runtime/nav/scheduling/scheduler.h"
#include "runtime/nav/smoothing/smoother.h"

namespace foothold::nav {

// A result becomes a path only if it answers the agent's latest request, for its present goal and
// profile; is clear on the current map from where the agent now stands; and passes the guard. If a
// moving body will close the new way first, the agent keeps its old path and waits.
class PathAcceptor : private Scheduler::Client {
 public:
  // All must outlive the acceptor.
  PathAcceptor(const NavMap& map, const CollisionWorld& world, const Settings& settings,
               Roster& roster, Scheduler& scheduler, OperationCounts& account)
      : map_(map),
        world_(world),
        settings_(settings),
        roster_(roster),
        scheduler_(scheduler),
        job_maker_(map, world, settings, roster, account),
        smoother_(account),
        sweeper_(account) {}

  void TrustMapAtGoals() { job_maker_.TrustMapAtGoals(); }
  // The bodies whose motion is known. They must last until the next call.
  void set_moving(std::span<const MovingBody> moving) { moving_ = moving; }
  // Runs the scheduler for one tick, and applies what it delivers.
  void Run(Tick now);
  // Must be called with the changes of every commit.
  void OnCommit(std::span<const CellChange> changes) {
    map_changed_ = !changes.empty();
    job_maker_.OnCommit(changes);
  }
  // Clears the agent's "no path", and returns true, if a search might now succeed.
  bool ClearOutdatedFailure(AgentId id);
  // Whether the agent follows a partial path, and this tick's change lets it get farther.
  bool CanGetFarther(AgentId id);

  bool IsStraightBest(AgentId id, const Vec3& goal) { return job_maker_.IsStraightBest(id, goal); }
  // Whether the agent could step onto `route` and follow it to its end, as the map is now.
  bool CanJoin(AgentId id, const Route& route);
  // Gives the agent a route to its goal that came from no search, if it passes the same checks.
  bool Offer(AgentId id, const Route& route, Tick now);
  // Replaces the agent's path with the unsmoothed `route`, if that passes the checks. Cancels the
  // agent's requests. No later result replaces the new path while it is valid.
  void Reroute(AgentId id, const Route& route, Tick now);
  // Makes the caller's own route the agent's path, as it is.
  void Adopt(AgentId id, const Route& route, Tick now);
  // Whether the agent's wait for a link has timed out, and its search for another way is not over.
  bool SeeksWayRoundQueue(AgentId id) const;

  // Cells of old paths that were checked, to repair them or to decide whether to keep them.
  int64_t checked_cells() const { return job_maker_.checked_cells(); }
  int64_t shortcut_sweeps() const { return smoother_.sweeps(); }
  // The paths that were refused because their first steps were blocked.
  int64_t guard_stops() const { return guard_stops_; }

  void Persist(Archive& archive);

 private:
  void Prepare(Job& job) override;
  DeliveryResult Deliver(const Job& job, JobOutcome outcome, const Route& found) override;

  // Supersedes the agent's earlier requests.
  Stamp NewStamp(AgentId id, uint64_t map_version);
  bool IsCurrent(AgentId id, const Stamp& stamp) const;
  DeliveryResult DeliverRoute(const Job& job, const Route& found);
  DeliveryResult DeliverNoPath(const Job& job);
  void MergeNeighbours(const Job& job, const Route& found);

  // Offers route_ to the agent. A route that avoids a queue may cost more than the old path, by the
  // distance that the agent could have walked while it waited.
  DeliveryResult OfferRoute(AgentId id, const Stamp& stamp, bool round_queue = false);
  // Whether route_ is to replace a valid path, of which `old_cost` is left.
  bool ReplacesValidPath(AgentId id, double old_cost, bool round_queue);
  // Returns false if a moving body will close `path`, and the agent now waits on its old path. If
  // it has no safe place to wait, `path` may become one that first steps out of the body's way.
  bool AllowForMotion(AgentId id, Path& path);
  bool PassesGuard(AgentId id, const Path& path);
  // Where the guard, or else the mover, would stop an agent that went on from `begin`.
  std::optional<double> GuardStop(AgentId id, const Path& path, double begin);
  // Makes route_ begin where the agent now stands, or where its link ends.
  void JoinFromFeet(const Agent& agent);
  bool HasPartialPath(AgentId id) const;
  // The cost of what is left of the agent's path, if that is valid and leads to its present goal.
  std::optional<double> CostOfOldPath(AgentId id);
  bool HasGrownCostlier(const Path& path, const NavMap& before) const;

  const NavMap& map_;
  const CollisionWorld& world_;
  const Settings& settings_;
  Roster& roster_;
  Scheduler& scheduler_;
  JobMaker job_maker_;
  Smoother smoother_;
  Sweeper sweeper_;
  Route route_;
  std::span<const MovingBody> moving_;
  Tick now_ = 0;
  bool map_changed_ = false;  // On this tick.
  uint64_t last_request_ = 0;
  int64_t guard_stops_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_PATH_ACCEPTOR_H_
