// Measures the progress of trips, and the time spent on them. docs/score.md has the definitions.
#ifndef FOOTHOLD_SIM_ENGINE_SCORING_TRIP_SCORER_H_
#define FOOTHOLD_SIM_ENGINE_SCORING_TRIP_SCORER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/nav/roster.h"
#include "sim/engine/scoring/reference_router.h"
#include "sim/oracle/contact_audit.h"

namespace foothold::sim {

// In agent-seconds.
struct TripTotals {
  double progress = 0;
  double safe_progress = 0;
  double time_spent = 0;

  void Persist(Archive& archive);
};

// Only looks at the agents, and so cannot change a run.
class TripScorer {
 public:
  // The task as the scenario sets it, whatever a contender has changed.
  struct Task {
    const nav::NavMap& first_map;  // Before any event or churn.
    const nav::NavMap& map;        // The true map, which follows the world.
    const nav::NavMap& own_map;    // The contender's: `map`, unless it changes a profile.
    const CollisionWorld& world;
    std::vector<double> link_cost_factors;  // By profile: what a second on a link counts as.
    double tick_seconds = 0;
    Tick warmup_ticks = 0;
  };

  // The roster must have all its agents. It must outlive the scorer, like all that `task` refers
  // to.
  TripScorer(Task task, const nav::Roster& roster);

  // Call once the orders are given and the map is updated. Ends old trips, and begins new ones.
  void BeginTick(Tick now);
  // Once the agents have moved, and `contacts` has inspected them.
  void EndTick(const ContactAudit& contacts);

  // As if the run ended now. It searches for two routes for each unfinished trip.
  TripTotals Totals() const;

  void Persist(Archive& archive);

 private:
  // The reference routers of one version of a map, each made when it is first needed.
  class Routers {
   public:
    Routers(const nav::NavMap& map, const CollisionWorld& world) : map_(map), world_(world) {}
    ReferenceRouter& For(nav::ProfileId profile) {
      return routers_.try_emplace(profile, map_, world_, profile).first->second;
    }

   private:
    const nav::NavMap& map_;
    const CollisionWorld& world_;
    std::map<nav::ProfileId, ReferenceRouter> routers_;
  };

  struct PresentRouters {
    explicit PresentRouters(const Task& task)
        : shared(task.map, task.world), own(task.own_map, task.world) {}

    Routers shared;
    Routers own;
  };

  struct Trip {
    Vec3 start;
    Vec3 goal;
    nav::ProfileId profile = 0;
    uint64_t goal_generation = 0;
    uint64_t profile_version = 0;
    std::optional<double> first_cost;  // The cheapest route's cost on the first map, if any.
    double warmup_share = 0;           // The share completed when the warm-up ended.
    bool unsafe = false;
    Vec2 heading;  // The direction of the agent's last step.

    void Persist(Archive& archive);
  };
  struct Track {
    std::optional<Trip> trip;
    Vec3 feet;     // After the last tick.
    Vec3 footing;  // Where the agent last stood, which is where a jump or a link began.
    bool on_link = false;
    std::optional<Vec3> last_goal;  // If the agent has reached it, and begun no trip since.

    void Persist(Archive& archive);
  };

  Trip NewTrip(const nav::Agent& agent, const Track& track);
  // An agent stops short of its goal, but trips are scored from goal to goal. On costly floor the
  // gap matters, so the agent is charged the seconds that walking it would have taken.
  double SecondsSavedAtGoal(const Trip& trip, const Vec3& feet) const;
  double SecondsSavedAtStart(const Trip& trip, const Vec3& feet);
  // What a tick's time counts as, in seconds.
  double TimeSpent(const nav::Agent& agent, Track& track) const;
  double ReferenceSeconds(const Trip& trip) const;
  // The completed share of the agent's unfinished trip.
  double ShareMadeGood(nav::AgentId id, PresentRouters& present) const;
  // The same on one map, if that has routes from the trip's start and from the agent.
  std::optional<double> ShareOn(nav::AgentId id, Routers& routers) const;
  std::optional<double> ShareOf(nav::AgentId id, std::optional<double> whole,
                                Routers& routers) const;
  std::optional<double> CostLeft(nav::AgentId id, ReferenceRouter& router) const;
  void Credit(const Trip& trip, double share, TripTotals& totals) const;

  const Task task_;
  const nav::Roster& roster_;
  std::vector<Track> tracks_;  // By agent.
  TripTotals totals_;          // Without the progress of the trips under way.
  bool warmed_up_ = false;
  mutable Routers first_routers_;  // Only a cache.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_SCORING_TRIP_SCORER_H_
