// Finds the agents that get nowhere among others, and takes each onward by a joint plan.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_JAM_RESOLVER_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_JAM_RESOLVER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/nav/traffic/crowd_state.h"
#include "runtime/nav/traffic/detours.h"
#include "runtime/nav/traffic/joint_search.h"

namespace foothold::nav {

// A plan takes its leader nearer to the end of its path than it has ever been. So in a still world
// there can be only so many plans, whatever the agents do in between, and every agent ends up
// arrived or jammed. One search runs at a time. Plans in different places run side by side.
class JamResolver {
 public:
  // Both must outlive the resolver.
  JamResolver(CrowdState& crowd, Detours& detours) : crowd_(crowd), detours_(detours) {}

  void OnNewPath(AgentId id, const Path& path);
  bool IsJammed(AgentId id) const;

  // The stages of a tick, in order.

  // Searches for a plan, and gives each agent of a plan its next move as a detour. No plan leads
  // past a hazard, so this may return a stuck agent that needs a new path instead.
  std::optional<AgentId> Plan();
  // How far an agent may go along `way` before it would obstruct a move that comes before its own.
  double RoomOn(AgentId id, const SweptPath& way) const;
  // After all have moved, and before a finished detour is dropped.
  void EndMoves();
  // `hindered` says that other agents held the agent back on this tick, or kept it off its path.
  void TrackHeadway(AgentId id, bool hindered);

  // The roster and the agents' avoidance states must be restored first.
  void Persist(Archive& archive);

 private:
  // Where a leader is to get back on its path.
  struct Aim {
    AgentId leader = 0;
    uint64_t request = 0;  // Identifies the path.
    double along = 0;

    void Persist(Archive& archive);
  };
  struct Attempt {
    Aim aim;
    uint8_t number = 0;  // Each failed attempt is followed by a finer or a wider one.
    bool aims_at_end = false;
    uint64_t map_version = 0;
    JointQuery query;
    int64_t expansions = 0;  // Charged so far.
    bool holds_members = false;

    void Persist(Archive& archive);
  };
  struct JointPlan {
    Aim aim;
    std::vector<AgentId> agents;  // Those in Role::kJoint.
    std::vector<JointMove>
        moves;  // Those that have not ended. An agent makes the first of its own.
    double least_left = kInfinity;  // Of all the moves together.
    Tick moved_at = 0;              // When that last fell.
    std::vector<SweptPath> ahead;   // During a tick: what is left of each move.

    void Persist(Archive& archive);
  };

  bool HasWaitedLong(AgentId id) const;
  bool IsStuck(AgentId id) const;
  // Whether `other` has an older order than `id`, and is under way.
  bool GoesBefore(AgentId other, AgentId id) const;
  // Whether such an agent is nearby. A plan would only push it back.
  bool ShouldWait(AgentId id) const;
  std::optional<AgentId> ChooseLeader();
  bool IsAtHazard(AgentId id);
  // Does nothing if the leader has lost its path, or another plan is under way near it.
  void BeginAttempt(AgentId leader, int number);
  // Fills in the agents within the query's window. Returns false if one is part of a plan.
  bool ListAgents(AgentId leader, JointQuery& query) const;
  void ListRoomBeyond(AgentId leader, double along, JointQuery& query);
  // Goes on with the attempt, and returns how much of `budget` that took.
  int64_t Search(int64_t budget);
  // Adopts the plan, begins the next attempt, or gives up.
  void HandleResult(JointSearch::Status status);
  // The query has the members' places, so they stand still while the search goes on.
  void HoldMembers();
  void EndAttempt();
  void SetJammed(AgentId id);

  void Adopt(const Aim& aim, std::vector<JointMove> moves);
  // Each returns false if the plan is over.
  bool BeginMoves(JointPlan& plan);
  bool EndMoves(JointPlan& plan);
  bool Abandon(const JointPlan& plan);
  bool Fail(const JointPlan& plan, AgentId culprit);
  void ReturnLeader(const Aim& aim);

  void Enlist(AgentId id);
  void Release(AgentId id);

  CrowdState& crowd_;
  Detours& detours_;
  std::optional<Attempt> attempt_;
  std::optional<JointSearch> search_;  // Follows from `attempt_`, so a restore runs it again.
  std::vector<JointPlan> plans_;       // The oldest first.
  Sweeper sweeper_;
  SweptPath way_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_JAM_RESOLVER_H_
