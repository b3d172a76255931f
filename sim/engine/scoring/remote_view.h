// A predicting client at the far end of a slow link, and how wrong it turns out to be.
#ifndef FOOTHOLD_SIM_ENGINE_SCORING_REMOTE_VIEW_H_
#define FOOTHOLD_SIM_ENGINE_SCORING_REMOTE_VIEW_H_

#include <cstdint>
#include <vector>

#include "runtime/nav/following/predicting_client.h"
#include "scenarios/scenario.h"

namespace foothold::sim {

class RemoteView {
 public:
  // All but `settings` must outlive the view.
  RemoteView(const v1::Client& spec, const nav::NavMap& map, const CollisionWorld& world,
             const nav::Settings& settings, const nav::Roster& authority)
      : spec_(spec), authority_(authority), client_(map, world, settings, authority) {}

  // Once a tick, after the agents have moved.
  void Update(Tick now);

  // Over the updates of agents that had a goal.
  int64_t corrections() const { return corrections_; }
  double total_error() const { return total_error_; }
  double max_error() const { return max_error_; }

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

  const v1::Client& spec_;
  const nav::Roster& authority_;
  nav::PredictingClient client_;
  std::vector<Message> in_flight_;  // The oldest first.
  int64_t corrections_ = 0;
  double total_error_ = 0;
  double max_error_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_SCORING_REMOTE_VIEW_H_
