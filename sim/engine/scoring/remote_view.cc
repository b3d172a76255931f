#include "sim/engine/scoring/remote_view.h"

#include <algorithm>

namespace foothold::sim {

void RemoteView::Update(Tick now) {
  client_.Advance();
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
    const double error =
        client_.Correct(id, message.agents.at(id), message.journeys.at(id), now - message.sent_at);
    if (!message.agents[id].travelling()) continue;
    ++corrections_;
    total_error_ += error;
    max_error_ = std::max(max_error_, error);
  }
  in_flight_.erase(in_flight_.begin());
}

void RemoteView::Persist(Archive& archive) {
  archive.Field("client", client_)
      .Field("in_flight", in_flight_)
      .Field("corrections", corrections_);
  archive.Field("total_error", total_error_).Field("max_error", max_error_);
  for (const auto& [sent_at, agents, journeys] : in_flight_) {
    bool sound =
        sent_at >= 0 && agents.size() == authority_.size() && journeys.size() == agents.size();
    for (size_t i = 0; sound && i < agents.size(); ++i)
      sound = agents[i].handle.slot == i && authority_.CanHold(agents[i], journeys[i]);
    archive.Require(sound, "an update is not of this run's agents");
  }
}

}  // namespace foothold::sim
