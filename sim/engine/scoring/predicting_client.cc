#include "sim/engine/scoring/predicting_client.h"

#include <algorithm>

namespace foothold::sim {

PredictingClient::PredictingClient(const v1::Client& spec, const nav::NavMap& map,
                                   const CollisionWorld& world, const nav::Settings& settings,
                                   const nav::Roster& authority)
    : spec_(spec),
      world_(world),
      authority_(authority),
      settings_(settings),
      predicted_(map),
      follower_(map, world, settings_, predicted_) {
  settings_.solid_agents = false;
  for (nav::AgentId id = 0; id < authority.size(); ++id)
    predicted_.Put(authority[id], authority.journey(id));
}

void PredictingClient::Predict(nav::AgentId id) {
  if (!predicted_[id].self_driven()) return;
  follower_.Advance(id);
  if (predicted_[id].travelling() && predicted_.IsAtGoal(id, world_)) predicted_.DropPath(id);
}

void PredictingClient::Update(Tick now) {
  follower_.set_moving(world_.moving_bodies());
  for (nav::AgentId id = 0; id < predicted_.size(); ++id) Predict(id);
  if (now % spec_.update_every_ticks() == 0) {
    Message& message = in_flight_.emplace_back(Message{now});
    for (nav::AgentId id = 0; id < authority_.size(); ++id)
      message.agents.push_back(authority_[id]);
    message.journeys.assign(authority_.journeys().begin(), authority_.journeys().end());
  }
  if (in_flight_.empty() || now - in_flight_.front().sent_at < spec_.latency_ticks()) return;

  const Message& message = in_flight_.front();
  FOOTHOLD_CHECK(now - message.sent_at == spec_.latency_ticks(), "an update arrives on time");
  for (nav::AgentId id = 0; id < authority_.size(); ++id) {
    const Vec3 before = predicted_[id].body.feet;
    predicted_.Put(message.agents.at(id), message.journeys.at(id));
    for (Tick tick = message.sent_at; tick < now; ++tick) Predict(id);
    if (!message.agents[id].travelling()) continue;
    const double error = Distance(before, predicted_[id].body.feet);
    ++corrections_;
    total_error_ += error;
    max_error_ = std::max(max_error_, error);
  }
  in_flight_.erase(in_flight_.begin());
}

void PredictingClient::Report(reports::MetricValues& metrics) const {
  metrics.SetRatio("mean_correction", total_error_, corrections_);
  metrics.Set("max_correction", max_error_);
}

void PredictingClient::Persist(Archive& archive) {
  archive.Field("predicted", predicted_);
  predicted_.PersistRemoved(archive);
  archive.Field("in_flight", in_flight_).Field("corrections", corrections_);
  archive.Field("total_error", total_error_).Field("max_error", max_error_);
  for (const auto& [sent_at, agents, journeys] : in_flight_) {
    bool sound =
        sent_at >= 0 && agents.size() == authority_.size() && journeys.size() == agents.size();
    for (size_t i = 0; sound && i < agents.size(); ++i)
      sound = agents[i].handle.slot == i && authority_.CanHold(agents[i], journeys[i]);
    archive.Require(sound, "a client's update does not match this run's agents");
  }
}

}  // namespace foothold::sim
