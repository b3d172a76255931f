#include "runtime/nav/following/predicting_client.h"

namespace foothold::nav {

PredictingClient::PredictingClient(const NavMap& map, const CollisionWorld& world,
                                   const Settings& settings, const Roster& authority)
    : settings_(settings),
      roster_(map),
      follower_(map, world, settings_, roster_),
      offsets_(authority.size()) {
  settings_.solid_agents = false;
  for (AgentId id = 0; id < authority.size(); ++id)
    roster_.Put(authority[id], authority.journey(id));
}

void PredictingClient::Advance() {
  constexpr double kFadeSeconds = 0.1;
  for (AgentId id = 0; id < roster_.size(); ++id) {
    Predict(id);
    offsets_[id] = offsets_[id] * (kFadeSeconds / (kFadeSeconds + settings_.tick_seconds));
  }
}

double PredictingClient::Correct(AgentId id, const Agent& agent, const Journey& journey, Tick age) {
  const Vec3 before = predicted(id);
  FOOTHOLD_CHECK(agent.handle.slot == id, "an update is of the agent that it corrects");
  roster_.Put(agent, journey);
  for (Tick tick = 0; tick < age; ++tick) Predict(id);
  offsets_[id] += before - predicted(id);
  return Distance(before, predicted(id));
}

void PredictingClient::Persist(Archive& archive) {
  archive.Field("roster", roster_).Each("offsets", offsets_);
  roster_.PersistRemoved(archive);
}

void PredictingClient::Predict(AgentId id) {
  if (!roster_[id].self_driven()) return;
  follower_.Advance(id);
  if (roster_[id].travelling() && roster_.IsAtGoal(id)) roster_.DropPath(id);
}

}  // namespace foothold::nav
