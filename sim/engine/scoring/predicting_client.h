// A client that gets the agents' states late and predicts the present, and its prediction error.
#ifndef FOOTHOLD_SIM_ENGINE_SCORING_PREDICTING_CLIENT_H_
#define FOOTHOLD_SIM_ENGINE_SCORING_PREDICTING_CLIENT_H_

#include <cstdint>
#include <vector>

#include "reports/model/records.h"
#include "runtime/nav/following/follower.h"
#include "scenarios/scenario.h"

namespace foothold::sim {

// Predicts with the authority's own Follower, on copies of the agents. It never plans, and treats
// agents as ghosts.
class PredictingClient {
 public:
  // All but `settings` must outlive the view.
  PredictingClient(const v1::Client& spec, const nav::NavMap& map, const CollisionWorld& world,
                   const nav::Settings& settings, const nav::Roster& authority);

  // Once a tick, after the agents have moved.
  void Update(Tick now);

  void Report(reports::MetricValues& metrics) const;

  void Persist(Archive& archive);

 private:
  struct Message {
    Tick sent_at = 0;
    std::vector<nav::Agent> agents;
    std::vector<nav::Journey> journeys;

    void Persist(Archive& archive) {
      archive.Field("sent_at", sent_at).Field("agents", agents).Field("journeys", journeys);
    }
  };

  // Moves the agent's copy on by one tick.
  void Predict(nav::AgentId id);

  const v1::Client& spec_;
  const CollisionWorld& world_;
  const nav::Roster& authority_;
  nav::Settings settings_;
  nav::Roster predicted_;
  nav::Follower follower_;
  std::vector<Message> in_flight_;  // The oldest first.
  int64_t corrections_ = 0;         // Updates of agents that were travelling.
  double total_error_ = 0;
  double max_error_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_SCORING_PREDICTING_CLIENT_H_
