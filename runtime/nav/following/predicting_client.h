// What a remote player sees: agents moved on from the last word of the authority.
#ifndef FOOTHOLD_RUNTIME_NAV_FOLLOWING_PREDICTING_CLIENT_H_
#define FOOTHOLD_RUNTIME_NAV_FOLLOWING_PREDICTING_CLIENT_H_

#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"
#include "runtime/nav/following/follower.h"

namespace foothold::nav {

// Predicts with the authority's own follower, and so with its footprint, time step and collision
// rules. It works on copies, and nothing flows back. It never plans, and does not know how agents
// will give way to each other.
class PredictingClient {
 public:
  // `map` and `world` must outlive the client. It starts from the authority's present state.
  PredictingClient(const NavMap& map, const CollisionWorld& world, const Settings& settings,
                   const Roster& authority);

  // Predicts one more tick.
  void Advance();
  // Takes an agent's state of `age` ticks ago, and predicts again from there. Returns how far that
  // moved the prediction: the correction error.
  double Correct(AgentId id, const Agent& agent, const Journey& journey, Tick age);

  const Vec3& predicted(AgentId id) const { return roster_[id].body.feet; }
  // Where to draw the agent. A correction is not shown as a jump, but fades in.
  Vec3 shown(AgentId id) const { return predicted(id) + offsets_[id]; }

  void Persist(Archive& archive);

 private:
  void Predict(AgentId id);

  Settings settings_;
  Roster roster_;
  Follower follower_;
  std::vector<Vec3> offsets_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_FOLLOWING_PREDICTING_CLIENT_H_
